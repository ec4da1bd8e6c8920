import { formatNumber } from "@adm/core/authoring";
import type { StrategyOptions } from "@adm/matching";

function describeTastes({ utilities }: StrategyOptions): string {
  if (typeof utilities === "function") return "Utilities come from a function.";
  const { formula, tastes = "independent" } = utilities;
  if (tastes === "none") return `Utilities follow ${formula}.`;
  const each = tastes === "independent" ? "program" : `${tastes.major} and each ${tastes.school}`;
  return `Utilities follow ${formula}, plus a taste shock for each ${each}, the same under every cap.`;
}

function describeOutside({ utilities, outside }: StrategyOptions): string {
  const isAnchored = typeof utilities === "function" || utilities.outside;
  const worth =
    outside === undefined && !isAnchored
      ? "as much as the applicant's average program"
      : formatNumber(outside ?? 0);
  return `Getting in nowhere is worth ${worth}.`;
}

/** How applicants are taken to choose, as sentences. */
export function describeStrategy(options: StrategyOptions): string[] {
  const chances =
    options.admissions === "common-score" ? "decided by one common score" : "independent";
  const cost = options.cost
    ? `, at a cost of ${formatNumber(options.cost)} for each application`
    : "";
  return [
    `Applicants submit the list with the highest expected utility, taking admissions as ${chances}${cost}.`,
    describeTastes(options),
    describeOutside(options),
  ];
}
