// Cuts a column into cells from its public domain, for a private fit.
import type { Table } from "@adm/core";
import { levelsAlone } from "@adm/core/authoring";
import { clamp, tally } from "@adm/core/numeric";
import type { Bounds, Levels } from "../privacy/domain";
import { binOf } from "../privacy/histogram";
import type { NoiseBudget } from "../privacy/noise-budget";
import { clampedNumbers } from "../privacy/private-rows";
import { calendarOf } from "./dates";
import { type Field, fromSteps, levelField, MISSING, stepRange, toSteps } from "./layout";

/** A range with no more possible values than this has a cell for each. */
const MOST_SINGLE_VALUES = 128;
const EQUAL_PARTS = 64;
/** More decimal places than this count as a continuous number. */
const MOST_DECIMALS = 6;

/** The most decimal places at which every step within the bounds is an exact whole number. */
function finestDecimals({ min, max }: Bounds): number {
  return clamp(15 - Math.ceil(Math.log10(Math.max(-min, max))), 0, 300);
}

/** The decimal places that a clear number of rows need, from a noisy count of rows by places. */
function learnDecimals(
  name: string,
  values: Float64Array,
  bounds: Bounds,
  budget: NoiseBudget,
  maxRows: number,
): number {
  const places = Int32Array.from(values, (value) => {
    let decimals = 0;
    while (decimals <= MOST_DECIMALS && !Number.isInteger(toSteps(value, decimals))) decimals++;
    return Number.isNaN(value) ? -1 : decimals;
  });
  const noisy = budget.measure(`decimals of ${name}`, tally(places, MOST_DECIMALS + 2), 1, maxRows);
  const clear = Math.max(6 * noisy.deviation, Math.max(...noisy.values) / 100);
  const decimals = noisy.values.findLastIndex((count) => count > clear);
  if (decimals > MOST_DECIMALS) return finestDecimals(bounds) - 3;
  // With too few rows to tell, a wide range is taken for whole numbers.
  return decimals >= 0 ? decimals : bounds.max - bounds.min > 12 ? 0 : 2;
}

/** The first step of each cell. The ends and 0, where values heap up, get their own, and cells narrow above them. */
function cellStarts(first: number, last: number): number[] {
  const span = last - first;
  if (span < MOST_SINGLE_VALUES) return Array.from({ length: span + 1 }, (_, step) => first + step);
  const origin = first < 0 && last > 0 ? 0 : first;
  const starts = [first, first + 1, origin, origin + 1, last];
  for (let part = 4; part < EQUAL_PARTS; part++)
    starts.push(first + Math.round((span * part) / EQUAL_PARTS));
  for (let width = span / 4096; width < span / 20; width *= 1.25)
    starts.push(origin + Math.round(width), first + Math.round(width));
  return [...new Set(starts)].filter((start) => start <= last).sort((a, b) => a - b);
}

/** A field from a column's domain, and each row's cell. `budget` gives a part to pay for unstated decimals. */
export function domainCells(
  table: Table,
  name: string,
  domain: Levels | Bounds,
  budget: () => NoiseBudget,
  maxRows: number,
): { field: Field; cells: Int32Array } {
  if ("levels" in domain)
    return {
      field: levelField(name, domain.levels),
      cells: levelsAlone(table, name, domain.levels).map((code) => code + 1),
    };
  const numbers = clampedNumbers(table, name, domain);
  const calendar = calendarOf([String(domain.min), String(domain.max)], true);
  if (!calendar) return rangeCells(name, numbers, domain, budget, maxRows);
  // Bounds such as 19900101 and 20101231 are dates, and so is every value between them.
  const [min, max] = [domain.min, domain.max].map((bound) => calendar.read(String(bound)));
  const counts = numbers.map((value) => calendar.read(String(value)));
  const { field, cells } = rangeCells(name, counts, { min, max, decimals: 0 }, budget, maxRows);
  return { field: { ...field, format: calendar.format }, cells };
}

function rangeCells(
  name: string,
  values: Float64Array,
  domain: Bounds,
  budget: () => NoiseBudget,
  maxRows: number,
): { field: Field; cells: Int32Array } {
  let decimals = Math.min(
    finestDecimals(domain),
    domain.decimals ?? learnDecimals(name, values, domain, budget(), maxRows),
  );
  let [first, last] = stepRange(domain.min, domain.max, decimals);
  while (first > last) [first, last] = stepRange(domain.min, domain.max, ++decimals);
  const starts = cellStarts(first, last);
  const edges = (steps: number[]): Float64Array =>
    Float64Array.from([NaN, ...steps], (step) => fromSteps(step, decimals));
  const [lows, highs] = [
    edges(starts),
    edges([...starts.slice(1).map((start) => start - 1), last]),
  ];
  const cellOf = (value: number): number =>
    Number.isNaN(value) ? MISSING : 1 + binOf(starts, Math.round(toSteps(value, decimals)));
  return {
    field: { name, format: "number", ordered: true, labels: [], lows, highs, decimals },
    cells: Int32Array.from(values.map(cellOf)),
  };
}
