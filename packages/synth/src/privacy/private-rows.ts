// Reads confidential rows so that no error depends on a value, and no cell on another person's: each
// cell is read alone, whatever type the others gave its column. Column names are public.
import { AdmError, type Data, Table, take, toTable, type Value } from "@adm/core";
import {
  columnOf,
  groupRows,
  isForeignTable,
  labelsAlone,
  numbersAlone,
  wholeNumber,
} from "@adm/core/authoring";
import { clamp } from "@adm/core/numeric";
import * as v from "valibot";
import type { Bounds } from "./domain";
import { SecureRandom } from "./secure-random";

/** Who the unit of privacy is. */
export interface PersonOptions<Name extends string = string> {
  /** The column that says whose row it is. Without it, each row must be a different person. */
  readonly person?: Name;
  /** The most rows of one person that count, picked at random; noise grows with it. 1 by default. */
  readonly maxRows?: number;
}

/** The schema entries of {@link PersonOptions}. */
export function personEntries(): {
  person: v.OptionalSchema<v.GenericSchema<string>, undefined>;
  maxRows: v.OptionalSchema<v.GenericSchema<number>, 1>;
} {
  return { person: v.optional(v.string()), maxRows: v.optional(wholeNumber(1, 10_000), 1) };
}

/** Refuses a bound on rows that nothing would enforce. */
export function checkPerson({ person, maxRows = 1 }: PersonOptions, subject: string): void {
  if (person !== undefined || maxRows === 1) return;
  const message = `${subject}: "maxRows" needs "person", the column that says whose row it is.`;
  throw new AdmError("invalid-option", message);
}

function harmless(cell: unknown): Value {
  if (typeof cell === "string" || typeof cell === "number") return cell;
  if (typeof cell === "boolean") return Number(cell);
  if (typeof cell === "bigint") return String(cell);
  return cell instanceof Date && !Number.isNaN(cell.getTime()) ? cell.toISOString() : null;
}

/** How {@link privateTable} treats the columns that are not needed. */
interface Reading {
  /** An empty array of rows names no columns, and is taken to have these too. */
  readonly expected?: readonly string[];
  /** Leaves them unconverted. */
  readonly only?: boolean;
}

function plainColumns(
  data: object,
  needed: readonly string[],
  { expected = [], only }: Reading,
): Data {
  const rows = Array.isArray(data)
    ? data.filter((row) => typeof row === "object" && row !== null)
    : undefined;
  const names = new Set(
    rows ? (rows.length > 0 ? [] : [...needed, ...expected]) : Object.keys(data),
  );
  for (const row of rows ?? []) for (const name in row) names.add(name);
  const suffice = only && needed.length > 0 && needed.every((name) => names.has(name));
  return Object.fromEntries(
    (suffice ? needed : [...names]).map((name) => {
      const cells = rows ? rows.map((row) => row[name]) : Reflect.get(data, name);
      return [name, Array.isArray(cells) ? cells.map(harmless) : cells];
    }),
  );
}

/** Data as a table with the `needed` columns. A cell of no usable kind is missing, never an error. */
export function privateTable(data: Data, needed: readonly string[], reading: Reading = {}): Table {
  const isPlain =
    typeof data === "object" &&
    data &&
    !(data instanceof Table || isForeignTable(data) || "then" in data);
  const table = toTable(isPlain ? plainColumns(data, needed, reading) : data);
  for (const name of needed) columnOf(table, name);
  return table;
}

/** At most `maxRows` rows of each person, picked at random. Rows of no known person are left out. */
export function boundRows(table: Table, { person, maxRows = 1 }: PersonOptions): Table {
  if (person === undefined) return table;
  const { codes, labels } = labelsAlone(table, person);
  const { start, rows } = groupRows(codes, labels.length);
  const random = new SecureRandom();
  const kept: number[] = [];
  for (let who = 0; who < labels.length; who++) {
    const end = start[who + 1];
    for (let at = start[who]; at < Math.min(end, start[who] + maxRows); at++) {
      const pick = end - start[who] > maxRows ? at + random.index(end - at) : at;
      kept.push(rows[pick]);
      rows[pick] = rows[at];
    }
  }
  return take(table, kept);
}

/** A column clamped to its bounds, with NaN for whatever is no finite number. */
export function clampedNumbers(table: Table, name: string, { min, max }: Bounds): Float64Array {
  return numbersAlone(table, name, { min, max }).map((value) =>
    Number.isFinite(value) ? clamp(value, min, max) : NaN,
  );
}
