import * as v from "valibot";
import { optionsSchema, wholeNumber } from "../errors/checked";
import { sum } from "../numeric/moments";
import type { TextColumn } from "../table/column";
import { groupRows } from "../table/roles";
import { selectLevels } from "./categories";
import { FEWEST_PEOPLE } from "./rare-levels";

/** The level that stands for all the pooled ones, and for any that training did not see. */
export const POOLED = "(other)";

/** Which levels of a factor or fixed effect keep an effect of their own. */
export interface PoolRule<Name extends string = string> {
  /** The fewest rows that a level needs. From 5 up, a pool of under 5 rows also takes in the smallest other level. */
  readonly minimum?: number;
  /** A column, such as the year, in each of whose levels the minimum must be met. */
  readonly per?: Name;
  /** Only these levels qualify. */
  readonly keep?: readonly (string | number)[];
}

/** A rule for each factor or fixed effect whose rare levels are pooled, by its name in the formula. */
export type Pooling<Name extends string = string> = {
  readonly [Key in Name | `${string}^${string}`]?: PoolRule<Name>;
};

/** The schema of a `pool` option. */
export function poolOption(): v.OptionalSchema<v.GenericSchema<Pooling>, undefined> {
  const rule = optionsSchema({
    minimum: v.optional(wholeNumber(1)),
    per: v.optional(v.string()),
    keep: v.optional(v.array(v.union([v.string(), v.number()]))),
  });
  return v.optional(v.record(v.string(), rule));
}

/** For each level, in how many of the periods it has `minimum` rows in use; and how many there are. */
function periodsMet(
  column: TextColumn,
  period: TextColumn | undefined,
  omitted: Uint16Array,
  minimum: number,
): { met: Int32Array; periods: number } {
  const codes = column.codes.map((_, row) => (omitted[row] ? -1 : (period?.codes[row] ?? 0)));
  const { start, rows } = groupRows(codes, period?.labels.length ?? 1);
  const counts = new Int32Array(column.labels.length);
  const met = new Int32Array(column.labels.length);
  let periods = 0;
  for (let at = 0; at + 1 < start.length; at++) {
    const within = rows.subarray(start[at], start[at + 1]);
    if (within.length > 0) periods++;
    for (const row of within) if (++counts[column.codes[row]] === minimum) met[column.codes[row]]++;
    for (const row of within) counts[column.codes[row]] = 0;
  }
  return { met, periods };
}

/** A pool of under 5 rows would hide nobody, so the smallest level of its own then joins it. */
function fillPool({ codes, labels }: TextColumn, own: number[], omitted: Uint16Array): number[] {
  const counts = new Int32Array(labels.length);
  for (let row = 0; row < codes.length; row++) if (!omitted[row]) counts[codes[row]]++;
  const pooled = own.reduce((left, code) => left - counts[code], sum(counts));
  if (pooled === 0 || pooled >= FEWEST_PEOPLE || own.length === 0) return own;
  const smallest = own.reduce((a, b) => (counts[b] < counts[a] ? b : a));
  return own.filter((code) => code !== smallest);
}

/** Merges the levels that fail the rule into one, which comes first and so is the baseline. */
export function poolLevels(
  column: TextColumn,
  { minimum = 1, keep }: PoolRule,
  period: TextColumn | undefined,
  omitted: Uint16Array,
): TextColumn {
  const { met, periods } = periodsMet(column, period, omitted, minimum);
  const allowed = keep && new Set(keep.map(String));
  const labels = [...column.labels, POOLED];
  const own = [...met.keys()].filter(
    (code) =>
      met[code] === periods && labels[code] !== POOLED && allowed?.has(labels[code]) !== false,
  );
  const kept = minimum < FEWEST_PEOPLE ? own : fillPool(column, own, omitted);
  return selectLevels({ ...column, labels }, [met.length, ...kept], 0);
}
