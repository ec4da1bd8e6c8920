// A column under differential privacy. The data is read as a noisy histogram, and as the noisy mean
// percentile in each cell of each term. Effects are then fitted on generated people until their means
// agree, which reads nothing more.
import { type Column, type Random, type Table } from "@adm/core";
import { finiteArray, finiteNumber, levelsAlone, wholeNumber } from "@adm/core/authoring";
import {
  addScaled,
  countBelow,
  mean,
  normalQuantile,
  quantiles,
  runningTotals,
  sum,
  sumOfSquares,
  tally,
} from "@adm/core/numeric";
import * as v from "valibot";
import { addVectors, type Term } from "../factorization/features";
import { type DateFormat, isDateFormat } from "../layout/dates";
import { drawBetween, fieldColumn } from "../layout/decode";
import { domainCells } from "../layout/domain-cells";
import { calendarFor, MISSING } from "../layout/layout";
import { normals } from "../lists/generated";
import type { Bounds, Levels } from "../privacy/domain";
import { binOf } from "../privacy/histogram";
import type { NoiseBudget } from "../privacy/noise-budget";
import { clampedNumbers } from "../privacy/private-rows";
import { checkColumn } from "../privacy/warnings";

/** Later columns see an earlier one as this many bands of its percentile. */
export const BANDS = 10;
/** A percentile is read as a whole number from −STEPS to STEPS. */
const STEPS = 50;
const SWEEPS = 10;
const LEAST_NOISE = 0.05;

/** A term of levels. */
export type Levelled = Term & { readonly codes: Int32Array };

/** A column as a sum of effects plus normal noise, whose rank picks a cell. Cell 0 is the blank. */
export interface AdditiveColumn {
  readonly name: string;
  readonly labels?: readonly string[];
  /** Set where the cells count dates. */
  readonly dates?: DateFormat;
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly decimals: number;
  readonly blank: number;
  /** The band of each cell, and the sum above which each cell from the second on begins. */
  readonly bands: Int32Array;
  readonly thresholds: Float64Array;
  readonly effects: readonly Float64Array[];
  readonly noise: number;
}

/** Noisy counts without those that noise alone could explain. Some count always remains. */
function clearCounts(values: Float64Array, deviation: number): Float64Array {
  const kept = values.map((count) => (count > 2 * deviation ? count : 0));
  return sum(kept.subarray(1)) > 0 ? kept : kept.fill(1, 1);
}

/** The noisy mean of `percentile − ½` in each cell of each term, shrunk toward 0 where few are in it. */
function noisyMeans(
  name: string,
  terms: readonly Levelled[],
  percentile: Float64Array,
  budget: NoiseBudget,
): Float64Array[] {
  const known = percentile.map((value) => Number(!Number.isNaN(value)));
  const steps = percentile.map((value) => Math.round(2 * STEPS * (value - 0.5)) || 0);
  const measure = (
    step: string,
    weights: Float64Array,
    share: number,
    most: number,
  ): ReturnType<NoiseBudget["measure"]> =>
    budget.measure(
      step,
      terms.flatMap(({ codes, width }) => [...tally(codes, width, weights)]),
      share,
      { l1: most * terms.length, l2: most * Math.sqrt(terms.length) },
    );
  const counts = measure(`people with ${name}, by group`, known, 0.25, 1);
  const sums = measure(`mean ${name}, by group`, steps, 0.75, STEPS);
  const means = sums.values.map((total, at) => {
    const count = Math.max(counts.values[at], 0);
    return (total * count) / (count ** 2 + (3 * counts.deviation) ** 2 + 1) / (2 * STEPS);
  });
  const ends = runningTotals(terms.map(({ width }) => width));
  return terms.map(({ width }, t) => means.subarray(ends[t] - width, ends[t]));
}

function sumEffects(
  effects: readonly Float64Array[],
  terms: readonly Levelled[],
  count: number,
): Float64Array {
  const total = new Float64Array(count);
  effects.forEach((each, t) => addVectors(terms[t], each, 1, total));
  return total;
}

/** Effects under which generated people have the `targets` as their mean percentiles. */
function matchMeans(
  targets: readonly Float64Array[],
  terms: readonly Levelled[],
  count: number,
  upTo: Float64Array,
  random: Random,
): Pick<AdditiveColumn, "effects" | "noise" | "thresholds"> {
  const effects = terms.map(({ width }) => new Float64Array(width));
  const luck = normals(count, random);
  const centered = upTo.map((share, cell) => (share + (upTo[cell - 1] ?? 0) - 1) / 2);
  // How fast the mean percentile rises with the sum, were that standard normal.
  const slope =
    upTo.reduce(
      (total, share, cell) =>
        share > 0 && share < 1
          ? total +
            (centered[cell + 1] - centered[cell]) * Math.exp(-(normalQuantile(share) ** 2) / 2)
          : total,
      0,
    ) / Math.sqrt(2 * Math.PI);
  for (let sweep = 0; ; sweep++) {
    const total = sumEffects(effects, terms, count);
    const noise = Math.sqrt(
      Math.max(1 - sumOfSquares(total, mean(total)) / count, LEAST_NOISE ** 2),
    );
    const sums = total.map((value, i) => value + noise * luck[i]);
    const thresholds = Float64Array.from(
      quantiles(sums, [...upTo.subarray(0, -1)]),
      (value, cell) => (upTo[cell] <= 0 ? -1e9 : upTo[cell] >= 1 ? 1e9 : value),
    );
    if (sweep === SWEEPS || !(slope > 0)) return { effects, noise, thresholds };
    const got = sums.map((value) => centered[countBelow(thresholds, value)]);
    terms.forEach((term, t) => {
      const [people, totals] = [tally(term.codes, term.width), tally(term.codes, term.width, got)];
      // Ranks cannot all move one way, so only the differences between cells are matched.
      const gaps = people.map((size, cell) => targets[t][cell] * size - totals[cell]);
      const drift = sum(gaps) / (sum(people) || 1);
      const moves = gaps.map(
        (gap, cell) => (0.8 * (gap - drift * people[cell])) / (people[cell] + 20),
      );
      addVectors(term, moves, 1, got);
      addScaled(effects[t], moves, 1 / Math.max(slope, 0.05));
    });
  }
}

/**
 * Spends `budget` on a column of `table`, which has one row for a person at most; `absent` rows count nowhere. `real` are its
 * rows' terms, and `generated` those of `count` generated people. It also returns the rows' bands.
 */
export function fitAdditive(
  source: {
    readonly table: Table;
    readonly name: string;
    readonly domain: Levels | Bounds;
    readonly absent?: (row: number) => boolean;
  },
  terms: {
    readonly real: readonly Levelled[];
    readonly generated: readonly Levelled[];
    readonly count: number;
  },
  budget: NoiseBudget,
  random: Random,
): { column: AdditiveColumn; bands: Levelled } {
  const { table, name, domain } = source;
  const { field, cells: all } = domainCells(table, name, domain, () => budget.part(0.04), 1);
  const cells = all.map((cell, row) => (source.absent?.(row) ? -1 : cell));
  const { values, deviation } = budget.measure(
    `histogram of ${name}`,
    tally(cells, field.lows.length),
    0.2,
  );
  checkColumn(budget, name, domain, { values, deviation });
  const counts = clearCounts(values, deviation);
  const totals = runningTotals(counts.subarray(1));
  const upTo = totals.map((total) => total / totals[totals.length - 1]);
  const middles = Float64Array.of(
    NaN,
    ...upTo.map((share, cell) => (share + (upTo[cell - 1] ?? 0)) / 2),
  );
  const targets = noisyMeans(
    name,
    terms.real,
    new Float64Array(cells).map((cell) => middles[cell] ?? NaN),
    budget.part(budget.left),
  );
  const bands = Int32Array.from(middles, (middle, cell) =>
    cell === MISSING ? -1 : Math.min(Math.floor(BANDS * middle), BANDS - 1),
  );
  const { labels, lows, highs, decimals } = field;
  const column = {
    name,
    labels: field.format === "text" ? labels : undefined,
    dates: calendarFor(field.format)?.format,
    lows: lows.with(MISSING, 0),
    highs: highs.with(MISSING, 0),
    decimals,
    blank: domain.missing ? counts[MISSING] / sum(counts) : 0,
    bands,
    ...matchMeans(targets, terms.generated, terms.count, upTo, random),
  };
  return { column, bands: { width: BANDS, codes: cells.map((cell) => bands[cell] ?? -1) } };
}

/** The band of each confidential value of a fitted column, and −1 for a blank. */
export function bandsIn(
  { name, lows, bands }: AdditiveColumn,
  table: Table,
  domain: Levels | Bounds,
): Int32Array {
  if ("levels" in domain)
    return levelsAlone(table, name, domain.levels).map((code) => bands[code + 1]);
  const starts = lows.subarray(1);
  return Int32Array.from(clampedNumbers(table, name, domain), (value) =>
    Number.isNaN(value) ? -1 : bands[1 + binOf(starts, value)],
  );
}

/** The column for rows with these terms and this standard normal luck, and their bands. */
export function drawAdditive(
  model: AdditiveColumn,
  terms: readonly Levelled[],
  luck: Float64Array,
  random: Random,
): { column: Column; bands: Levelled } {
  const { effects, noise, thresholds, blank, lows, highs, decimals, labels } = model;
  const total = sumEffects(effects, terms, luck.length);
  const cells = new Int32Array(luck.length).map((_, row) =>
    blank > 0 && random.uniform() < blank
      ? MISSING
      : 1 + countBelow(thresholds, total[row] + noise * luck[row]),
  );
  const values = new Float64Array(cells).map((cell) =>
    cell === MISSING ? NaN : drawBetween(lows[cell], highs[cell], decimals, random),
  );
  const column = fieldColumn(
    { format: labels ? "text" : (model.dates ?? "number"), labels: labels ?? [] },
    values,
  );
  return { column, bands: { width: BANDS, codes: cells.map((cell) => model.bands[cell]) } };
}

export function additiveSchema(): v.GenericSchema<AdditiveColumn> {
  const column = v.object({
    name: v.string(),
    labels: v.optional(v.array(v.string())),
    dates: v.optional(v.custom(isDateFormat)),
    lows: finiteArray(),
    highs: finiteArray(),
    decimals: wholeNumber(-300, 300),
    blank: finiteNumber(0, 1),
    bands: v.instance(Int32Array),
    thresholds: finiteArray(),
    effects: v.array(finiteArray()),
    noise: finiteNumber(0),
  });
  const isWhole = ({ labels, lows, highs, bands, thresholds }: AdditiveColumn): boolean =>
    [
      highs.length,
      bands.length,
      thresholds.length + 2,
      (labels?.length ?? lows.length - 1) + 1,
    ].every((length) => length === lows.length) &&
    bands.every((band) => band < BANDS) &&
    (!labels ||
      lows.every((low, cell) => cell === MISSING || (low === cell - 1 && highs[cell] === low)));
  return v.pipe(column as v.GenericSchema<AdditiveColumn>, v.check(isWhole, "its cells disagree."));
}
