import { AdmError } from "../errors/adm-error";
import { isRecord } from "../errors/checked";
import { faultError } from "../errors/faults";
import type { Column, NumericArray } from "./column";
import { Dictionary } from "./dictionary";
import {
  type ArqueroTable,
  type ArrowTable,
  foreignColumns,
  isForeignTable,
} from "./foreign-tables";
import type { AnyRow, CellOf, Flat } from "./row-types";
import { type Source, Table } from "./table";

/** What a cell of a caller's data may hold. Booleans become 0 and 1, and dates ISO text. */
export type Value = number | string | boolean | bigint | Date | null | undefined;

/** An object of equally long columns. Typed arrays are used as they are, not copied. */
export type Columns = { readonly [name: string]: NumericArray | readonly Value[] };

/** A `Table`, row objects, an object of columns, or a table of Arrow, DuckDB, flechette or Arquero. */
export type Data = Table | readonly object[] | Columns | ArrowTable | ArqueroTable;

/** The column names of `D` where the compiler knows them, and any string otherwise. */
export type ColumnName<D> =
  D extends Table<infer Row>
    ? keyof Row & string
    : D extends readonly (infer Row)[]
      ? [keyof Row] extends [never]
        ? string
        : Row extends unknown
          ? keyof Row & string
          : never
      : D extends ArrowTable | ArqueroTable
        ? string
        : keyof D & string;

/** A row of `D` as a table holds it. */
export type RowOf<D> = Flat<
  string extends ColumnName<D>
    ? D extends Table<infer Row>
      ? Row
      : AnyRow
    : D extends Table<infer Row>
      ? Row
      : D extends readonly (infer Row)[]
        ? { -readonly [Name in keyof Row]-?: CellOf<Row[Name]> }
        : {
            -readonly [Name in keyof D]: D[Name] extends ArrayLike<infer Item>
              ? CellOf<Item>
              : never;
          }
>;

/** Looking one key up in a row takes about as long as passing this many. */
const KEYS_PER_LOOKUP = 6;

function isMissing(value: unknown): boolean {
  return value == null || value === "" || Number.isNaN(value);
}

function textOf(value: unknown): string | undefined {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : value.toISOString();
  return typeof value === "object" || typeof value === "function" ? undefined : String(value);
}

/** Stores values as numbers if all are numbers, booleans or missing, and as text otherwise. */
export function columnFrom(cells: ArrayLike<unknown>, column: string, file?: string): Column {
  const values = new Float64Array(cells.length);
  let row = 0;
  for (; row < cells.length; row++) {
    const cell = cells[row];
    if (typeof cell === "number") values[row] = cell;
    else if (typeof cell === "boolean") values[row] = cell ? 1 : 0;
    else if (isMissing(cell)) values[row] = NaN;
    else break;
  }
  if (row === cells.length) return { kind: "number", values };

  const dictionary = new Dictionary();
  const codes = new Int32Array(cells.length);
  for (row = 0; row < cells.length; row++) {
    const cell = cells[row];
    const text = typeof cell === "string" ? cell : isMissing(cell) ? "" : textOf(cell);
    if (text === undefined) {
      const message = "a cell must hold a number, text, a boolean or a valid date.";
      throw faultError("invalid-data", [{ file, column, row: row + 1, message }]);
    }
    codes[row] = text === "" ? -1 : dictionary.code(text);
  }
  return { kind: "text", codes, labels: dictionary.labels };
}

/** A column that takes its cells row by row, as long as they are all numbers or all text. */
class ColumnOfRows {
  /** How many rows have its key. */
  seen = 0;
  values: Float64Array | undefined = undefined;
  private codes: Int32Array | undefined = undefined;
  private readonly dictionary = new Dictionary();
  private hasOthers = false;

  constructor(private readonly rowCount: number) {}

  set(row: number, cell: unknown): void {
    if (typeof cell === "number" || typeof cell === "boolean") {
      this.values ??= new Float64Array(this.rowCount).fill(NaN);
      this.values[row] = +cell;
    } else if (typeof cell === "string" && cell !== "") {
      this.codes ??= new Int32Array(this.rowCount).fill(-1);
      this.codes[row] = this.dictionary.code(cell);
    } else if (!isMissing(cell)) this.hasOthers = true;
  }

  /** The column, unless its cells are of mixed or other kinds. */
  finish(): Column | undefined {
    const { values, codes } = this;
    if (this.hasOthers || (values && codes)) return undefined;
    if (codes) return { kind: "text", codes, labels: this.dictionary.labels };
    return values && { kind: "number", values };
  }
}

function checkRow(object: unknown, row: number, { name }: Source): Record<string, unknown> {
  if (isRecord(object)) return object;
  const message = "each row must be an object with a key for each column.";
  throw faultError("invalid-data", [{ file: name, row: row + 1, message }]);
}

function cellsOf(rows: readonly unknown[], name: string, source: Source): unknown[] {
  const cells = new Array<unknown>(rows.length);
  for (let row = 0; row < rows.length; row++) cells[row] = checkRow(rows[row], row, source)[name];
  return cells;
}

/**
 * Reads the `wanted` keys of every row, or all keys, in one pass. `for … in` is the quickest way to the
 * cells of rows that share their keys.
 */
function readRows(
  rows: readonly unknown[],
  source: Source,
  wanted?: ReadonlySet<string>,
): Map<string, ColumnOfRows> {
  const byName = new Map<string, ColumnOfRows>();
  /** The key that each position had last, and its column. */
  const names: string[] = [];
  const columns: (ColumnOfRows | undefined)[] = [];
  for (let row = 0; row < rows.length; row++) {
    const object = checkRow(rows[row], row, source);
    let position = 0;
    for (const name in object) {
      if (names[position] !== name) {
        if (!Object.hasOwn(object, name) && !byName.has(name)) continue;
        if (!byName.has(name) && (wanted?.has(name) ?? true))
          byName.set(name, new ColumnOfRows(rows.length));
        names[position] = name;
        columns[position] = byName.get(name);
      }
      const column = columns[position++];
      if (column === undefined) continue;
      const cell = object[name];
      column.seen++;
      // The usual number is stored here, since a call would put it on the heap.
      if (typeof cell === "number" && column.values !== undefined) column.values[row] = cell;
      else column.set(row, cell);
    }
  }
  return byName;
}

function fromRows(rows: readonly unknown[], source: Source, only?: readonly string[]): Table {
  const first = rows.length > 0 ? checkRow(rows[0], 0, source) : {};
  const wanted = only?.every((name) => name in first) ? new Set(only) : undefined;
  const isFew = wanted && KEYS_PER_LOOKUP * wanted.size < Object.keys(first).length;
  const read = isFew ? new Map<string, ColumnOfRows>() : readRows(rows, source, wanted);
  const columns = [...(wanted ?? read.keys())].map((name): [string, Column] => {
    const found = read.get(name);
    // `for … in` misses a key that a row's class gives it.
    const column = wanted && found?.seen !== rows.length ? undefined : found?.finish();
    return [name, column ?? columnFrom(cellsOf(rows, name, source), name, source.name)];
  });
  return new Table(columns, source);
}

function fromColumns(data: object, source: Source, only?: readonly string[]): Table {
  const all = Object.entries(data as Record<string, unknown>);
  const wanted = only?.every((name) => name in data)
    ? all.filter(([name]) => only.includes(name))
    : all;
  const columns = wanted.map(([name, cells]): [string, Column] => {
    const big = cells instanceof BigInt64Array || cells instanceof BigUint64Array;
    if (Array.isArray(cells) || big) return [name, columnFrom(cells, name, source.name)];
    if (ArrayBuffer.isView(cells) && "length" in cells)
      return [name, { kind: "number", values: cells as NumericArray }];
    throw faultError("invalid-data", [
      { file: source.name, column: name, message: "a column must be an array." },
    ]);
  });
  return new Table(columns, source);
}

function fromForeign(
  data: ArrowTable | ArqueroTable,
  source: Source,
  only?: readonly string[],
): Table {
  const all = foreignColumns(data);
  const hasAll = only?.every((name) => all.some(([own]) => own === name));
  const wanted = hasAll ? all.filter(([name]) => only?.includes(name)) : all;
  const columns = wanted.map(([name, read]): [string, Column] => {
    try {
      return [name, columnFrom(read(), name, source.name)];
    } catch (error) {
      if (error instanceof AdmError) throw error;
      const message = `its cells cannot be read: ${(error as Error).message}. For 64-bit ids, give flechette the option useBigInt.`;
      throw faultError("invalid-data", [{ file: source.name, column: name, message }]);
    }
  });
  return new Table(columns, source);
}

/** Options of {@link toTable}. */
export interface ToTableOptions {
  /** What errors call the table, unless it has a name already. */
  readonly name?: string;
  /** The columns that will be read. Others may be left unconverted, which saves time. */
  readonly only?: readonly string[];
}

/**
 * Turns row objects, an object of columns or an Arrow or Arquero table into a `Table`. Empty text is missing.
 *
 * @example
 * toTable([{ id: "007", gpa: 7.5 }]).column("gpa"); // Float64Array [7.5]
 */
export function toTable<D extends Data>(data: D, options?: ToTableOptions): Table<RowOf<D>>;
export function toTable(data: Data, { name, only }: ToTableOptions = {}): Table {
  if (data instanceof Table) {
    return data.source.name || !name ? data : new Table(data.columns, { ...data.source, name });
  }
  if (Array.isArray(data)) return fromRows(data, { name }, only?.length ? only : undefined);
  if (typeof data !== "object" || data === null || data instanceof Promise) {
    const got =
      (data as unknown) instanceof Promise
        ? "a promise (await it)"
        : data === null
          ? "null"
          : typeof data;
    const forms = "a Table, an array of row objects or an object of columns";
    throw new AdmError("invalid-data", `${name ?? "The data"} must be ${forms}, but got ${got}.`);
  }
  const needed = only?.length ? only : undefined;
  return isForeignTable(data)
    ? fromForeign(data, { name }, needed)
    : fromColumns(data, { name }, needed);
}
