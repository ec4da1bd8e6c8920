import { checkTypes, type CsvOptions, statedType } from "../csv/options";
import type { Column } from "../table/column";
import { asText, numbersOf, relabel } from "../table/roles";
import { type FileLayout, Table } from "../table/table";

/** The table of a file whose columns have types, with `types` and `missing` applied as for CSV. */
export function typedTable(
  columns: readonly (readonly [string, Column])[],
  format: FileLayout["format"],
  options: CsvOptions,
): Table {
  const { name: file, missing = [] } = options;
  const source = { name: file, rowStarts: [[0, 1] as const], layout: { format, passedOver: [] } };
  checkTypes(
    options,
    columns.map(([name]) => name),
  );
  const withBlanks = (column: Column): Column => {
    if (column.kind === "text")
      return relabel(column, (label) => (missing.includes(label) ? null : label.trim() || null));
    if (missing.length === 0) return column;
    const values = Float64Array.from(column.values, (x) => (missing.includes(String(x)) ? NaN : x));
    return { kind: "number", values };
  };
  const table = new Table(
    columns.map(([name, column]) => [name, withBlanks(column)]),
    source,
  );
  const typed = [...table.columns].map(([name, column]): [string, Column] => {
    const type = statedType(options, name);
    if (type === "number") return [name, { kind: "number", values: numbersOf(table, name) }];
    return [name, type === "text" ? asText(column) : column];
  });
  return new Table(typed, source);
}
