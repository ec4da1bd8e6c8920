import { type Table, toTable, type Value } from "@adm/core";

/** One row of an analyst's table. */
export type TableRow = Readonly<Record<string, Value>>;

/** A table that has these columns even with no rows. */
export function tableOfRows(columns: readonly string[], rows: readonly TableRow[]): Table {
  return toTable(Object.fromEntries(columns.map((name) => [name, rows.map((row) => row[name])])));
}
