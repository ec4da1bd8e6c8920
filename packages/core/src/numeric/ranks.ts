const LARGEST_INSERTION = 24;
const DEEPEST = 4;

/** Moves `order[from..to)` into buckets of equal width, so that only close values stay unsorted. */
function distribute(
  values: Float64Array,
  order: Int32Array,
  from: number,
  to: number,
  depth: number,
): void {
  let least = Infinity;
  let most = -Infinity;
  for (let i = from; i < to; i++) {
    const value = values[order[i]];
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (least === most) return;
  const size = to - from;
  const scale = size / (most - least);
  if (depth === DEEPEST || scale === 0 || scale === Infinity)
    return compare(values, order, from, to);
  const rows = order.slice(from, to);
  const next = new Int32Array(size + 2);
  for (let i = 0; i < size; i++) next[(((values[rows[i]] - least) * scale) | 0) + 1]++;
  for (let bucket = 0; bucket <= size; bucket++) next[bucket + 1] += next[bucket];
  for (let i = 0; i < size; i++)
    order[from + next[((values[rows[i]] - least) * scale) | 0]++] = rows[i];
  for (let bucket = 0, start = 0; bucket <= size; start = next[bucket++]) {
    if (next[bucket] - start > LARGEST_INSERTION)
      distribute(values, order, from + start, from + next[bucket], depth + 1);
  }
}

function compare(values: Float64Array, order: Int32Array, from: number, to: number): void {
  order.subarray(from, to).sort((a, b) => values[a] - values[b] || a - b);
}

/**
 * The positions of the values from least to greatest, with ties in their given order and NaN left
 * out. It is a bucket sort: linear in time on ordinary data, and n log n at worst.
 */
export function sortedOrder(values: Float64Array): Int32Array {
  const order = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row])) order[count++] = row;
  if (count > LARGEST_INSERTION) distribute(values, order, 0, count, 0);
  for (let i = 1; i < count; i++) {
    const row = order[i];
    const value = values[row];
    let j = i;
    for (; j > 0 && values[order[j - 1]] > value; j--) order[j] = order[j - 1];
    order[j] = row;
  }
  return order.subarray(0, count);
}

/** Options of {@link percentileRanks}. */
export interface RankOptions {
  /** How many times each row counts. */
  readonly weights?: Float64Array;
  /** The values' `sortedOrder`, if it is at hand. */
  readonly order?: Int32Array;
  /** Neighbors that differ by no more than this are tied. */
  readonly tolerance?: number;
}

/**
 * Each value's rank from 0 to 1: the share of values below it plus half the share tied with it,
 * which is (average rank − ½) / n. NaN stays NaN and does not count.
 */
export function percentileRanks(
  values: Float64Array,
  { weights, order = sortedOrder(values), tolerance = 0 }: RankOptions = {},
): Float64Array {
  const ranks = new Float64Array(values.length);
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
