/** The typed arrays that a column of numbers can be. */
export type NumericArray =
  | Float64Array
  | Float32Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array;

/** One cell; null is missing. */
export type Cell = number | string | null;

/** The decimal marks of the file that a column came from. A point is not recorded. */
export interface DecimalMarks {
  /** Set where the file's numbers have decimal commas. */
  readonly decimal?: ",";
  /** Set where the reader's options or the separator call for decimal commas, whatever the cells hold. */
  readonly usualDecimal?: ",";
}

/** Numbers, with NaN for missing. */
export interface NumberColumn extends DecimalMarks {
  readonly kind: "number";
  readonly values: NumericArray;
  /**
   * For numbers read from text, the decimal places that each was written with. It keeps the
   * program codes `1.1` and `1.10` apart when the column serves as labels.
   */
  readonly places?: Uint8Array;
  /** The same as text, where `places` cannot give the spelling back, as for the id `12E3`. */
  readonly written?: TextColumn;
  /** Beside `written`, the cells with their own marks, as in `1.250,5`. */
  readonly original?: TextColumn;
}

/** Text as positions in a list of distinct labels, with −1 for missing. A label may be unused. */
export interface TextColumn extends DecimalMarks {
  readonly kind: "text";
  readonly codes: Int32Array;
  readonly labels: readonly string[];
}

/** How a table stores a column. Never write to its arrays: they may be the caller's. */
export type Column = NumberColumn | TextColumn;

export function lengthOf(column: Column): number {
  return column.kind === "number" ? column.values.length : column.codes.length;
}

/** The cell in one row of a column. */
export function cellAt(column: Column, row: number): Cell {
  if (column.kind === "text")
    return column.codes[row] < 0 ? null : column.labels[column.codes[row]];
  return Number.isNaN(column.values[row]) ? null : column.values[row];
}

/** The cell in one row as text, with a number spelled as its file spelled it. */
export function textAt(column: Column, row: number): string | null {
  const cell = cellAt(column, row);
  if (typeof cell !== "number") return cell;
  const { places, written } = column as NumberColumn;
  if (written) return textAt(written, row);
  return places?.[row] ? cell.toFixed(places[row]) : String(cell);
}

/** The given rows of a column, in that order; row −1 gives a missing cell. */
export function takeColumn(column: Column, rows: ArrayLike<number>): Column {
  if (column.kind === "text")
    return { ...column, codes: gatherInto(column.codes, rows, new Int32Array(rows.length), -1) };
  const { values, places, written, original } = column;
  return {
    ...column,
    values: gather(values, rows),
    ...(places && { places: gatherInto(places, rows, new Uint8Array(rows.length), 0) }),
    ...(written && { written: takeColumn(written, rows) as TextColumn }),
    ...(original && { original: takeColumn(original, rows) as TextColumn }),
  };
}

/** The values at the given rows, in that order; row −1 gives NaN. */
export function gather(values: ArrayLike<number>, rows: ArrayLike<number>): Float64Array {
  return gatherInto(values, rows, new Float64Array(rows.length), NaN);
}

/** Fills `out` with the values at the given rows, and with `missing` for row −1. */
export function gatherInto<Out extends NumericArray>(
  from: ArrayLike<number>,
  rows: ArrayLike<number>,
  out: Out,
  missing: number,
): Out {
  for (let i = 0; i < out.length; i++) out[i] = rows[i] < 0 ? missing : from[rows[i]];
  return out;
}
