import { type Column, type NumericArray, takeColumn } from "./column";
import { columnFrom, type ColumnName, type Data, type RowOf, toTable, type Value } from "./data";
import { faultError } from "../errors/faults";
import type { AnyRow, CellIn, CellOf, Flat, Only, Without } from "./row-types";
import { columnOf, rowReader, Table } from "./table";

/** A row as the callbacks of `filter` and `derive` see it; null is missing. */
export type Row<D> = Readonly<RowOf<D>>;

/** Keeps the named columns, in that order. */
export function select<D extends Data, Name extends ColumnName<D>>(
  data: D,
  names: readonly Name[],
): Table<Flat<Only<RowOf<D>, Name>>>;
export function select(data: Data, names: readonly string[]): Table {
  const table = toTable(data, { only: names });
  return new Table(
    names.map((name) => [name, columnOf(table, name)]),
    table.source,
  );
}

/**
 * Renames columns, each given as `new: "old"`.
 *
 * @example
 * rename(table, { applicant: "Student no." });
 */
export function rename<D extends Data, const Names extends Readonly<Record<string, ColumnName<D>>>>(
  data: D,
  names: Names,
): Table<
  Flat<
    Without<RowOf<D>, Names[keyof Names]> & {
      -readonly [Name in keyof Names]: CellIn<RowOf<D>, Names[Name]>;
    }
  >
>;
export function rename(data: Data, names: Readonly<Record<string, string>>): Table {
  const table = toTable(data);
  const renamed = new Map<string, string>();
  const headers = new Map(table.source.headers);
  for (const [name, old] of Object.entries(names)) {
    columnOf(table, old);
    renamed.set(old, name);
    // Errors about a file go on using the file's own names.
    if (table.source.rowStarts) headers.set(name, table.source.headers?.get(old) ?? old);
  }
  const columns = [...table.columns].map(([name, column]): [string, Column] => [
    renamed.get(name) ?? name,
    column,
  ]);
  return new Table(columns, { ...table.source, headers });
}

/** The rows at the given positions, counted from 0, in that order and with repeats. */
export function take<D extends Data>(data: D, rows: ArrayLike<number>): Table<RowOf<D>>;
export function take(data: Data, rows: ArrayLike<number>): Table {
  const table = toTable(data);
  for (let i = 0; i < rows.length; i++) {
    if (Number.isInteger(rows[i]) && rows[i] >= 0 && rows[i] < table.rowCount) continue;
    const message = `take: position ${rows[i]} is outside the ${table.rowCount} rows.`;
    throw faultError("invalid-option", [{ file: table.source.name, message }]);
  }
  return new Table([...table.columns].map(([name, column]) => [name, takeColumn(column, rows)]));
}

/**
 * Keeps the rows for which `keep` is true.
 *
 * @example
 * filter(applicants, (row) => row.region === "north");
 */
export function filter<D extends Data>(
  data: D,
  keep: (row: Row<D>, index: number) => unknown,
): Table<RowOf<D>>;
export function filter(data: Data, keep: (row: AnyRow, index: number) => unknown): Table {
  const table = toTable(data);
  const read = rowReader(table);
  const rows: number[] = [];
  for (let row = 0; row < table.rowCount; row++) if (keep(read(null, row), row)) rows.push(row);
  return take(table, rows);
}

/** A new column: its values, or a function of each row. */
export type Derived<D> = NumericArray | readonly Value[] | ((row: Row<D>, index: number) => Value);

/** The cells of a column that `derive` adds. */
export type DerivedCell<Source> = Source extends (...args: never[]) => infer Result
  ? CellOf<Result>
  : Source extends ArrayLike<infer Item>
    ? CellOf<Item>
    : never;

/**
 * Adds columns, or replaces those of the same name. Each function sees the original columns.
 *
 * @example
 * derive(applicants, { adult: (row) => row.age >= 18, predicted: fit.predict(applicants) });
 */
export function derive<D extends Data, Added extends Readonly<Record<string, Derived<D>>>>(
  data: D,
  added: Added,
): Table<
  Flat<
    Without<RowOf<D>, keyof Added> & { -readonly [Name in keyof Added]: DerivedCell<Added[Name]> }
  >
>;
export function derive(data: Data, added: Readonly<Record<string, Derived<Table>>>): Table {
  const table = toTable(data);
  const read = rowReader(table);
  const columns = new Map<string, Column>(table.columns);
  for (const [name, source] of Object.entries(added)) {
    const column =
      typeof source === "function"
        ? columnFrom(
            Array.from({ length: table.rowCount }, (_, row) => source(read(null, row), row)),
            name,
          )
        : columnOf(toTable({ [name]: source }), name);
    columns.set(name, column);
  }
  return new Table(columns, table.source);
}
