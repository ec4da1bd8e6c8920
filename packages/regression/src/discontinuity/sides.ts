import { gather } from "@adm/core/authoring";
import { countBelow, type Grouping, Sorter } from "@adm/core/numeric";

/** The rows on one side of a cutoff, nearest first, so that every window is a prefix. */
export interface Side {
  /** −1 below the cutoff, and 1 at or above it. */
  readonly sign: number;
  readonly scores: Float64Array;
  /** From the cutoff, ascending. */
  readonly distances: Float64Array;
  /** The outcome, then the treatment if the design is fuzzy, then the covariates. */
  readonly columns: readonly Float64Array[];
  readonly weights?: Float64Array;
  readonly clusters?: Grouping;
}

/** The side below the cutoff, then the side above it. */
export type Sides = readonly [below: Side, above: Side];

/** Sorts the rows by score and splits them at the cutoff. */
export function splitAtCutoff(
  { scores, columns, weights, clusters }: Omit<Side, "sign" | "distances">,
  cutoff: number,
): Sides {
  const sorter = new Sorter(scores.length);
  const order = sorter.argsort(scores);
  const firstAbove = countBelow(sorter.keys, cutoff);
  order.subarray(0, firstAbove).reverse();
  sorter.keys.subarray(0, firstAbove).reverse();
  const side = (sign: number, from: number, to: number): Side => {
    const rows = order.subarray(from, to);
    const sorted = sorter.keys.subarray(from, to);
    const distances = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) distances[i] = sign * (sorted[i] - cutoff);
    return {
      sign,
      scores: sorted,
      distances,
      columns: columns.map((column) => gather(column, rows)),
      weights: weights && gather(weights, rows),
      clusters: clusters && { ...clusters, codes: rows.map((row) => clusters.codes[row]) },
    };
  };
  return [side(-1, 0, firstAbove), side(1, firstAbove, scores.length)];
}

/** The number of distinct scores on a side, and the `most` distinct distances nearest the cutoff. */
export function distinctScores(
  { scores, distances }: Side,
  most: number,
): { count: number; nearest: number[] } {
  const nearest: number[] = [];
  let count = 0;
  for (let i = 0; i < scores.length; i++) {
    if (i > 0 && scores[i] === scores[i - 1]) continue;
    if (count < most) nearest.push(distances[i]);
    count++;
  }
  return { count, nearest };
}

/** Whether a fifth or more of the rows on either side repeat another row's score. */
export function hasMassPoints(sides: Sides): boolean {
  return sides.some((side) => 1 - distinctScores(side, 0).count / side.scores.length >= 0.2);
}
