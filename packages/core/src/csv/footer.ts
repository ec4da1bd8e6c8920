// Tells notes and totals below a table from its last rows of data, by their shape.
import { quote } from "../errors/faults";
import { isDate } from "../table/date-text";
import { isMissingMark } from "../table/number-text";
import {
  cellsIn,
  hasDigit,
  isNumber,
  isRemark,
  numbersIn,
  textOf,
  type TextRow,
  wordsIn,
} from "./records";

/** The most rows that a footer may have, and how many rows above it show the shape of the data. */
const LONGEST_FOOTER = 20;
const COMPARED_ROWS = 60;

/** The numbers of one column in the rows above another. */
export interface ColumnTotals {
  readonly sum: number;
  readonly count: number;
  /** How many are not zero, and whether any two differ. */
  readonly terms: number;
  readonly varies: boolean;
}

/** What the search needs of the table that is being read. */
export interface Body {
  readonly width: number;
  /** How many cells a row of data must have. */
  readonly fewestCells: number;
  /** The first rows of data, where they are not among the last. */
  readonly first: readonly TextRow[];
  /** Reads the file up to a row, and gives the number of rows of data above it. */
  readUpTo(row: TextRow): number;
  /** The totals of a column in the rows read so far. */
  totalsOf(column: number): ColumnTotals;
}

/** The rows below a table, or the row that is in doubt and why. */
export interface Footer {
  readonly rows: readonly TextRow[];
  readonly doubt?: string;
}

/** Whether a cell is words or a date, where all those above it are numbers or codes. */
function isAmongCodes(cell: string, above: readonly string[]): boolean {
  const isCode = (text: string): boolean => hasDigit(text) && wordsIn(text) === 1 && !isDate(text);
  return above.length > 0 && [isNumber, isCode].some((is) => !is(cell) && above.every(is));
}

/** Whether a cell is of another kind than all those above it, or has clearly more words. */
function standsOut(cell: string, above: readonly string[]): boolean {
  if (isRemark(cell)) return !above.some(isRemark);
  const words = wordsIn(cell);
  const isShorter = (each: string): boolean => wordsIn(each) <= Math.max(1, words - 2);
  return isAmongCodes(cell, above) || (words > 1 && above.length > 0 && above.every(isShorter));
}

/** Whether a cell shows a value, to the digits that it has. */
function shows(cell: string, value: number): boolean {
  const places = /[.,](\d+)$/.exec(cell)?.[1].length ?? 0;
  const slack = (places > 0 ? 0.5 * 10 ** -places : 0) + 1e-9 * Math.abs(value);
  return numbersIn(cell).some((shown) => Math.abs(shown - value) <= slack);
}

/** A row that may open the footer, with the rows of data above it. */
interface Candidate {
  readonly row: TextRow;
  readonly above: readonly TextRow[];
  /** Whether an empty row comes before it, and none between the rows above. */
  readonly isApart: boolean;
}

/** Whether a row sums, averages or counts the rows above it, in a way that chance does not explain. */
function isTotals({ row, above, isApart }: Candidate, body: Body): boolean {
  const { cells } = row;
  const numeric = [...cells.keys()].filter((j) => j < body.width && isNumber(cells[j]));
  const labelAt = above[0].cells.findIndex(Boolean);
  const label = cells[labelAt] ?? "";
  if (numeric.length === 0 || isNumber(label)) return false;
  const labels = cellsIn(above, labelAt);
  const isNewGap = (j: number): boolean => !cells[j] && above.every((other) => other.cells[j]);
  // The more a row differs from the data, the less its numbers must prove.
  const isForeign = isApart || (label ? isAmongCodes(label, labels) : isNewGap(labelAt));
  const isOdd = isForeign || standsOut(label, labels);
  if (!isOdd && (hasDigit(label) || labels.includes(label))) return false;

  const rows = body.readUpTo(row);
  const totals = numeric.map((j) => ({ cell: cells[j], ...body.totalsOf(j) }));
  const fewest = labels.every(isNumber) ? 1 : 2;
  const sums = totals.filter(({ cell, sum, terms }) => terms >= fewest && shows(cell, sum));
  if (!isOdd && ![...above[0].cells.keys()].some(isNewGap)) {
    const added = sums.reduce((all, { terms }) => all + terms, 0);
    return added > (totals.every(({ cell, sum }) => shows(cell, sum)) ? 3 : 6);
  }
  // Below subtotals, each number is in the sum twice.
  const isSummary = ({ cell, sum, count, varies }: (typeof totals)[number]): boolean =>
    count === 0
      ? rows > 1 && shows(cell, rows)
      : varies && count > 2 && (shows(cell, sum / count) || (count > 5 && shows(cell, sum / 2)));
  return sums.length > 0 || (isForeign && totals.every(isSummary));
}

/** A row's first cell, and the cells above that one. */
function opening({ cells }: TextRow, above: readonly TextRow[]): [cell: string, above: string[]] {
  const j = cells.findIndex(Boolean);
  return [cells[j], cellsIn(above, j)];
}

/** Whether a row has a number of cells that no row of data may have. */
function isMisshapen({ cells }: TextRow, body: Body): boolean {
  return cells.length < body.fewestCells || cells.findLastIndex(Boolean) >= body.width;
}

/** Whether a row is surely a note, or may be one, or is data. */
function judgeNote({ row, above, isApart }: Candidate, body: Body): "note" | "doubt" | "data" {
  const [cell, others] = opening(row, above);
  if (isNumber(cell) || isMissingMark(cell)) return "data";
  const isOdd = standsOut(cell, others);
  const isPhrase = isOdd && (isRemark(cell) || wordsIn(cell) > 1);
  const isSure = isOdd && (isRemark(cell) || isApart);
  if (body.width === 1) return isSure ? "note" : isPhrase && wordsIn(cell) > 2 ? "doubt" : "data";
  if (isMisshapen(row, body) && (isPhrase || isSure)) return "note";
  if (row.filled === 2 && isSure && /[:：]$/.test(cell)) return "note";
  if (row.filled > 1) {
    // A separator in a note may split it into a full row.
    const isMisfit = (own: string, j: number): boolean =>
      j > 0 && !isMissingMark(own) && isAmongCodes(own, cellsIn(above, j));
    const isSplit =
      row.cells.some(isMisfit) || (isRemark(cell) && others.every((each) => wordsIn(each) === 1));
    return isPhrase && isSplit ? "doubt" : "data";
  }
  const labelAt = above[0].cells.findIndex(Boolean);
  const isLabel = row.cells.findIndex(Boolean) <= labelAt;
  // Where the first column is often blank, a lone cell further on is data.
  if (!isLabel && !above.every(({ cells }) => cells[labelAt])) return "data";
  if (isSure || (isLabel && isPhrase && isAmongCodes(cell, others))) return "note";
  return isApart || isOdd ? "doubt" : "data";
}

/** Finds the footer among the last rows of a file. Notes are passed over; totals and rows in doubt are refused. */
export function findFooter(last: readonly TextRow[], body: Body): Footer {
  const firstGap = last.findIndex(({ row }, i) => i > 0 && row > last[i - 1].row + 1);
  const isThin = (row: TextRow): boolean => row.filled === 1 || isMisshapen(row, body);
  const aboveRow = (i: number): TextRow[] => [
    ...body.first,
    ...last.slice(Math.max(0, i - COMPARED_ROWS), i),
  ];
  const mayFollow = (row: TextRow, above: readonly TextRow[]): boolean =>
    (isThin(row) && body.width > 1) || standsOut(...opening(row, above));
  const highest = Math.max(body.first.length > 0 ? 0 : 1, last.length - LONGEST_FOOTER);
  // Most files end in a plain row, which alone needs a closer look.
  const isPlain = last.length > highest && !mayFollow(last[last.length - 1], aboveRow(highest));
  for (let i = isPlain ? last.length - 1 : highest; i < last.length; i++) {
    const above = aboveRow(i);
    const rows = last.slice(i);
    const [row, ...below] = rows;
    if (!below.every((other) => mayFollow(other, above))) continue;

    const refuse = (kind: string): Footer => ({
      rows,
      doubt: `${quote(textOf(row))} looks like ${kind}. Delete it, or set \`footer\` to ${rows.length} to pass over it, or to 0 if it is data.`,
    });
    const candidate = { row, above, isApart: i === firstGap };
    if (isTotals(candidate, body)) return refuse("a row of totals");
    const verdict = judgeNote(candidate, body);
    if (verdict === "data") continue;
    // A row below a note that could be data is never passed over unasked.
    const isNoteToo = (other: TextRow): boolean =>
      isThin(other) ? !isNumber(opening(other, above)[0]) : isRemark(opening(other, above)[0]);
    return verdict === "note" && below.every(isNoteToo) ? { rows } : refuse("a note");
  }
  return { rows: [] };
}
