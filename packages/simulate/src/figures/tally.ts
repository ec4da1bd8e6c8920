import type { Profiles } from "./populations";
import { type MeasureName, measureSituations, SITUATIONS, situationOf } from "./situations";

/** What one policy gave each applicant. */
export interface Placements {
  /** The rank received, or 0. */
  readonly rank: Int32Array;
  /** Orders each applicant's placements under all the policies, from 1 for the best; 0 is none. */
  readonly standing: Int32Array;
  /** Absent where nobody is. */
  readonly envious?: Uint8Array;
  /** Each outcome's prediction; NaN for the unplaced. */
  readonly outcomes: readonly Float64Array[];
}

/** The exact figures of a set of applicants under one policy. */
export interface Figures extends Readonly<Record<MeasureName, number>> {
  readonly applicants: number;
  readonly rankSum: number;
  /** Each outcome's mean among the placed who have a prediction. */
  readonly outcomes: readonly number[];
  /** How many predictions each of those means rests on. */
  readonly predicted: readonly number[];
}

/** Figures for everyone, and for each level of each grouping. */
export interface Tally {
  readonly everyone: Figures;
  readonly groups: readonly (readonly Figures[])[];
}

function tallyLevels(
  levelOf: Int32Array,
  levels: number,
  profile: Int32Array,
  situations: Int32Array,
  { rank, outcomes }: Placements,
): Figures[] {
  const counts = new Int32Array(levels * SITUATIONS);
  const rankSums = new Float64Array(levels);
  for (let a = 0; a < rank.length; a++) {
    const level = levelOf[profile[a]];
    counts[level * SITUATIONS + situations[a]]++;
    rankSums[level] += rank[a];
  }
  const predictions = outcomes.map((values) => {
    const [sums, known] = [new Float64Array(levels), new Float64Array(levels)];
    for (let a = 0; a < values.length; a++) {
      if (Number.isNaN(values[a])) continue;
      sums[levelOf[profile[a]]] += values[a];
      known[levelOf[profile[a]]]++;
    }
    return { sums, known };
  });
  const sets = Object.entries(measureSituations());
  return Array.from(rankSums, (rankSum, level) => {
    const total = (set: number[]): number =>
      set.reduce((sum, situation) => sum + counts[level * SITUATIONS + situation], 0);
    const measures = Object.fromEntries(sets.map(([name, set]) => [name, total(set)])) as Record<
      MeasureName,
      number
    >;
    return {
      ...measures,
      applicants: measures.placed + measures.unplaced,
      rankSum,
      outcomes: predictions.map(({ sums, known }) => sums[level] / known[level]),
      predicted: predictions.map(({ known }) => known[level]),
    };
  });
}

/** Each applicant's situation under a policy. */
export function situationsOf(
  { rank, standing, envious }: Placements,
  baseline: Placements,
): Int32Array {
  const situations = new Int32Array(rank.length);
  for (let a = 0; a < rank.length; a++)
    situations[a] = situationOf(
      rank[a],
      standing[a],
      baseline.standing[a],
      envious ? envious[a] : 0,
    );
  return situations;
}

/** Counts one policy's placements against the baseline's. */
export function tally(profiles: Profiles, placements: Placements, baseline: Placements): Tally {
  const situations = situationsOf(placements, baseline);
  const by = (levelOf: Int32Array, levels: number): Figures[] =>
    tallyLevels(levelOf, levels, profiles.codes, situations, placements);
  return {
    everyone: by(new Int32Array(profiles.sizes.length), 1)[0],
    groups: profiles.groupings.map(({ levelOf, levels }) => by(levelOf, levels.length)),
  };
}
