import { groupRows } from "@adm/core/authoring";
import type { Grouping } from "@adm/core/numeric";

/**
 * The pairs of levels that two groupings have in common rows. Those of the first one's level `a`
 * are numbered `start[a]` up to `start[a + 1]`; as a grouping, it gives each row's pair.
 */
export interface Links extends Grouping {
  readonly start: Int32Array;
  /** The second grouping's level in each pair. */
  readonly target: Int32Array;
}

export function linkLevels(first: Grouping, second: Grouping): Links {
  const byLevel = groupRows(first.codes, first.count);
  const { rows } = byLevel;
  const others = second.codes;
  const codes = new Int32Array(rows.length);
  const target = new Int32Array(Math.min(rows.length, first.count * second.count));
  const start = new Int32Array(first.count + 1);
  const latest = new Int32Array(second.count).fill(-1);
  let count = 0;
  for (let level = 0; level < first.count; level++) {
    const own = count;
    for (let at = byLevel.start[level], end = byLevel.start[level + 1]; at < end; at++) {
      const other = others[rows[at]];
      if (latest[other] < own) target[(latest[other] = count++)] = other;
      codes[rows[at]] = latest[other];
    }
    start[level + 1] = count;
  }
  return { codes, count, start, target };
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
  for (let i = 0; i < inner.codes.length; i++)
    if ((within[inner.codes[i]] ||= outer.codes[i] + 1) !== outer.codes[i] + 1) return false;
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
