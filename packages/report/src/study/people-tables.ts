// The report's tables about people: in all, by group, and how sure each difference is.
import {
  type Count,
  countMiddle,
  formatCount,
  type PlacementFigures,
  type PolicySummary,
  type StudyEffect,
  type StudySummary,
} from "@adm/core";
import { formatNumber } from "@adm/core/authoring";
import { type Content, html } from "../figure";
import type { HtmlTable } from "./html-table";
import { effectsOn, levelName, populationsOf } from "./populations";
import { isZero, percent, points, signed, signedCount } from "./wording";

function meanRank({ rankSum, placed }: PlacementFigures): string {
  if (countMiddle(placed) === 0) return "–";
  const mean = Math.max(1, countMiddle(rankSum) / countMiddle(placed));
  return typeof rankSum === "number" && typeof placed === "number"
    ? mean.toFixed(2)
    : `about ${mean.toFixed(1)}`;
}

function countOverShare(part: Count, whole: Count): Content {
  return html`${formatCount(part)} <small>${percent(part, whole)}</small>`;
}

function predicted(value: number | null): string {
  return value === null ? "–" : formatNumber(value, 4);
}

export function overviewTable({
  policies,
  applicants,
  applications,
  rankBands,
  outcomes,
}: StudySummary): HtmlTable {
  const row = (label: string, cell: (policy: PolicySummary) => Content): Content[][] => [
    [label, ...policies.map(cell)],
  ];
  /** A row of counts, left out where it is zero or absent under every policy. */
  const people = (
    label: string,
    count: (policy: PolicySummary) => Count | undefined,
  ): Content[][] =>
    policies.every((policy) => isZero(count(policy) ?? 0))
      ? []
      : row(label, (policy) => {
          const value = count(policy);
          return value === undefined ? "–" : countOverShare(value, applicants);
        });
  const quotas = new Set(policies.flatMap((policy) => policy.quotas.map(({ quota }) => quota)));
  const marks = new Set(policies.flatMap((policy) => policy.passMarks.map(({ column }) => column)));
  const markOf = (
    policy: PolicySummary,
    name: string,
  ): PolicySummary["passMarks"][number] | undefined =>
    policy.passMarks.find(({ column }) => column === name);
  const rows = [
    row("Applications", () => formatCount(applications)),
    row("Seats", ({ seats }) => formatCount(seats)),
    people("Placed", ({ everyone }) => everyone.placed),
    ...rankBands.map((band, b) => people(`at choice ${band}`, ({ everyone }) => everyone.ranks[b])),
    people("No place", ({ everyone }) => everyone.unplaced),
    row("Mean rank of the placed", ({ everyone }) => meanRank(everyone)),
    row("Sum of their ranks", ({ everyone }) => formatCount(everyone.rankSum)),
    row("Full programs", ({ fullPrograms }) => formatCount(fullPrograms)),
    people("Do better", ({ everyone }) => everyone.change?.winners),
    people("of whom newly placed", ({ everyone }) => everyone.change?.newlyPlaced),
    people("Do worse", ({ everyone }) => everyone.change?.losers),
    people("of whom left without a place", ({ everyone }) => everyone.change?.newlyUnplaced),
    people("Seats decided by lottery", ({ lotterySeats }) => lotterySeats),
    people("Passed over despite a better score", ({ everyone }) => everyone.envious),
    ...[...quotas].map((name) =>
      people(
        `Through quota “${name}”`,
        (policy) => policy.quotas.find(({ quota }) => quota === name)?.admitted,
      ),
    ),
    ...[...marks].flatMap((name) => [
      people(`Pass on predicted ${name}`, (policy) => markOf(policy, name)?.passing),
      people(
        `of whom fail the real ${name}`,
        (policy) => markOf(policy, name)?.crossing?.newlyPassing,
      ),
      people(
        `Pass the real ${name} only`,
        (policy) => markOf(policy, name)?.crossing?.newlyFailing,
      ),
    ]),
    ...outcomes.flatMap(({ name, extrapolated }, o) => [
      row(`Predicted ${name}, mean`, ({ everyone }) => predicted(everyone.outcomes[o])),
      people(
        `Outside the range of the ${name} model`,
        (policy) => extrapolated?.[policies.indexOf(policy)],
      ),
    ]),
  ];
  return {
    title: "All applicants",
    note: "Shares are of all applicants.",
    header: ["Measure", ...policies.map(({ name }) => name)],
    rows: rows.flat(),
  };
}

export function groupTable(summary: StudySummary, policy: PolicySummary): HtmlTable {
  const changes = policy.everyone.change ? ["Do better", "Do worse"] : [];
  const rows = populationsOf(summary)
    .slice(1)
    .map(({ label, applicants, under }) => {
      const figures = under(policy);
      const counts = [
        figures.placed,
        figures.ranks[0],
        ...(figures.change ? [figures.change.winners, figures.change.losers] : []),
      ];
      return [
        label,
        formatCount(applicants),
        ...counts.map((count) => countOverShare(count, applicants)),
        meanRank(figures),
        ...figures.outcomes.map(predicted),
      ];
    });
  const incomplete = summary.groupings
    .filter((grouping) => grouping.incomplete)
    .map(({ name }) => name);
  return {
    title: `Groups under “${policy.name}”`,
    note:
      incomplete.length > 0
        ? `Some groups by ${incomplete.join(", ")} are not shown, as they are small or too many.`
        : undefined,
    header: [
      "Group",
      "Applicants",
      "Placed",
      "First choice",
      ...changes,
      "Mean rank",
      ...summary.outcomes.map(({ name }) => `Predicted ${name}`),
    ],
    rows,
  };
}

export function parityTable({ groupings, policies }: StudySummary): HtmlTable {
  const measures = [
    ["placed", "placed"],
    ["firstChoice", "first choice"],
  ] as const;
  const rows = groupings.flatMap(({ name, levels }, g) =>
    policies.every(({ parity }) => !parity[g])
      ? []
      : measures.map(([key, label]) => [
          `${name.replaceAll("_", " ")}: ${label}`,
          ...policies.map(({ parity }) => {
            const gap = parity[g]?.[key];
            return gap
              ? `${gap.exact ? "" : "about "}${points(gap.gap)} (${levelName(levels, gap.highest)} over ${levelName(levels, gap.lowest)})`
              : "–";
          }),
        ]),
  );
  const header = ["Gap", ...policies.map(({ name }) => name)];
  return {
    title: "Gaps between groups",
    note: "The highest group’s share less the lowest group’s.",
    header,
    rows,
    wordColumns: header.length,
  };
}

const MEASURES: Readonly<Record<StudyEffect["measure"], string>> = {
  placed: "Placed",
  firstChoice: "First choice",
  meanRank: "Mean rank",
  envious: "Passed over",
  winners: "Do better",
  losers: "Do worse",
  netWinners: "Better less worse",
  outcome: "Predicted",
};
const VERDICTS: Readonly<Record<StudyEffect["verdict"], string>> = {
  real: "Real",
  "this-cohort": "This cohort only",
  noise: "Lottery noise",
  none: "No change",
};

export function effectTable(summary: StudySummary, policy: PolicySummary): HtmlTable {
  const rows = populationsOf(summary).flatMap((population) =>
    effectsOn(population, policy).map(
      ({ measure, outcome, estimate, lottery, cohort, verdict }) => [
        population.label,
        `${MEASURES[measure]} ${outcome ?? ""}`,
        VERDICTS[verdict],
        signedCount(estimate),
        ...[lottery, cohort].map(({ lower, upper }) => `${signed(lower)} to ${signed(upper)}`),
      ],
    ),
  );
  const { level = 0, replicates = 0 } = summary.uncertainty ?? {};
  return {
    title: `Differences under “${policy.name}”, with intervals`,
    note: `${formatNumber(100 * level)}% intervals from ${replicates} draws, the same for every policy.`,
    header: ["Group", "Measure", "Reading", "Difference", "Other lotteries", "Other cohorts"],
    rows,
    wordColumns: 3,
  };
}
