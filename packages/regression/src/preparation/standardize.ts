import { type ColumnName, type Data, derive, type Table, toTable } from "@adm/core";
import { checked, Faults, oneOrMany, optionsSchema, quote } from "@adm/core/authoring";
import { mean, standardDeviation } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "./measurements";
import { splitValues, strataOf } from "./strata";

/** Options of {@link standardize}. */
export interface StandardizeOptions<Name extends string = string> {
  /** The columns, such as the year, within whose groups to standardize; all rows by default. */
  readonly within?: Name | readonly Name[];
  /** Keeps the columns and adds the results under their names with this ending. */
  readonly suffix?: string;
}

/**
 * Rescales columns to mean 0 and standard deviation 1, which takes out grade inflation when done
 * within each year. A missing value, or a row whose group is blank, gives a missing value.
 *
 * @example
 * standardize(students, ["gpa", "exam"], { within: "year" });
 */
export function standardize<D extends Data, Name extends ColumnName<D>, Suffix extends string = "">(
  data: D,
  columns: Name | readonly Name[],
  options?: StandardizeOptions<ColumnName<D>> & { readonly suffix?: Suffix },
): string extends `${Name}${Suffix}`
  ? Table
  : ReturnType<typeof derive<D, Record<`${Name}${Suffix}`, Float64Array>>>;
export function standardize(
  data: Data,
  columns: string | readonly string[],
  options: StandardizeOptions = {},
): Table {
  const schema = optionsSchema({
    within: v.optional(oneOrMany(v.string()), []),
    suffix: v.optional(v.string(), ""),
  });
  const { within, suffix } = checked(schema, options, "standardize");
  const names = checked(oneOrMany(v.string()), columns, "standardize, the columns");
  const table = toTable(data);
  const strata = strataOf(table, within);
  const faults = new Faults();
  const scaled = names.map((column): [string, Float64Array] => {
    const values = measurementsOf(table, column);
    const parts = splitValues(values, strata);
    parts.forEach((part, k) => {
      if (part.length === 0 || part.some((value) => value !== part[0])) return;
      const where =
        within.length > 0 ? ` for ${within.join(" × ")} ${quote(strata.labels[k])}` : "";
      const message = `every value${where} is ${part[0]}, so it cannot be standardized.`;
      faults.add({ file: table.source.name, column, message });
    });
    const centers = parts.map((part) => mean(part));
    const spreads = parts.map(standardDeviation);
    const scores = values.map((value, row) => {
      const k = strata.codes[row];
      return k < 0 ? NaN : (value - centers[k]) / spreads[k];
    });
    return [column + suffix, scores];
  });
  faults.throwIfAny();
  return derive(table, Object.fromEntries(scaled));
}
