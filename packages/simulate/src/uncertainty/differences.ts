import type { Difference } from "../cohort/findings";
import { gapAmong } from "../figures/gaps";
import { FIGURE_COLUMNS } from "../figures/measures";
import { populationsOf, type Profiles, sizeOf } from "../figures/populations";
import type { Figures, Tally } from "../figures/tally";
import type { PolicyRun } from "../policy/run-policy";

/** A policy's run with its counts. */
export interface Counted {
  readonly run: PolicyRun;
  readonly tally: Tally;
}

/** A difference, with the way to read it from a policy's counts. */
export interface Measurable extends Difference {
  readonly of: (counted: Counted) => number;
}

const PEOPLE = {
  placed: FIGURE_COLUMNS.placed,
  firstChoice: FIGURE_COLUMNS.firstChoice,
  envious: FIGURE_COLUMNS.envious,
  winners: FIGURE_COLUMNS.winners,
  losers: FIGURE_COLUMNS.losers,
  netWinners: ({ winners, losers }: Figures) => winners - losers,
};

/** A resampled group has another size, so its counts are scaled to the real one. */
function differencesOf(
  whom: Pick<Difference, "grouping" | "level">,
  size: number,
  outcomes: number,
): Measurable[] {
  const { grouping, level = 0 } = whom;
  const figures = ({ tally }: Counted): Figures =>
    grouping === undefined ? tally.everyone : tally.groups[grouping][level];
  return [
    ...Object.entries(PEOPLE).map(([measure, count]) => ({
      measure: measure as keyof typeof PEOPLE,
      of: (counted: Counted) => count(figures(counted)) * (size / figures(counted).applicants),
    })),
    {
      measure: "meanRank" as const,
      of: (counted: Counted) => FIGURE_COLUMNS.meanRank(figures(counted)),
    },
    ...Array.from({ length: outcomes }, (_, outcome) => ({
      measure: "outcome" as const,
      outcome,
      of: (counted: Counted) => figures(counted).outcomes[outcome],
    })),
  ].map((difference) => ({ ...whom, ...difference }));
}

/** Everything that gets an interval: figures for everyone and each group, gaps, and programs. */
export function listDifferences(
  profiles: Profiles,
  outcomes: number,
  programs: number,
): Measurable[] {
  const gap = (grouping: number, measure: "placed" | "firstChoice"): Measurable => ({
    measure: `${measure}Gap`,
    grouping,
    of: ({ tally }) => gapAmong(tally.groups[grouping], FIGURE_COLUMNS[`${measure}Share`]).gap,
  });
  return [
    ...differencesOf({}, profiles.codes.length, outcomes),
    ...profiles.groupings.flatMap((each, grouping) => [
      ...populationsOf(each).flatMap((population, level) =>
        differencesOf({ grouping, level }, sizeOf(profiles, population), outcomes),
      ),
      gap(grouping, "placed"),
      gap(grouping, "firstChoice"),
    ]),
    ...Array.from({ length: programs }, (_, program): Measurable[] => [
      { measure: "admitted", program, of: ({ run }) => run.admitted[program] },
      { measure: "cutoff", program, of: ({ run }) => run.cutoffs[program].cutoff },
    ]).flat(),
  ];
}

/** Each difference of each later policy from the first, policy by policy. */
export function measureDifferences(
  differences: readonly Measurable[],
  [baseline, ...others]: readonly Counted[],
): Float64Array {
  const before = differences.map(({ of }) => of(baseline));
  return Float64Array.from(
    others.flatMap((policy) => differences.map(({ of }, d) => of(policy) - before[d])),
  );
}
