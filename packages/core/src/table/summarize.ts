import * as v from "valibot";
import { checked, oneOrMany, optionsSchema } from "../errors/checked";
import { faultError } from "../errors/faults";
import { mean, quantiles, standardDeviation, sum } from "../numeric";
import { type Column, takeColumn, type TextColumn } from "./column";
import { type ColumnName, type Data, type RowOf, toTable } from "./data";
import { crossLevels, groupRows, levelsOf, numbersOf } from "./roles";
import type { Flat, Only } from "./row-types";
import { columnOf, faultAt, Table } from "./table";

/** A statistic of one group's numbers: a built-in one by name, or any function of them. */
export type Statistic =
  "count" | "sum" | "mean" | "sd" | "min" | "median" | "max" | ((values: Float64Array) => number);

/** Options of {@link summarize}. */
export interface SummarizeOptions<
  Name extends string = string,
  By extends Name = Name,
  Added extends string = string,
> {
  /** The columns whose combinations are the groups. Rows where one is missing form groups of their own. */
  readonly by?: By | readonly By[];
  /** The new columns, each as a statistic and the column that it reads. */
  readonly columns?: Readonly<Record<Added, readonly [Statistic, Name]>>;
  /** Whether a missing number is an error (the default) or is skipped. `"count"` counts those present. */
  readonly missing?: "error" | "skip";
}

/** A row of a summary. A statistic is missing where a group has too few values for it. */
export type SummaryRow<Row, By extends string, Added extends string> = Flat<
  Only<Row, By> & { rows: number } & Record<Added, number | null>
>;

const STATISTICS = {
  count: (values: Float64Array): number => values.length,
  sum: (values: Float64Array): number => sum(values),
  mean: (values: Float64Array): number => mean(values),
  sd: (values: Float64Array): number => (values.length > 1 ? standardDeviation(values) : NaN),
  min: (values: Float64Array): number => values.reduce((a, b) => Math.min(a, b), values[0] ?? NaN),
  median: (values: Float64Array): number => (values.length > 0 ? quantiles(values, [0.5])[0] : NaN),
  max: (values: Float64Array): number => values.reduce((a, b) => Math.max(a, b), values[0] ?? NaN),
};

function missingLast({ codes, labels }: TextColumn): TextColumn {
  return {
    kind: "text",
    codes: codes.map((code) => (code < 0 ? labels.length : code)),
    labels: [...labels, ""],
  };
}

/**
 * One row for each group, in sorted order, with its number of `rows` and the statistics asked for.
 *
 * @example
 * summarize(applicants, { by: "gender", columns: { meanGpa: ["mean", "gpa"] } });
 */
export function summarize<
  D extends Data,
  By extends ColumnName<D> = never,
  Added extends string = never,
>(
  data: D,
  options?: SummarizeOptions<ColumnName<D>, By, Added>,
): Table<SummaryRow<RowOf<D>, By, Added>>;
export function summarize(data: Data, options: SummarizeOptions = {}): Table {
  const statistic = v.union([
    v.picklist(Object.keys(STATISTICS) as (keyof typeof STATISTICS)[]),
    v.function(),
  ]);
  const schema = optionsSchema({
    by: v.optional(oneOrMany(v.string()), []),
    columns: v.optional(v.record(v.string(), v.tuple([statistic, v.string()])), {}),
    missing: v.optional(v.picklist(["error", "skip"]), "error"),
  });
  const { by, columns, missing } = checked(schema, options, "summarize");
  const table = toTable(data, { only: [...by, ...Object.values(columns).map(([, name]) => name)] });
  const { codes, firstRows } = crossLevels(
    by.map((name) => missingLast(levelsOf(table, name))),
    table.rowCount,
  );
  const { start, rows } = groupRows(codes, firstRows.length);
  const perGroup = (compute: (group: number) => number): Column => ({
    kind: "number",
    values: new Float64Array(firstRows.length).map((_, group) => compute(group)),
  });

  const summaries = Object.entries(columns).map(([label, [how, name]]): [string, Column] => {
    const values = numbersOf(table, name);
    const blank = values.findIndex(Number.isNaN);
    if (blank >= 0 && missing === "error" && how !== "count") {
      throw faultError("invalid-data", [
        faultAt(
          table,
          name,
          blank,
          'the value is missing. Set `missing: "skip"` to leave such values out.',
        ),
      ]);
    }
    const grouped = takeColumn({ kind: "number", values }, rows) as { values: Float64Array };
    const compute = typeof how === "string" ? STATISTICS[how] : how;
    return [
      label,
      perGroup((group) => {
        const own = grouped.values.subarray(start[group], start[group + 1]);
        return Number(compute(blank < 0 ? own : own.filter((value) => !Number.isNaN(value))));
      }),
    ];
  });
  const keys = by.map((name): [string, Column] => [
    name,
    takeColumn(columnOf(table, name), firstRows),
  ]);
  return new Table([
    ...keys,
    ["rows", perGroup((group) => start[group + 1] - start[group])],
    ...summaries,
  ]);
}
