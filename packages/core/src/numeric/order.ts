const SHORT_RUN = 24;
const DEEPEST = 6;

function insertionSort(keys: Float64Array, order: Int32Array, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const key = keys[i];
    if (keys[i - 1] <= key) continue;
    const row = order[i];
    let at = i;
    for (; at > from && keys[at - 1] > key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = row;
  }
}

/** Sorts by spreading values over buckets of equal width. It keeps its buffers between calls. */
export class Sorter {
  /** The values of the last call, in ascending order. */
  readonly keys: Float64Array;
  private readonly order: Int32Array;
  private readonly spareKeys: Float64Array;
  private readonly spareOrder: Int32Array;
  private readonly ends: Int32Array[] = [];

  constructor(length: number) {
    this.keys = new Float64Array(length);
    this.order = new Int32Array(length);
    this.spareKeys = new Float64Array(length);
    this.spareOrder = new Int32Array(length);
  }

  /** As {@link argsort}, for values of this sorter's length. The next call overwrites the result. */
  argsort(values: ArrayLike<number>): Int32Array {
    const { keys, order } = this;
    let known = 0;
    for (let row = 0; row < keys.length; row++) {
      keys[known] = values[row];
      if (!Number.isNaN(keys[known])) order[known++] = row;
    }
    keys.fill(NaN, known);
    for (let row = 0, at = known; at < keys.length; row++)
      if (Number.isNaN(values[row])) order[at++] = row;
    this.spread(values, 0, known, 0);
    insertionSort(keys, order, 0, known);
    return order;
  }

  /** As {@link ranks}, written to `out`. */
  ranks(values: ArrayLike<number>, out: Float64Array): Float64Array {
    const { keys } = this;
    const order = this.argsort(values);
    for (let from = 0, to = 1; from < keys.length; from = to++) {
      while (to < keys.length && keys[to] === keys[from]) to++;
      const rank = Number.isNaN(keys[from]) ? NaN : (from + to + 1) / 2;
      for (let at = from; at < to; at++) out[order[at]] = rank;
    }
    return out;
  }

  /** Orders a range up to short runs, which one insertion sort then finishes. */
  private spread(values: ArrayLike<number>, from: number, to: number, depth: number): void {
    const { keys, order, spareKeys, spareOrder } = this;
    const count = to - from;
    if (count <= SHORT_RUN) return;
    let least = Infinity;
    let most = -Infinity;
    for (let i = from; i < to; i++) {
      if (keys[i] < least) least = keys[i];
      if (keys[i] > most) most = keys[i];
    }
    if (least === most) return;
    const buckets = count > 65_536 ? 4096 : 2 * count;
    const scale = (buckets - 1) / (most - least);
    if (depth === DEEPEST || scale === 0 || scale === Infinity)
      return this.compare(values, from, to);
    if (!(this.ends[depth]?.length > buckets)) this.ends[depth] = new Int32Array(buckets + 1);
    const ends = this.ends[depth].fill(0, 0, buckets + 1);
    for (let i = from; i < to; i++) {
      spareKeys[i] = keys[i];
      spareOrder[i] = order[i];
      ends[(((keys[i] - least) * scale) | 0) + 1]++;
    }
    let longest = 0;
    ends[0] = from;
    for (let bucket = 1; bucket <= buckets; bucket++) {
      if (ends[bucket] > longest) longest = ends[bucket];
      ends[bucket] += ends[bucket - 1];
    }
    for (let i = from; i < to; i++) {
      const at = ends[((spareKeys[i] - least) * scale) | 0]++;
      keys[at] = spareKeys[i];
      order[at] = spareOrder[i];
    }
    if (longest <= SHORT_RUN) return;
    for (let bucket = 0, start = from; bucket < buckets; start = ends[bucket++])
      if (ends[bucket] - start > SHORT_RUN) this.spread(values, start, ends[bucket], depth + 1);
  }

  /** For infinities, and for values too skewed for buckets. */
  private compare(values: ArrayLike<number>, from: number, to: number): void {
    this.order.subarray(from, to).sort((a, b) => values[a] - values[b] || a - b);
    for (let i = from; i < to; i++) this.keys[i] = values[this.order[i]];
  }
}

/** The positions of the values in ascending order. Ties keep their order, and NaN comes last. */
export function argsort(values: ArrayLike<number>): Int32Array {
  return new Sorter(values.length).argsort(values);
}

/** Ranks from 1, where tied values share their average rank and NaN stays NaN. */
export function ranks(values: ArrayLike<number>): Float64Array {
  return new Sorter(values.length).ranks(values, new Float64Array(values.length));
}

/** A quantile of sorted values, interpolated as R does by default (type 7); NaN if there are none. */
export function sortedQuantile(sorted: ArrayLike<number>, share: number): number {
  if (sorted.length === 0) return NaN;
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  return below === above ? below : below + (position % 1) * (above - below);
}

/** How many sorted values are below `value`, or with `orEqual` not above it. */
export function countBelow(sorted: ArrayLike<number>, value: number, orEqual = false): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value || (orEqual && sorted[middle] === value)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Type 7 quantiles of values in any order. One NaN among the values makes them all NaN. */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => (Number.isNaN(sorted.at(-1)) ? NaN : sortedQuantile(sorted, share)));
}
