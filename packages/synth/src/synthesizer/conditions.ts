// Turns the `where` of a sample into what each cell is allowed to give.
import { AdmError, type Random, type SampleOptions } from "@adm/core";
import { optionsSchema, quote, suggest } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import * as v from "valibot";
import { isNumeric } from "../layout/dates";
import { drawBetween } from "../layout/decode";
import { calendarFor, type Field, freeFields, type Layout, stepRange } from "../layout/layout";
import { fieldIndex } from "../layout/stated-rules";
import { drawWeighted, type Evidence } from "../layout/generator";

type Where = NonNullable<SampleOptions["where"]>;
type Interval = readonly [low: number, high: number];

/** The schema of `where`. */
export function whereSchema(): v.GenericSchema<Where> {
  const value = v.union([v.string(), v.number()]);
  const range = optionsSchema({ min: v.optional(v.number()), max: v.optional(v.number()) });
  const condition = v.lazy((given) =>
    Array.isArray(given) ? v.array(value) : typeof given === "object" ? range : value,
  );
  return v.record(v.string(), condition);
}

function intervalsOf({ name, format, labels }: Field, wanted: Where[string]): Interval[] {
  const calendar = calendarFor(format);
  if (typeof wanted === "object" && !Array.isArray(wanted)) {
    const { min = -Infinity, max = Infinity } = wanted as { min?: number; max?: number };
    if (format === "number") return [[min, max]];
    if (calendar && isNumeric(format))
      return [[calendar.firstFrom(min), calendar.firstFrom(Math.floor(max) + 1) - 1]];
    throw new AdmError(
      "invalid-option",
      `"where": column ${quote(name)} holds text, so it takes values, not a range.`,
    );
  }
  return [...new Set([wanted as string | number].flat())].map((item) => {
    const text = String(item);
    const value =
      calendar?.read(text) ??
      (format === "text" ? labels.indexOf(text) : Number(text.trim() || NaN));
    return [value, value];
  });
}

/** The part of a field that meets a condition. */
export class Condition {
  /** The share of each cell that meets it. */
  readonly shares: Float64Array;
  private readonly intervals: readonly Interval[];
  private readonly parts: { intervals: Interval[]; shares: number[] }[];

  constructor(
    private readonly field: Field,
    wanted: Where[string],
  ) {
    const { lows, highs, decimals } = field;
    const size = ([low, high]: Interval): number => {
      const [first, last] = stepRange(low, high, decimals);
      return low <= high ? last - first + 1 : 0;
    };
    this.intervals = intervalsOf(field, wanted);
    this.parts = Array.from(lows, (low, cell) => {
      const high = highs[cell];
      const intervals = this.intervals
        .filter(([from, to]) => from <= high && to >= low && from <= to)
        .map(([from, to]): Interval => [Math.max(from, low), Math.min(to, high)]);
      const shares = intervals.map((part) =>
        low === high ? 1 : size(part) / Math.max(1, size([low, high])),
      );
      return { intervals, shares };
    });
    this.shares = Float64Array.from(this.parts, ({ shares }) => sum(shares));
    if (this.shares.some((share) => share > 0)) return;
    const hint = typeof wanted === "string" ? suggest(wanted, field.labels) : "";
    const message = `"where": no generated row can have ${JSON.stringify(wanted)} in column ${quote(field.name)}. ${hint}`;
    throw new AdmError("invalid-option", message.trim());
  }

  /** Whether a value meets the condition. */
  allows(value: number): boolean {
    return this.intervals.some(([low, high]) => value >= low && value <= high);
  }

  /** A value that meets the condition from each cell, or NaN from a cell that has none. */
  drawValues(cells: Int32Array, random: Random): Float64Array {
    return Float64Array.from(cells).map((cell) => {
      const { intervals, shares } = this.parts[cell];
      if (!(this.shares[cell] > 0)) return NaN;
      const [low, high] =
        intervals[drawWeighted(shares, 0, shares.length, this.shares[cell], random)];
      return drawBetween(low, high, this.field.decimals, random);
    });
  }
}

/** The condition on each field that has one. */
export function conditionsOf({ fields }: Layout, where: Where): Map<number, Condition> {
  return new Map(
    Object.entries(where).map(([name, wanted]) => {
      const field = fieldIndex(fields, name, "where");
      return [field, new Condition(fields[field], wanted)];
    }),
  );
}

/** What conditions say about the free fields. One on a looked-up field passes to its parent. */
export function evidenceOf(layout: Layout, conditions: ReadonlyMap<number, Condition>): Evidence {
  const shares = layout.fields.map((_, field) => conditions.get(field)?.shares);
  for (const { field, parent, cells } of layout.lookups.toReversed()) {
    const [own, above] = [shares[field], shares[parent]];
    if (own)
      shares[parent] = Float64Array.from(cells, (cell, at) => own[cell] * (above?.[at] ?? 1));
  }
  return freeFields(layout).map((field) => shares[field]);
}
