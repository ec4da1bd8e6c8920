import type { Fault } from "../errors/adm-error";
import { faultError, quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { Printable } from "../printing/printable";
import {
  type Cell,
  cellAt,
  type Column,
  lengthOf,
  type NumericArray,
  textAt,
  type TextColumn,
} from "./column";
import { formatTable } from "./format-table";
import { foldCategory } from "./label-text";
import type { AnyRow, CellIn, NameIn, ValuesOf } from "./row-types";

const BRAND = /* @__PURE__ */ Symbol.for("adm.Table");

/** A row of a file that was no part of its table. */
export interface PassedRow {
  /** The row as a spreadsheet numbers it. */
  readonly row: number;
  /** Whether it stood above the header or below the data. */
  readonly kind: "title" | "footer";
  /** Its cells, joined by commas. */
  readonly text: string;
}

/** How a table stood in its file. */
export interface FileLayout {
  /** The kind of file. */
  readonly format: "csv" | "xlsx" | "parquet" | "arrow";
  /** The sheet of a workbook. */
  readonly sheet?: string;
  /** The encoding of a CSV file. */
  readonly encoding?: string;
  /** The separator of a CSV file. */
  readonly separator?: string;
  /** The decimal mark of a CSV file. */
  readonly decimal?: "." | ",";
  /** The row that names the columns, in a CSV file or a sheet. */
  readonly headerRow?: number;
  /** The titles and footers. */
  readonly passedOver: readonly PassedRow[];
}

/** Where a table's rows came from, so that an error can point at the file and the row. */
export interface Source {
  readonly name?: string;
  /** For a table that was read from a file, how it stood there. */
  readonly layout?: FileLayout;
  /** Pairs of a row's index and its row in the file; the rows after it follow one by one. */
  readonly rowStarts?: readonly (readonly [index: number, row: number])[];
  /** For a reshaped table, the index that each row had before. */
  readonly origins?: Int32Array;
  /** The file's own name for each renamed column; one for each row where columns were stacked. */
  readonly headers?: ReadonlyMap<string, string | TextColumn>;
}

/**
 * Named columns of equal length, which never change. Make one with `parseCsv` or `toTable`, and
 * reshape it with `select`, `filter`, `derive`, `join` and `summarize`.
 *
 * @typeParam Row - The name and type of each column, where the compiler knows them.
 */
export class Table<out Row extends AnyRow = AnyRow> extends Printable {
  readonly rowCount: number;
  readonly columnNames: readonly string[];
  /** The stored form of each column, for algorithms. */
  readonly columns: ReadonlyMap<string, Column>;
  readonly source: Source;

  constructor(columns: Iterable<readonly [string, Column]>, source: Source = {}) {
    super();
    const entries = [...columns];
    this.columns = new Map(entries);
    this.columnNames = entries.map(([name]) => name);
    this.rowCount = entries.length > 0 ? lengthOf(entries[0][1]) : 0;
    this.source = source;
    for (const [column, stored] of entries) {
      const refuse = (message: string): Error =>
        faultError("invalid-data", [{ file: source.name, column, message }]);
      if (this.columns.get(column) !== stored) throw refuse("two columns have this name.");
      if (lengthOf(stored) !== this.rowCount) {
        throw refuse(
          `it has ${lengthOf(stored)} rows, but ${quote(entries[0][0])} has ${this.rowCount}.`,
        );
      }
    }
    Object.defineProperty(this, BRAND, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): value is Table {
    return typeof value === "object" && value !== null && BRAND in value;
  }

  /** A column's values: a typed array of numbers (NaN is missing), or text (null is missing). */
  column<Own extends AnyRow, Name extends string>(
    this: Table<Own>,
    name: NameIn<Own, Name>,
  ): ValuesOf<CellIn<Own, Name>>;
  column(name: string): NumericArray | (string | null)[] {
    const column = columnOf(this, name);
    if (column.kind === "number") return column.values;
    return Array.from(column.codes, (code) => (code < 0 ? null : column.labels[code]));
  }

  /** One object for each row, with null for a missing cell. */
  toRows(): Row[] {
    return Array.from({ length: this.rowCount }, rowReader(this)) as Row[];
  }

  toJSON(): Row[] {
    return this.toRows();
  }

  override toString(): string {
    return formatTable(this);
  }
}

/** A function that builds the object for a row; its first argument is ignored, as `Array.from` passes it. */
export function rowReader(table: Table): (unused: unknown, row: number) => Record<string, Cell> {
  const names = table.columnNames;
  const columns = [...table.columns.values()];
  const blank = Object.fromEntries(names.map((name): [string, Cell] => [name, null]));
  return (_, row) => {
    const object = { ...blank };
    for (let j = 0; j < names.length; j++) object[names[j]] = cellAt(columns[j], row);
    return object;
  };
}

/** A column's stored form. An unknown name is an error that suggests the nearest. */
export function columnOf(table: Table, name: string): Column {
  const column = table.columns.get(name);
  if (column) return column;
  const message = `there is no such column. ${suggest(String(name), table.columnNames)}`;
  throw faultError("unknown-column", [{ file: table.source.name, column: name, message }]);
}

/** The number by which a user knows a row: its row in the file, or else its position from 1. */
export function rowNumber(table: Table, index: number): number {
  const { rowStarts = [[0, 1]], origins } = table.source;
  const original = origins?.[index] ?? index;
  let low = 0;
  for (let high = rowStarts.length - 1; low < high;) {
    const middle = (low + high + 1) >>> 1;
    if (rowStarts[middle][0] <= original) low = middle;
    else high = middle - 1;
  }
  return rowStarts[low][1] + original - rowStarts[low][0];
}

/** A fault at one cell, with its file, column, row and value. */
export function faultAt(table: Table, column: string, index: number, message: string): Fault {
  const value = cellAt(columnOf(table, column), index);
  const header = table.source.headers?.get(column) ?? column;
  const name = typeof header === "string" ? header : (textAt(header, index) ?? column);
  return { file: table.source.name, column: name, row: rowNumber(table, index), value, message };
}

/** The table's own spelling of a column name: the exact one, or else the only one in another letter case. */
export function matchColumn(table: Table, name: string): string | undefined {
  if (table.columns.has(name)) return name;
  const folded = foldCategory(name);
  const alike = table.columnNames.filter((each) => foldCategory(each) === folded);
  return alike.length === 1 ? alike[0] : undefined;
}
