import type { Grouping } from "@adm/core/numeric";

/**
 * The pairs of levels that two groupings have in common rows. Those of the first one's level `a`
 * are numbered `start[a]` up to `start[a + 1]`; as a grouping, it gives each row's pair.
 */
export class Links implements Grouping {
  readonly count: number;
  readonly start: Int32Array;
  /** The second grouping's level in each pair. */
  readonly target: Int32Array;
  /** The pair of each row, with the rows sorted by the first grouping. */
  private readonly sorted: Int32Array;
  private readonly rowStart: Int32Array;
  private byRow?: Int32Array;

  constructor(
    private readonly first: Grouping,
    second: Grouping,
  ) {
    const [own, others] = [first.codes, second.codes];
    const rowStart = new Int32Array(first.count + 1);
    const sizes = groupWeights(first);
    for (let level = 0; level < first.count; level++)
      rowStart[level + 1] = rowStart[level] + sizes[level];
    const sorted = new Int32Array(own.length);
    const next = rowStart.slice();
    for (let row = 0; row < own.length; row++) sorted[next[own[row]]++] = others[row];

    const target = new Int32Array(Math.min(own.length, first.count * second.count));
    const start = new Int32Array(first.count + 1);
    // The last pair that each of the second grouping's levels is in.
    const latest = new Int32Array(second.count).fill(-1);
    for (let level = 0, at = 0, count = 0; level < first.count; level++) {
      for (const earlier = count, end = rowStart[level + 1]; at < end; at++) {
        const other = sorted[at];
        if (latest[other] < earlier) {
          latest[other] = count;
          target[count++] = other;
        }
        sorted[at] = latest[other];
      }
      start[level + 1] = count;
    }
    this.rowStart = rowStart;
    this.sorted = sorted;
    this.target = target;
    this.start = start;
    this.count = start[first.count];
  }

  get codes(): Int32Array {
    const next = this.rowStart.slice();
    this.byRow ??= this.first.codes.map((level) => this.sorted[next[level]++]);
    return this.byRow;
  }

  /** The total weight of each pair, or its number of rows. */
  totals(weights?: Float64Array): Float64Array {
    return groupWeights({ codes: weights ? this.codes : this.sorted, count: this.count }, weights);
  }
}

/** The total weight of each group, or its number of rows. */
export function groupWeights({ codes, count }: Grouping, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(count);
  for (let i = 0; i < codes.length; i++) totals[codes[i]] += weights ? weights[i] : 1;
  return totals;
}

/** Whether each level of `inner` lies within one level of `outer`. */
export function isNested(inner: Grouping, outer: Grouping): boolean {
  const within = new Int32Array(inner.count);
  for (let i = 0; i < inner.codes.length; i++) {
    within[inner.codes[i]] ||= outer.codes[i] + 1;
    if (within[inner.codes[i]] !== outer.codes[i] + 1) return false;
  }
  return true;
}

/** For the first grouping's levels and then the second's, a level that stands for all it is joined to. */
export function components({ start, target }: Links, secondCount: number): Int32Array {
  const firstCount = start.length - 1;
  const parent = new Int32Array(firstCount + secondCount).map((_, node) => node);
  const root = (node: number): number => {
    for (; parent[node] !== node; node = parent[node]) parent[node] = parent[parent[node]];
    return node;
  };
  for (let level = 0; level < firstCount; level++) {
    const own = root(firstCount + target[start[level]]);
    parent[level] = own;
    for (let at = start[level] + 1; at < start[level + 1]; at++)
      if (parent[firstCount + target[at]] !== own) parent[root(firstCount + target[at])] = own;
  }
  return parent.map((_, node) => root(node));
}
