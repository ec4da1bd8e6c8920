// Column shapes and pair trends, as the SDMetrics library defines them.
import { type SyntheticAssessment, toTable } from "@adm/core";
import { quantiles, tally } from "@adm/core/numeric";
import { ksTest } from "@adm/regression";
import { binOf } from "../privacy/histogram";
import { type Aligned, filled, GENERATED, REAL } from "./aligned-columns";

const DECILES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/** In a pair, levels beyond this many of the commonest count as one. */
const MOST_PAIRED_LEVELS = 300;

/** A column in groups, for the real and the generated table. Group 0 is missing. */
export interface Grouped {
  readonly size: number;
  readonly codes: readonly Int32Array[];
}

/** Groups values by a function that gives numbers from 0 up to `count`. */
export function grouped(
  { parts }: Aligned,
  count: number,
  groupOf: (value: number) => number,
): Grouped {
  const codes = [REAL, GENERATED].map((side) =>
    Int32Array.from(parts[side].map((value) => (Number.isNaN(value) ? 0 : 1 + groupOf(value)))),
  );
  return { size: count + 1, codes };
}

/** The levels of a category from the commonest down, with their numbers of real rows. */
export function commonestLevels({ labels = [], parts }: Aligned): [code: number, rows: number][] {
  return [...tally(Int32Array.from(filled(parts[REAL])), labels.length).entries()].sort(
    (a, b) => b[1] - a[1],
  );
}

/** Keeps the given levels apart, in that order, and joins the others after them. */
export function keepingLevels(column: Aligned, kept: readonly number[]): Grouped {
  const position = new Map(kept.map((code, at) => [code, at]));
  return grouped(column, kept.length + 1, (code) => position.get(code) ?? kept.length);
}

/** The share of each group in the real and the generated table. */
export function sharesOf({ size, codes }: Grouped): Float64Array[] {
  return codes.map((each) => tally(each, size).map((count) => count / each.length));
}

function overlap([real, generated]: readonly Float64Array[]): number {
  return real.reduce((total, share, group) => total + Math.min(share, generated[group]), 0);
}

function shapeScore(column: Aligned): number {
  if (column.labels)
    return overlap(sharesOf(grouped(column, column.labels.length, (code) => code)));
  const [real, generated] = column.parts.map(filled);
  if (real.length === 0 || generated.length === 0) return Number(real.length === generated.length);
  const value = new Float64Array(real.length + generated.length);
  value.set(real);
  value.set(generated, real.length);
  const side = new Uint8Array(value.length).fill(1, real.length);
  return 1 - ksTest({ value, side }, "value", { by: "side", exact: false }).statistic;
}

/** Each column's score: 1 less the Kolmogorov–Smirnov distance for numbers, and less the total variation for categories. */
export function columnShapes(columns: readonly Aligned[]): SyntheticAssessment["columns"] {
  const missing = (values: Float64Array): number => 1 - filled(values).length / values.length;
  return toTable(
    columns.map((column) => ({
      column: column.name,
      kind: column.labels ? "category" : "number",
      score: shapeScore(column),
      realMissing: missing(column.parts[REAL]),
      generatedMissing: missing(column.parts[GENERATED]),
    })),
  );
}

/** Pearson's correlation over the rows that have both values, and 0 where either is constant. */
function correlation(x: Float64Array, y: Float64Array): number {
  let [count, meanX, meanY, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (let row = 0; row < x.length; row++) {
    const dx = x[row] - meanX;
    const dy = y[row] - meanY;
    if (Number.isNaN(dx + dy)) continue;
    count++;
    meanX += dx / count;
    meanY += dy / count;
    xx += dx * (x[row] - meanX);
    yy += dy * (y[row] - meanY);
    xy += dx * (y[row] - meanY);
  }
  return xx > 0 && yy > 0 ? xy / Math.sqrt(xx) / Math.sqrt(yy) : 0;
}

function cramersV(shares: Float64Array, width: number): number {
  const [down, across] = [new Float64Array(shares.length / width), new Float64Array(width)];
  shares.forEach((share, cell) => {
    down[Math.floor(cell / width)] += share;
    across[cell % width] += share;
  });
  const ratio = (share: number, cell: number): number =>
    share && share ** 2 / down[Math.floor(cell / width)] / across[cell % width];
  const freedom = Math.min(down.filter(Boolean).length, across.filter(Boolean).length) - 1;
  const phi = shares.reduce((total, share, cell) => total + ratio(share, cell), -1);
  return freedom > 0 ? Math.sqrt(Math.max(0, phi) / freedom) : 0;
}

/** A column in the groups that pairs use: levels, or the real deciles. */
export function pairGroups(column: Aligned): Grouped {
  if (column.labels)
    return keepingLevels(
      column,
      commonestLevels(column)
        .slice(0, MOST_PAIRED_LEVELS)
        .map(([code]) => code),
    );
  const edges = [-Infinity, ...new Set(quantiles(filled(column.parts[REAL]), DECILES))];
  // A value that heaps up at a decile is a group of its own.
  return grouped(column, 2 * edges.length, (value) => {
    const bin = binOf(edges, value);
    return 2 * bin + Number(value > edges[bin]);
  });
}

export type PairRow = ReturnType<SyntheticAssessment["pairs"]["toRows"]>[number];

/** A pair's score: 1 less half the gap in correlation for two numbers, else 1 less the total variation. */
export function pairTrend(first: Aligned, second: Aligned, a: Grouped, b: Grouped): PairRow {
  const names = { first: first.name, second: second.name };
  if (!first.labels && !second.labels) {
    const [real, generated] = [REAL, GENERATED].map((side) =>
      correlation(first.parts[side], second.parts[side]),
    );
    return { ...names, score: 1 - Math.abs(real - generated) / 2, real, generated };
  }
  const codes = a.codes.map((each, side) =>
    each.map((code, row) => code * b.size + b.codes[side][row]),
  );
  const shares = sharesOf({ size: a.size * b.size, codes });
  const [real, generated] = shares.map((each) => cramersV(each, b.size));
  return { ...names, score: overlap(shares), real, generated };
}
