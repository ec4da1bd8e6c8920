import { argsort } from "./order";

/** The `argsort` of the values that are not NaN. */
export function sortedOrder(values: Float64Array): Int32Array {
  const order = argsort(values);
  let known = order.length;
  while (known > 0 && Number.isNaN(values[order[known - 1]])) known--;
  return order.subarray(0, known);
}

/** Options of {@link percentileRanks}. */
export interface RankOptions {
  /** How many times each row counts. */
  readonly weights?: Float64Array;
  /** The values' `sortedOrder`, if it is at hand. */
  readonly order?: Int32Array;
  /** Neighbors that differ by no more than this are tied. */
  readonly tolerance?: number;
  /** An array to write the ranks to. */
  readonly out?: Float64Array;
}

/**
 * Each value's rank from 0 to 1: the share of values below it plus half the share tied with it,
 * which is (average rank − ½) / n. NaN stays NaN and does not count.
 */
export function percentileRanks(
  values: Float64Array,
  { weights, order = sortedOrder(values), tolerance = 0, out }: RankOptions = {},
): Float64Array {
  const ranks = out ?? new Float64Array(values.length);
  if (order.length < values.length) ranks.fill(NaN);
  let total = weights ? 0 : order.length;
  if (weights) for (let i = 0; i < order.length; i++) total += weights[order[i]];
  let below = 0;
  for (let first = 0, end = 0; first < order.length; first = end) {
    const limit = values[order[first]] + tolerance;
    let tied = 0;
    do tied += weights ? weights[order[end]] : 1;
    while (++end < order.length && values[order[end]] <= limit);
    const rank = (below + tied / 2) / total;
    for (let i = first; i < end; i++) ranks[order[i]] = rank;
    below += tied;
  }
  return ranks;
}

/**
 * The mean absolute difference between two sets of `percentileRanks`: the absolute rank deviation
 * of "What is at stake without high-stakes exams?". It is 0 for equal rankings and ⅓ for unrelated ones.
 */
export function rankDeviation(ranks: Float64Array, otherRanks: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < ranks.length; row++) sum += Math.abs(ranks[row] - otherRanks[row]);
  return sum / ranks.length;
}
