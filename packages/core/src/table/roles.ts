// A column is read by its role, whatever it looks like: ids as labels, scores as numbers.
import { Faults, quote } from "../errors/faults";
import { type Column, type NumberColumn, type TextColumn, textAt } from "./column";
import { Dictionary } from "./dictionary";
import { withoutPointZero } from "./label-text";
import { readNumbers } from "./number-text";
import { columnOf, faultAt, type Table } from "./table";

/**
 * A column as numbers, with NaN for missing; a `Float64Array` is not copied. Text that is no number
 * is an error naming each row, or is added to `faults` and read as NaN.
 */
export function numbersOf(table: Table, name: string, faults?: Faults): Float64Array {
  const column = columnOf(table, name);
  if (column.kind === "number") {
    return column.values instanceof Float64Array ? column.values : new Float64Array(column.values);
  }
  return valuesOfLabels(table, name, readNumbers(column.labels, column.decimal), faults);
}

/** A text column as the number that `numbers` gives each label. Where it gives a reason, that is a fault. */
export function valuesOfLabels(
  table: Table,
  name: string,
  numbers: readonly (number | string)[],
  faults?: Faults,
): Float64Array {
  const { codes, labels } = labelsOf(table, name);
  const found = faults ?? new Faults();
  const values = new Float64Array(table.rowCount);
  for (let row = 0; row < values.length; row++) {
    const code = codes[row];
    const value = code < 0 ? NaN : numbers[code];
    values[row] = typeof value === "number" ? value : NaN;
    if (typeof value === "string")
      found.add(faultAt(table, name, row, `${quote(labels[code])} ${value}.`));
  }
  if (!faults) found.throwIfAny();
  return values;
}

/** Codes whole numbers in a narrow range through a lookup array; undefined for any other column. */
function labelWholeNumbers({ values, places }: NumberColumn): TextColumn | undefined {
  if (places) return undefined;
  let least = Infinity;
  let most = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < least) least = value;
    if (value > most) most = value;
    if (value !== Math.floor(value) && !Number.isNaN(value)) return undefined;
  }
  if (!(least <= most && most - least < 4 * values.length + 65_536)) return undefined;
  const codeOf = new Int32Array(most - least + 1).fill(-1);
  const codes = new Int32Array(values.length).fill(-1);
  const labels: string[] = [];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    if (codeOf[value - least] < 0) codeOf[value - least] = labels.push(String(value)) - 1;
    codes[row] = codeOf[value - least];
  }
  return { kind: "text", codes, labels };
}

/** Any column as text. */
export function asText(column: Column): TextColumn {
  if (column.kind === "text") return column;
  const ready = column.written ?? labelWholeNumbers(column);
  if (ready) return ready;
  const { values, places } = column;
  const dictionary = new Dictionary();
  const byValue = new Map<number, number>();
  const codes = new Int32Array(values.length).fill(-1);
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    let code = places ? undefined : byValue.get(values[row]);
    if (code === undefined) {
      code = dictionary.code(textAt(column, row) as string);
      if (!places) byValue.set(values[row], code);
    }
    codes[row] = code;
  }
  return { kind: "text", codes, labels: dictionary.labels };
}

/** A column as labels, in no set order and perhaps with unused ones. This is the cheap way to read ids. */
export function labelsOf(table: Table, name: string): TextColumn {
  return asText(columnOf(table, name));
}

/** A column as the levels that occur in it, sorted: by value for numbers, by code point for text. */
export function levelsOf(table: Table, name: string): TextColumn {
  const column = columnOf(table, name);
  const { codes, labels } = asText(column);
  const used = new Uint8Array(labels.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) used[codes[row]] = 1;
  const keys = column.kind === "number" ? labels.map(Number) : labels;
  const order = [...labels.keys()].filter((code) => used[code]);
  order.sort((a, b) =>
    keys[a] < keys[b] ? -1 : keys[a] > keys[b] ? 1 : labels[a].length - labels[b].length,
  );
  const position = new Int32Array(labels.length);
  for (const [level, code] of order.entries()) position[code] = level;
  return {
    kind: "text",
    codes: recode(codes, position),
    labels: order.map((code) => labels[code]),
  };
}

/**
 * For each row, the position of its label in `known`, or −1 if it is missing or not there. The label
 * `7.0` is `7`, unless either side has both.
 */
export function codesIn(column: TextColumn, known: readonly string[]): Int32Array {
  if (column.labels === known) return column.codes;
  const position = new Map<string, number>();
  for (let code = 0; code < known.length; code++) position.set(known[code], code);
  let own: Set<string> | undefined;
  const find = (label: string): number | undefined => {
    const exact = position.get(label);
    if (exact !== undefined) return exact;
    const whole = withoutPointZero(label);
    const other = whole === label && /^-?\d+$/.test(label) ? `${label}.0` : whole;
    if (!position.has(other)) return undefined;
    own ??= new Set(column.labels);
    return own.has(other) ? undefined : position.get(other);
  };
  return recode(column.codes, Int32Array.from(column.labels.map((label) => find(label) ?? -1)));
}

/** Codes with each replaced by its entry in `position`; −1 stays. */
export function recode(codes: Int32Array, position: Int32Array): Int32Array {
  const out = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    out[row] = codes[row] < 0 ? -1 : position[codes[row]];
  return out;
}

/** Rows by group: those of group `g` are `rows[start[g]]` up to `rows[start[g + 1]]`, in order. */
export interface RowGroups {
  readonly start: Int32Array;
  readonly rows: Int32Array;
}

/** Sorts row numbers by their code, in linear time. Rows with code −1 are in no group. */
export function groupRows(codes: Int32Array, groups: number): RowGroups {
  const start = new Int32Array(groups + 1);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) start[codes[row] + 1]++;
  for (let group = 0; group < groups; group++) start[group + 1] += start[group];
  const next = start.slice(0, groups);
  const rows = new Int32Array(start[groups]);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) rows[next[codes[row]]++] = row;
  return { start, rows };
}

/** The combinations of several columns' levels that occur, in sorted order. */
export interface Crossed {
  /** Each row's combination, or −1 where any of the columns is missing. */
  readonly codes: Int32Array;
  /** The first row of each combination, from which to read its labels. */
  readonly firstRows: Int32Array;
}

/** Crosses coded columns of `rowCount` rows. With no columns, all rows form one combination. */
export function crossLevels(columns: readonly TextColumn[], rowCount: number): Crossed {
  let codes = new Int32Array(rowCount);
  let firstRows = rowCount > 0 ? [0] : [];
  // From the last column to the first, as in a radix sort.
  for (const column of columns.toReversed()) {
    const inner = groupRows(codes, firstRows.length).rows;
    const outer = groupRows(
      inner.map((row) => column.codes[row]),
      column.labels.length,
    ).rows;
    const next = new Int32Array(rowCount).fill(-1);
    firstRows = [];
    let last = -1;
    for (const position of outer) {
      const row = inner[position];
      if (last < 0 || codes[row] !== codes[last] || column.codes[row] !== column.codes[last])
        firstRows.push(row);
      next[row] = firstRows.length - 1;
      last = row;
    }
    codes = next;
  }
  return { codes, firstRows: Int32Array.from(firstRows) };
}

/** A column with each label rewritten. Labels that become equal merge, and null makes one missing. */
export function relabel(column: TextColumn, rewrite: (label: string) => string | null): TextColumn {
  const rewritten = column.labels.map(rewrite);
  if (rewritten.every((label, code) => label === column.labels[code])) return column;
  const dictionary = new Dictionary();
  const position = Int32Array.from(
    rewritten.map((label) => (label === null ? -1 : dictionary.code(label))),
  );
  return { ...column, codes: recode(column.codes, position), labels: dictionary.labels };
}
