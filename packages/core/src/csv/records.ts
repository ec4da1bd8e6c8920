// Rows at the top and the bottom of a file, as text, and the shapes by which they are told from data.
import { isMissingMark, plainNumber } from "../table/number-text";

/** A row that is not empty. */
export interface TextRow {
  readonly cells: readonly string[];
  /** How many cells are not blank. */
  readonly filled: number;
  /** Whether a quote stands inside an unquoted cell, which the wrong separator causes. */
  readonly strayQuote: boolean;
  /** Its row as a spreadsheet numbers it, and its place in the text. */
  readonly row: number;
  readonly start: number;
  readonly end: number;
}

/** The first `most` rows of some text that are not empty. */
export function textRows(text: string, separator: string, most = Infinity, row = 1): TextRow[] {
  const cell = new RegExp(
    `(?: *"([^"]*(?:""[^"]*)*)" *|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`,
    "y",
  );
  const rows: TextRow[] = [];
  for (; cell.lastIndex < text.length && rows.length < most; row++) {
    const start = cell.lastIndex;
    const cells: string[] = [];
    let strayQuote = false;
    for (let ending = separator; ending === separator;) {
      const match = cell.exec(text) as RegExpExecArray;
      cells.push((match[1]?.replaceAll('""', '"') ?? match[2]).trim());
      strayQuote ||= match[2]?.includes('"') ?? false;
      ending = match[3];
    }
    const filled = cells.filter(Boolean).length;
    if (filled > 0) rows.push({ cells, filled, strayQuote, row, start, end: cell.lastIndex });
  }
  return rows;
}

/** The numbers that a cell may stand for, under either decimal mark. */
export function numbersIn(cell: string | undefined): number[] {
  if (!cell || !hasDigit(cell)) return [];
  const both = [plainNumber(cell, "."), plainNumber(cell, ",")];
  return both.map(Number).filter(Number.isFinite);
}

export function isNumber(cell: string | undefined): boolean {
  return numbersIn(cell).length > 0;
}

export function hasDigit(cell: string): boolean {
  return /\p{Nd}/u.test(cell);
}

export function wordsIn(cell: string): number {
  return cell.split(/\s+/).length;
}

/** Whether a cell is punctuated as a note is: `Source: …`, `* provisional`, `(12 rows)`. */
export function isRemark(cell: string): boolean {
  return /^[#*†©※]|^\(.*\s.*\)$|^-{3}|\D:(\s|$)|：/.test(cell);
}

/** The cells of some rows in one column, but for the missing ones. */
export function cellsIn(rows: readonly TextRow[], column: number): string[] {
  return rows.map(({ cells }) => cells[column] ?? "").filter((cell) => !isMissingMark(cell));
}

/** A row as messages and accounts show it. */
export function textOf({ cells }: TextRow): string {
  return cells.filter(Boolean).join(", ");
}
