import type { Difference } from "../cohort/findings";
import { gapAmong } from "../figures/gaps";
import { FIGURE_COLUMNS } from "../figures/measures";
import { populationsOf, type Profiles, sizeOf } from "../figures/populations";
import type { Figures, Tally } from "../figures/tally";
import type { PolicyRun } from "../policy/run-policy";

/** What the intervals read of one policy's match. */
export interface Counted {
  readonly tally: Tally;
  readonly admitted: Int32Array;
  readonly cutoffs: Float64Array;
}

/** Each program's intake and cutoff in a run. */
export function programsOf({ admitted, cutoffs }: PolicyRun): Omit<Counted, "tally"> {
  return { admitted, cutoffs: Float64Array.from(cutoffs, ({ cutoff }) => cutoff) };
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
      { measure: "admitted", program, of: ({ admitted }) => admitted[program] },
      { measure: "cutoff", program, of: ({ cutoffs }) => cutoffs[program] },
    ]).flat(),
  ];
}

/** Each difference of each later policy from the first, policy by policy. */
export function measureDifferences(
  differences: readonly Measurable[],
  [baseline, ...others]: readonly Counted[],
): Float64Array {
  const before = differences.map(({ of }) => of(baseline));
  const values = new Float64Array(others.length * before.length);
  for (let i = 0; i < values.length; i++) {
    const d = i % before.length;
    values[i] = differences[d].of(others[(i - d) / before.length]) - before[d];
  }
  return values;
}
