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

/** The sums behind the figures of some sets of applicants: `width` numbers for each set, laid out as below. */
interface Sums {
  readonly width: number;
  readonly values: Float64Array;
}

/** After a count for each situation comes the sum of ranks, and then each outcome's sum and count. */
const RANK_SUM = SITUATIONS;
const OUTCOMES = SITUATIONS + 1;

/** The sums of each set, where `setOf` gives each applicant's. */
function sumBy(
  setOf: Int32Array,
  sets: number,
  { rank, standing, envious, outcomes }: Placements,
  baseline: Placements,
): Sums {
  const width = OUTCOMES + 2 * outcomes.length;
  const values = new Float64Array(sets * width);
  const before = baseline.standing;
  for (let a = 0; a < rank.length; a++) {
    const row = setOf[a] * width;
    values[row + situationOf(rank[a], standing[a], before[a], envious ? envious[a] : 0)]++;
    values[row + RANK_SUM] += rank[a];
  }
  for (let o = 0; o < outcomes.length; o++) {
    const predictions = outcomes[o];
    for (let a = 0; a < predictions.length; a++) {
      if (Number.isNaN(predictions[a])) continue;
      const at = setOf[a] * width + OUTCOMES + 2 * o;
      values[at] += predictions[a];
      values[at + 1]++;
    }
  }
  return { width, values };
}

/** The sums of larger sets: set `i` goes into set `setOf[i]`. */
function merged({ width, values: parts }: Sums, setOf: Int32Array, sets: number): Sums {
  const values = new Float64Array(sets * width);
  for (let i = 0; i < setOf.length; i++)
    for (let j = 0; j < width; j++) values[setOf[i] * width + j] += parts[i * width + j];
  return { width, values };
}

function figuresOf({ width, values }: Sums): Figures[] {
  const sets = Object.entries(measureSituations());
  return Array.from({ length: values.length / width }, (_, set) => {
    const row = set * width;
    const counts = {} as Record<MeasureName, number>;
    for (const [name, situations] of sets)
      counts[name as MeasureName] = situations.reduce(
        (sum, situation) => sum + values[row + situation],
        0,
      );
    const [outcomes, predicted]: number[][] = [[], []];
    for (let at = row + OUTCOMES; at < row + width; at += 2) {
      outcomes.push(values[at] / values[at + 1]);
      predicted.push(values[at + 1]);
    }
    return Object.assign(counts, {
      applicants: counts.placed + counts.unplaced,
      rankSum: values[row + RANK_SUM],
      outcomes,
      predicted,
    });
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
  const { codes, sizes } = profiles;
  // Where the profiles are few, one pass over the applicants serves every grouping.
  const byProfile =
    sizes.length * SITUATIONS <= codes.length && sumBy(codes, sizes.length, placements, baseline);
  const by = (levelOf: Int32Array, levels: number): Figures[] =>
    figuresOf(
      byProfile
        ? merged(byProfile, levelOf, levels)
        : sumBy(
            codes.map((profile) => levelOf[profile]),
            levels,
            placements,
            baseline,
          ),
    );
  return {
    everyone: by(new Int32Array(profiles.sizes.length), 1)[0],
    groups: profiles.groupings.map(({ levelOf, levels }) => by(levelOf, levels.length)),
  };
}
