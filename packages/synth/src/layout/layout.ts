// Every method learns from cells and generates cells. The layout says what the cells mean, so types,
// ranges, missing values and exact dependencies are handled once for all methods.
import * as v from "valibot";
import { Calendar, type DateFormat, isDateFormat } from "./dates";

/** The cell of a missing value, in every field. */
export const MISSING = 0;

/** A column cut into cells: cell `c` is the numbers from `lows[c]` to `highs[c]`, often just one. */
export interface Field {
  readonly name: string;
  /** Text is numbered by `labels`, and a date in its smallest unit. */
  readonly format: "number" | "text" | DateFormat;
  /** Whether neighboring cells are alike. Those of categories are not. */
  readonly ordered: boolean;
  readonly labels: readonly string[];
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  /** A number drawn from a range has this many decimal places; −2 means whole hundreds. */
  readonly decimals: number;
}

/** The calendar of a field of dates. */
export function calendarFor(format: Field["format"]): Calendar | undefined {
  return format === "number" || format === "text" ? undefined : new Calendar(format);
}

/** A field whose cell follows from another's. */
export interface Lookup {
  readonly field: number;
  readonly parent: number;
  readonly cells: Int32Array;
}

/** A field that is a weighted sum of others, rounded to its decimal places. */
export interface LinearRule {
  readonly field: number;
  readonly inputs: readonly number[];
  readonly weights: readonly number[];
  readonly intercept: number;
}

/** A column of new ids, which count up from `first`: text after a prefix, or numbers without one. */
export interface IdColumn {
  readonly name: string;
  readonly prefix: string | null;
  readonly first: number;
}

/** Two fields, of which the first is less than the second, or equal unless `strict`. */
export interface Ordering {
  readonly less: number;
  readonly more: number;
  readonly strict: boolean;
}

/** How a table's columns map to cells and back. Rules refer to fields by position. */
export interface Layout {
  readonly columnNames: readonly string[];
  readonly fields: readonly Field[];
  readonly ids: readonly IdColumn[];
  readonly lookups: readonly Lookup[];
  readonly linearRules: readonly LinearRule[];
  readonly orderings: readonly Ordering[];
}

/** The positions of the fields that no rule fixes, which are those that a method models. */
export function freeFields({ fields, lookups, linearRules }: Layout): number[] {
  const fixed = new Set([...lookups, ...linearRules].map((rule) => rule.field));
  return [...fields.keys()].filter((field) => !fixed.has(field));
}

/** A field with a cell for each level. */
export function levelField(name: string, levels: readonly string[] | readonly number[]): Field {
  const text = typeof levels[0] !== "number";
  const lows = Float64Array.from([NaN, ...(text ? levels.keys() : (levels as number[]))]);
  const labels = text ? (levels as string[]) : [];
  return {
    name,
    format: text ? "text" : "number",
    ordered: false,
    labels,
    lows,
    highs: lows,
    decimals: 0,
  };
}

/** A number counted in steps of its last decimal place, without the error of binary fractions. */
export function toSteps(value: number, decimals: number): number {
  const steps = decimals < 0 ? value / 10 ** -decimals : value * 10 ** decimals;
  const whole = Math.round(steps);
  return Math.abs(steps - whole) <= 1e-15 * Math.abs(whole) ? whole : steps;
}

/** The inverse of {@link toSteps}; never −0. */
export function fromSteps(steps: number, decimals: number): number {
  return (decimals < 0 ? steps * 10 ** -decimals : steps / 10 ** decimals) + 0;
}

/** The least and the greatest whole step from `low` to `high`. */
export function stepRange(low: number, high: number, decimals: number): [number, number] {
  return [Math.ceil(toSteps(low, decimals)), Math.floor(toSteps(high, decimals))];
}

function isSoundField({ format, labels, lows, highs }: Field): boolean {
  const limit =
    format === "text" ? labels.length - 1 : (calendarFor(format)?.limit ?? Number.MAX_VALUE);
  const isCell = (low: number, cell: number): boolean =>
    cell === MISSING
      ? Number.isNaN(low)
      : low >= -limit &&
        low <= highs[cell] &&
        highs[cell] <= limit &&
        (format !== "text" || (low === cell - 1 && highs[cell] === low));
  return (
    lows.length > 0 &&
    lows.length === highs.length &&
    (format !== "text" || labels.length === lows.length - 1) &&
    lows.every(isCell)
  );
}

function isSound(layout: Layout): boolean {
  const { columnNames, fields, ids, lookups, linearRules, orderings } = layout;
  const names = new Set([...fields, ...ids].map((column) => column.name));
  const known = new Set(freeFields(layout));
  const size = (field: number): number => fields[field]?.lows.length ?? NaN;
  return (
    names.size === fields.length + ids.length &&
    names.size === columnNames.length &&
    columnNames.every((name) => names.delete(name)) &&
    known.size > 0 &&
    fields.every(isSoundField) &&
    lookups.every(
      ({ field, parent, cells }) =>
        known.has(parent) &&
        cells.length === size(parent) &&
        cells.every((cell) => cell >= 0 && cell < size(field)) &&
        known.add(field),
    ) &&
    linearRules.every(
      ({ field, inputs, weights }) =>
        fields[field]?.format === "number" &&
        inputs.length === weights.length &&
        inputs.every((input) => known.has(input)) &&
        known.add(field),
    ) &&
    orderings.every(({ less, more }) => known.has(less) && known.has(more))
  );
}

/** The schema of a saved layout. */
export function layoutSchema(): v.GenericSchema<Layout> {
  const whole = v.pipe(v.number(), v.safeInteger());
  const finite = v.pipe(v.number(), v.finite());
  const shape: v.GenericSchema<Layout> = v.object({
    columnNames: v.array(v.string()),
    fields: v.array(
      v.object({
        name: v.string(),
        format: v.union([v.picklist(["number", "text"]), v.custom<DateFormat>(isDateFormat)]),
        ordered: v.boolean(),
        labels: v.array(v.string()),
        lows: v.instance(Float64Array),
        highs: v.instance(Float64Array),
        decimals: v.pipe(whole, v.minValue(-300), v.maxValue(300)),
      }),
    ),
    ids: v.array(v.object({ name: v.string(), prefix: v.nullable(v.string()), first: whole })),
    lookups: v.array(v.object({ field: whole, parent: whole, cells: v.instance(Int32Array) })),
    linearRules: v.array(
      v.object({
        field: whole,
        inputs: v.array(whole),
        weights: v.array(finite),
        intercept: finite,
      }),
    ),
    orderings: v.array(v.object({ less: whole, more: whole, strict: v.boolean() })),
  });
  return v.pipe(shape, v.check(isSound, "the columns and their rules do not fit together."));
}
