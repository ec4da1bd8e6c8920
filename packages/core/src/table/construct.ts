import { sequence } from "../numeric/sequence";
import type { Column, NumberColumn, NumericArray, TextColumn } from "./column";
import { toTable } from "./data";
import { Dictionary } from "./dictionary";
import type { AnyRow } from "./row-types";
import { Table } from "./table";

/** A column of numbers, where NaN is missing. A typed array is not copied. */
export function numberColumn(values: NumericArray | readonly number[]): NumberColumn {
  return {
    kind: "number",
    values: ArrayBuffer.isView(values) ? values : Float64Array.from(values),
  };
}

/** A column of the labels at these positions, where −1 is missing. */
export function labelColumn(codes: ArrayLike<number>, labels: readonly string[]): TextColumn {
  return {
    kind: "text",
    codes: codes instanceof Int32Array ? codes : Int32Array.from(codes),
    labels,
  };
}

/** A column with a row for each of some distinct ids. */
export function idColumn(ids: readonly string[]): TextColumn {
  return labelColumn(sequence(ids.length), ids);
}

/** A column of text, where null is missing. */
export function textColumn(texts: readonly (string | null)[]): TextColumn {
  const dictionary = new Dictionary();
  const codes = Int32Array.from(texts, (text) => (text === null ? -1 : dictionary.code(text)));
  return labelColumn(codes, dictionary.labels);
}

/** The stored column that each of a row's cells needs. */
export type ColumnsOf<Row> = {
  readonly [Name in keyof Row]: [Row[Name]] extends [number | null | undefined]
    ? NumberColumn
    : [Row[Name]] extends [string | null | undefined]
      ? TextColumn
      : Column | undefined;
};

/**
 * A table of the given columns, without those that are undefined. The compiler checks them against
 * the row type, which it takes from where the table goes.
 */
export function tableOf<Row extends AnyRow = AnyRow>(columns: NoInfer<ColumnsOf<Row>>): Table<Row> {
  const given = Object.entries(columns as Record<string, Column | undefined>);
  return new Table(given.filter((entry): entry is [string, Column] => entry[1] !== undefined));
}

/** A table of rows that has the named columns, in that order, even where there are no rows. */
export function tableOfRows<Row extends AnyRow>(
  names: readonly (keyof NoInfer<Row> & string)[],
  rows: readonly Row[],
): Table<Row> {
  const columns = Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
  return new Table(toTable(columns).columns);
}

/** The same table with one column added or replaced. */
export function withColumn(
  table: Pick<Table, "columns" | "source">,
  name: string,
  column: Column,
): Table {
  return new Table(new Map(table.columns).set(name, column), table.source);
}
