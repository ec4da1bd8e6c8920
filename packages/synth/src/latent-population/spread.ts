// How values scatter around a prediction. Rows are sorted into bands by their prediction, and each band
// keeps a distribution: of the values themselves where there are few, and of the residuals otherwise.
// A row's place in that distribution, as a normal score, is its luck.
import type { Random } from "@adm/core";
import { finiteArray, finiteNumber, groupRows, wholeNumber } from "@adm/core/authoring";
import {
  clamp,
  countBelow,
  mean,
  normalCdf,
  normalQuantile,
  ranks,
  rounded,
  runningTotals,
  sortedQuantile,
  standardDeviation,
  tally,
} from "@adm/core/numeric";
import * as v from "valibot";

const MOST_VALUES = 25;
const MOST_DECIMALS = 6;
const BANDS = 12;
const QUANTILES = 40;
/** The fewest rows in a band, as a multiple of the fewest people who must share a value. */
const BAND_ROWS = 20;

/** The values that a column may take: a few, or a range with some decimal places. */
export interface Scale {
  readonly values?: Float64Array;
  readonly min: number;
  readonly max: number;
  readonly decimals: number;
}

export interface Spread extends Scale {
  readonly edges: Float64Array;
  /** For each band, the running shares of `values`, or else quantiles of the residuals. */
  readonly bands: readonly Float64Array[];
}

/** The scale of values that belong to people. No value or bound in it is that of fewer than `minCount`. */
export function scaleOf(y: Float64Array, person: Int32Array, minCount: number): Scale {
  const holders = new Map<number, Set<number>>();
  for (let row = 0; row < y.length && holders.size <= MOST_VALUES; row++) {
    const known = holders.get(y[row]) ?? holders.set(y[row], new Set()).get(y[row])!;
    if (known.size < minCount) known.add(person[row]);
  }
  const needMore = (places: number): boolean => {
    const people = new Set<number>();
    for (let row = 0; row < y.length && people.size < minCount; row++)
      if (Math.abs(rounded(y[row], places) - y[row]) > 1e-9) people.add(person[row]);
    return people.size >= minCount;
  };
  let decimals = 0;
  while (decimals < MOST_DECIMALS && needMore(decimals)) decimals++;
  const common = Float64Array.from(
    [...holders].filter(([, people]) => people.size >= minCount),
    ([value]) => value,
  ).sort();
  if (holders.size <= MOST_VALUES && 2 * common.length > holders.size)
    return { values: common, min: common[0], max: common[common.length - 1], decimals };
  const bound = (sign: number): number => {
    const most = new Map<number, number>();
    y.forEach((value, row) =>
      most.set(person[row], Math.max(sign * value, most.get(person[row]) ?? -Infinity)),
    );
    return sign * Float64Array.from(most.values()).sort()[Math.max(most.size - minCount, 0)];
  };
  const [low, high] = [bound(-1), bound(1)].sort((a, b) => a - b);
  const places = Math.min(
    decimals,
    1 - Math.floor(Math.log10(standardDeviation(y.map((value) => clamp(value, low, high))) || 1)),
  );
  const [min, max] = [
    Math.ceil(low * 10 ** places - 1e-9),
    Math.floor(high * 10 ** places + 1e-9),
  ].map((steps) => rounded(steps / 10 ** places, decimals));
  return { min: Math.min(min, max), max, decimals };
}

/** Edges at even shares and at even steps of the predictions, so that a sharp rule stays sharp. */
function bandEdges(predicted: Float64Array, fewest: number): Float64Array {
  const sorted = predicted.slice().sort();
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  const shares = Array.from({ length: BANDS - 1 }, (_, k) => (k + 1) / BANDS);
  const tried = shares
    .flatMap((share) => [sortedQuantile(sorted, share), low + share * (high - low)])
    .sort((a, b) => a - b);
  const edges: number[] = [];
  let [from, to] = [0, 0];
  for (const edge of tried) {
    while (to < sorted.length && sorted[to] <= edge) to++;
    if (to - from < fewest || sorted.length - to < fewest) continue;
    edges.push((sorted[to - 1] + sorted[to]) / 2);
    from = to;
  }
  return Float64Array.from(edges);
}

/** The spread of `y`, which lies on its scale, and each row's luck. */
export function fitSpread(
  y: Float64Array,
  predicted: Float64Array,
  scale: Scale,
  minCount: number,
  random: Random,
): { spread: Spread; luck: Float64Array } {
  const edges = bandEdges(predicted, BAND_ROWS * minCount);
  const { start, rows } = groupRows(
    new Int32Array(y.length).map((_, row) => countBelow(edges, predicted[row])),
    edges.length + 1,
  );
  const luck = new Float64Array(y.length);
  const bands = Array.from({ length: edges.length + 1 }, (_, band) => {
    const members = rows.subarray(start[band], start[band + 1]);
    if (scale.values) {
      const codes = members.map((row) => countBelow(scale.values!, y[row]));
      const upTo = runningTotals(tally(codes, scale.values.length)).map(
        (count) => count / members.length,
      );
      members.forEach((row, m) => {
        const below = upTo[codes[m] - 1] ?? 0;
        luck[row] = normalQuantile(
          Math.min(below + random.uniform() * (upTo[codes[m]] - below), 1 - 1e-12),
        );
      });
      return upTo;
    }
    const residuals = Float64Array.from(members, (row) => y[row] - predicted[row]);
    for (const [m, rank] of ranks(residuals).entries())
      luck[members[m]] = normalQuantile((rank - 0.5) / members.length);
    residuals.sort();
    const count = clamp(Math.floor(members.length / minCount), 2, QUANTILES);
    // Means of slices stand for the quantiles, each of which would be one person's residual.
    const cut = (k: number): number => Math.round((k * members.length) / count);
    return new Float64Array(count).map((_, k) => mean(residuals.subarray(cut(k), cut(k + 1))));
  });
  return { spread: { ...scale, edges, bands }, luck };
}

/** The value of a row with this prediction and luck. */
export function valueAt({ values, edges, bands }: Spread, predicted: number, luck: number): number {
  const band = bands[countBelow(edges, predicted)];
  const share = normalCdf(luck);
  if (values) return values[Math.min(countBelow(band, share), values.length - 1)];
  const residual = sortedQuantile(
    band,
    clamp((share * band.length - 0.5) / (band.length - 1), 0, 1),
  );
  return predicted + residual;
}

/** The nearest value that the scale allows. */
export function onScale({ values, min, max, decimals }: Scale, value: number): number {
  return values ? value : rounded(clamp(value, min, max), decimals);
}

export function spreadSchema(): v.GenericSchema<Spread> {
  const spread = v.object({
    values: v.optional(finiteArray()),
    min: finiteNumber(),
    max: finiteNumber(),
    decimals: wholeNumber(0, MOST_DECIMALS),
    edges: finiteArray(),
    bands: v.array(finiteArray()),
  });
  const isWhole = ({ values, edges, bands }: Spread): boolean =>
    bands.length === edges.length + 1 &&
    bands.every(({ length }) => (values ? length === values.length : length > 1));
  return v.pipe(spread as v.GenericSchema<Spread>, v.check(isWhole, "a band is missing."));
}
