// Finds the separator and the header from the shape of a file's first rows.
import { quote } from "../errors/faults";
import { isDate } from "../table/date-text";
import { isMissingMark } from "../table/number-text";
import type { CsvOptions } from "./options";
import {
  cellsIn,
  hasDigit,
  isNumber,
  isRemark,
  textOf,
  type TextRow,
  textRows,
  wordsIn,
} from "./records";

/** The separators that are recognized, with the one least likely to stand inside a cell first. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLED_ROWS = 60;

/** Where a file's table starts. */
export interface Layout {
  readonly separator: string;
  /** The rows above the header, the header, and the first rows below it. */
  readonly titles: readonly TextRow[];
  readonly header: TextRow;
  readonly body: readonly TextRow[];
  /** Why the header is in doubt, if it is. */
  readonly doubt?: string;
}

function isSetApart(row: TextRow, next: TextRow | undefined): boolean {
  return next !== undefined && next.row > row.row + 1;
}

function isValue(cell: string): boolean {
  return isNumber(cell) || (hasDigit(cell) && isDate(cell));
}

/** The columns in which a row has a word, while all rows below have `test`'s kind of cell. */
function wordsAbove(
  row: TextRow,
  below: readonly TextRow[],
  test: (cell: string) => boolean,
): number {
  return row.cells.filter((cell, j) => {
    if (isMissingMark(cell) || test(cell)) return false;
    const cells = cellsIn(below, j);
    return cells.length > 0 && cells.every(test);
  }).length;
}

/** Whether a row is all names, and stands over numbers or codes. */
function isClearHeader(row: TextRow, below: readonly TextRow[]): boolean {
  return !row.cells.some(isValue) && wordsAbove(row, below, hasDigit) > 0;
}

/** Whether a row is names, some of them years or a count such as 1, 2, 3. */
function isNumberedHeader({ cells }: TextRow): boolean {
  const numbers = cells.filter(isNumber).map(Number);
  const isYear = (value: number): boolean =>
    Number.isInteger(value) && value >= 1900 && value <= 2100;
  const counts = numbers.length > 1 && numbers.every((value, i) => value === i + 1);
  return (
    !isNumber(cells[0]) &&
    new Set(numbers).size === numbers.length &&
    (counts || numbers.every(isYear))
  );
}

/** Whether the row at `i` has the shape of a title or of export details. */
function isTitle(rows: readonly TextRow[], i: number, widest: number): boolean {
  const { cells, filled } = rows[i];
  const [next, ...rest] = rows.slice(i + 1);
  if (!next) return false;
  if (/^#\s|^sep=|[:：]$/.test(cells[0]) && filled <= 2) return true;
  const standsAlone = isSetApart(rows[i], next) && rest.length > 0 && !isSetApart(next, rest[0]);
  if (widest === 1) {
    const isPhrase = wordsIn(textOf(rows[i])) > 1 && !isValue(textOf(next));
    return isPhrase && (standsAlone || isClearHeader(next, rest));
  }
  if (standsAlone && filled <= next.filled && isClearHeader(next, rest)) {
    if (filled < next.filled || cells.some(isValue) || cells.some(isRemark)) return true;
  }
  const namesAllButRowLabels = cells[0] === "" && filled === widest - 1;
  if (filled >= widest || filled > Math.max(2, widest / 2) || namesAllButRowLabels) return false;
  // One row that is too long must not turn the header into a title.
  const asLong = [next, ...rest].filter((row) => row.cells.length === filled).length;
  const isShortHeader =
    next.cells.length === filled + 1 && next.cells.some(isValue) && !isNumberedHeader(next);
  return filled === 1 || cells.length > filled || (2 * asLong <= rest.length && !isShortHeader);
}

/** The other row that could be the header, where the row at `i` is the first that is no title. */
function rivalOf(rows: readonly TextRow[], i: number): TextRow | undefined {
  const [above, row, next] = [rows[i - 1], rows[i], rows[i + 1]];
  if (above && row.cells.some(isValue) && !isNumberedHeader(row)) return above;
  if (above && !isClearHeader(row, rows.slice(i + 1)) && !isSetApart(above, row)) {
    // With text alone, a header one name short looks like a title above the first person.
    const [first] = above.cells;
    const isPhrase =
      isRemark(first) || /^sep=/.test(first) || (above.filled === 1 && wordsIn(first) > 1);
    const isShort = above.cells.length === row.cells.length - 1;
    if (!isPhrase && !above.cells.some(isValue) && (isShort || above.filled > 1)) return above;
  }
  // Export details may be a small table of their own, which an empty row ends.
  const after = rows.findIndex((each, k) => k > i && isSetApart(rows[k - 1], each));
  const below = rows.slice(after + 1);
  const opensTable = after > i + 1 && !rows[after].cells.some(isValue) && rows[after].filled > 1;
  if (opensTable && below.length > 1 && wordsAbove(rows[after], below, isNumber) > 0)
    return rows[after];
  if (!next || next.cells.some(isValue)) return undefined;
  const rest = rows.slice(i + 2);
  const words = wordsAbove(next, rest, isNumber);
  const areNames = new Set(next.cells.filter(Boolean)).size === next.filled;
  const isFuller = next.filled > row.filled && row.cells[0] !== "";
  const isLikelier = isFuller || (row.cells.some(isValue) && !isNumberedHeader(row));
  return areNames && words > 0 && (isLikelier || (words > 1 && rest.length > 1)) ? next : undefined;
}

/** Whether a row has words above numbers and no id, as a row of units does. */
function givesUnits(row: TextRow, below: readonly TextRow[]): boolean {
  const idAt = below[0].cells.findIndex(Boolean);
  const lacksId = !row.cells[idAt] && below.every(({ cells }) => cells[idAt]);
  const isBracketed = row.cells.every((cell) => /^$|^\(.*\)$|^\[.*\]$/.test(cell));
  return (
    (lacksId || isBracketed) && !row.cells.some(isValue) && wordsAbove(row, below, isNumber) > 0
  );
}

function doubtAbout(rows: readonly TextRow[], i: number): string | undefined {
  const [header, ...body] = rows.slice(i);
  const named = (row: TextRow): string => `row ${row.row} (${quote(textOf(row))})`;
  const rowNames =
    "R's write.table puts row names in a first column that has no name: write it with row.names = FALSE.";
  const rival = rivalOf(rows, i);
  if (rival) {
    const [upper, lower] = rival.row < header.row ? [rival, header] : [header, rival];
    const isShort = upper.cells.length === lower.cells.length - 1;
    return `the header may be ${named(upper)} or ${named(lower)}. Leave one row of names above the data, or give its number as \`header\`. ${isShort ? rowNames : ""}`;
  }
  if (header.cells.length === 1 && /^"[^"]*"( "[^"]*")+$/.test(header.cells[0]))
    return `spaces separate the names. Write the file with commas. ${rowNames}`;
  if (body.length > 1 && givesUnits(body[0], body.slice(1)))
    return `${named(body[0])} looks like a second row of the header. Delete it, or give \`header\` if it is data.`;
  const width = header.cells.length;
  const isLonger = ({ cells }: TextRow): boolean =>
    cells.length === width + 1 && cells[width] !== "";
  if (width > 1 && body.length > 0 && body.every(isLonger))
    return `${named(header)} is one name short. In row ${body[0].row}: ${quote(body[0].cells[width])} stands beyond its last column. ${rowNames} A number with a decimal comma must be in quotes.`;
  const hasFraction = header.cells.some((cell) => isNumber(cell) && /[.,]\d/.test(cell));
  if (
    body.length > 0 &&
    hasFraction &&
    !wordsAbove(header, body, hasDigit) &&
    !wordsAbove(header, body, isNumber)
  )
    return `${named(header)} looks like data. Put a row of names above it, or give its number as \`header\`.`;
  return undefined;
}

function layoutOf(text: string, separator: string, stated: number | undefined): Layout | undefined {
  const rows = textRows(text, separator, SAMPLED_ROWS + (stated ?? 0));
  const widest = rows.reduce((most, { filled }) => Math.max(most, filled), 0);
  const i = rows.findIndex(({ row }, at) => (stated ? row === stated : !isTitle(rows, at, widest)));
  if (i < 0) return undefined;
  const doubt = stated ? undefined : doubtAbout(rows, i);
  return { separator, titles: rows.slice(0, i), header: rows[i], body: rows.slice(i + 1), doubt };
}

/** How many more rows fit the header than do not, leaving out those after the last that does. */
function fitOf({ titles, header, body }: Layout): number {
  const width = header.cells.length;
  // One column of decimal commas is not two of whole numbers.
  const isDecimal = ({ cells }: TextRow): boolean => cells.length <= 2 && isNumber(cells.join(","));
  if (titles.at(-1)?.cells.length === 1 && [header, ...body].every(isDecimal)) return 0;
  const fits = [header, ...body].map(
    ({ cells, strayQuote }) =>
      !strayQuote && width > 1 && cells.length > 1 && cells.length <= width + 1,
  );
  const inside = fits.slice(0, fits.lastIndexOf(true) + 1);
  return inside.reduce((sum, fit) => sum + (fit ? 1 : -2), 0);
}

/** The layout under which all rows, or else the most, are as wide as the header; undefined if no row is one. */
export function findLayout(text: string, options: CsvOptions): Layout | undefined {
  const declared = options.separator ?? /^"?sep=([\t;|,])/i.exec(text)?.[1];
  let best: Layout | undefined;
  for (const separator of declared ? [declared] : SEPARATORS) {
    // The first is tried even so: it reads a file of one column.
    if (best && !text.includes(separator)) continue;
    const layout = layoutOf(text, separator, options.header);
    if (!layout) continue;
    const { titles, header, body } = layout;
    const width = header.cells.length;
    const isRegular = [...titles, header, ...body].every(
      ({ cells, strayQuote }) => cells.length === width && !strayQuote,
    );
    if (isRegular && width > 1) return layout;
    if (!best || fitOf(layout) > fitOf(best)) best = layout;
  }
  return best;
}
