import type { PolicySummary } from "@adm/core";
import { formatNumber, plural } from "@adm/core/authoring";
import type { Bonus, Programs, QuotaRule, Seats } from "@adm/matching";
import type { PredictedColumn } from "../predictions/predicted-scores";
import type { Policy } from "./policy";
import type { PolicyRun } from "./run-policy";

type Line = readonly [label: string, text: string | undefined | false];

const MOST_NAMED = 8;

const TIES = {
  "admit-all": "All who tie for the last seat are admitted",
  "reject-all": "All who tie for too few seats are refused",
};

const SCALES: Record<PredictedColumn["scale"], string> = {
  spread: ", scaled to the mean and spread of a reference year",
  distribution: ", scaled to the distribution of a reference year",
  none: "",
};

function listOf(items: readonly (string | number)[]): string {
  const more = items.length - MOST_NAMED;
  return items.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function describeSeats(seats: Seats): string {
  if (typeof seats === "object")
    return listOf(Object.entries(seats).map(([id, n]) => `${n} at ${id}`));
  return typeof seats === "number" ? `${seats} at each program` : seats;
}

function describePrograms(programs: Programs): string {
  return typeof programs === "string" ? `programs where ${programs}` : listOf(programs);
}

function describeBonus({ points, when }: Bonus): string {
  const amount = typeof points === "number" ? plural(points, "point") : `${points} points`;
  return when === undefined ? amount : `${amount} where ${when}`;
}

function describeQuota(quota: QuotaRule): string {
  const { seats, share, programs, eligibility, score, bonuses = [], hard, passTo } = quota;
  const sized = seats !== undefined || share !== undefined;
  const parts = [
    seats !== undefined && `seats: ${describeSeats(seats)}`,
    typeof share === "number" && `${formatNumber(100 * share)}% of the seats`,
    typeof share === "string" && `share of the seats: ${share}`,
    programs !== undefined && `at ${describePrograms(programs)}`,
    eligibility !== undefined && `for applicants where ${eligibility}`,
    score !== undefined && `ranked by ${score}`,
    ...bonuses.map(describeBonus),
    sized && (hard ? "unused seats stay empty" : `unused seats pass to ${passTo ?? "everyone"}`),
  ];
  return parts.filter(Boolean).join("; ");
}

function describeTies({ ties = "lottery", lottery = "single" }: Policy): string {
  if (ties !== "lottery") return TIES[ties];
  if (typeof lottery === "object") return `By the lottery numbers in ${lottery.column}`;
  return lottery === "single" ? "By one lottery" : "By a lottery at each program";
}

/** Which kind of lists a policy ran on. */
export function listsOf({ policy }: PolicyRun): PolicySummary["lists"] {
  return policy.lists ? "strategic" : policy.listCap === undefined ? "submitted" : "truncated";
}

/** A policy in words, a line for each of its rules. */
export function describePolicy({ policy, matching, predicted }: PolicyRun): PolicySummary["rules"] {
  const { bonuses = [], quotas = [], sharedCaps = [], seats, listCap } = policy;
  const lines: Line[] = [
    ["About", policy.description],
    ["Score", policy.score ?? "As given in the applications"],
    ...predicted.map(({ column, scale }): Line => [
      "Prediction",
      `A model predicts ${column}${SCALES[scale]}`,
    ]),
    ...bonuses.map((bonus): Line => [
      bonus.name ? `Bonus: ${bonus.name}` : "Bonus",
      describeBonus(bonus),
    ]),
    ["Eligibility", policy.eligibility],
    ["Seats", seats !== undefined && describeSeats(seats)],
    ...quotas.map((quota): Line => [`Quota: ${quota.name}`, describeQuota(quota)]),
    ["Order of quotas", policy.precedence?.join(", then ")],
    ...sharedCaps.map((cap): Line => [
      `Shared cap: ${cap.name}`,
      `${plural(cap.seats, "seat")} in all at ${describePrograms(cap.programs)}`,
    ]),
    ["List cap", listCap !== undefined && plural(listCap, "choice")],
    ["Lists", policy.lists && (policy.lists.description ?? "Chosen by a strategy")],
    ["Mechanism", matching.mechanism],
    [
      "Rounds",
      policy.rounds && "Offers are answered, and the seats that this frees are offered again",
    ],
    ["Ties", describeTies(policy)],
  ];
  return lines.flatMap(([label, text]) => (text ? [{ label, text }] : []));
}
