// Tells notes and totals below a table from its last rows of data, by their shape.
import { quote } from "../errors/faults";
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

/** Whether a cell is of another kind than all those above it. */
function standsOut(cell: string, above: readonly string[]): boolean {
  const traits = [isNumber, hasDigit, (text: string): boolean => wordsIn(text) === 1];
  return above.length > 0 && traits.some((has) => !has(cell) && above.every(has));
}

/** Whether a cell reads as a remark or a sentence, and none above it does. */
function isProse(cell: string, above: readonly string[]): boolean {
  if (isRemark(cell)) return !above.some(isRemark);
  const words = wordsIn(cell);
  if (words < 2 || isNumber(cell)) return false;
  const isBesideCodes = above.length > 0 && above.every((id) => hasDigit(id) && wordsIn(id) === 1);
  return isBesideCodes || above.every((each) => wordsIn(each) + 2 <= words);
}

/** Whether a cell shows a value, to the digits that it has. */
function shows(cell: string, value: number): boolean {
  const places = /[.,](\d+)$/.exec(cell)?.[1].length ?? 0;
  const slack = (places > 0 ? 0.5 * 10 ** -places : 0) + 1e-9 * Math.abs(value);
  return numbersIn(cell).some((shown) => Math.abs(shown - value) <= slack);
}

/** Whether a row sums, averages or counts the rows above it, in a way that chance does not explain. */
function isTotals(row: TextRow, above: readonly TextRow[], isApart: boolean, body: Body): boolean {
  const { cells } = row;
  const numeric = [...cells.keys()].filter((j) => j < body.width && isNumber(cells[j]));
  const labelAt = above[0].cells.findIndex(Boolean);
  const label = cells[labelAt] ?? "";
  if (numeric.length === 0 || isNumber(label)) return false;
  const labels = cellsIn(above, labelAt);
  const isNewGap = (j: number): boolean =>
    !cells[j] &&
    above.every((other) => other.cells[j]) &&
    (j === labelAt || !isNumber(above[0].cells[j]));
  const isOdd =
    isApart ||
    standsOut(label, labels) ||
    isProse(label, labels) ||
    [...above[0].cells.keys()].some(isNewGap);
  if (!isOdd && (hasDigit(label) || labels.includes(label))) return false;

  const rows = body.readUpTo(row);
  const totals = numeric.map((j) => ({ cell: cells[j], ...body.totalsOf(j) }));
  const sums = totals.filter(({ cell, sum, terms }) => terms > 1 && shows(cell, sum));
  if (!isOdd) {
    const added = sums.reduce((all, { terms }) => all + terms, 0);
    return added > (totals.every(({ cell, sum }) => shows(cell, sum)) ? 3 : 6);
  }
  const isSummary = ({ cell, sum, count, varies }: (typeof totals)[number]): boolean =>
    count === 0 ? rows > 1 && shows(cell, rows) : varies && count > 2 && shows(cell, sum / count);
  return sums.length > 0 || totals.every(isSummary);
}

/** Finds the footer among the last rows of a file. Notes are passed over; totals and rows in doubt are refused. */
export function findFooter(last: readonly TextRow[], body: Body): Footer {
  for (let i = Math.max(0, last.length - LONGEST_FOOTER); i < last.length; i++) {
    const above = [...body.first, ...last.slice(Math.max(0, i - COMPARED_ROWS), i)];
    if (above.length === 0) continue;
    const rows = last.slice(i);
    const [row] = rows;
    const hasGap = (k: number): boolean => k > 0 && last[k].row > last[k - 1].row + 1;
    const isApart = hasGap(i) && !last.slice(0, i).some((_, k) => hasGap(k));
    const opening = ({ cells }: TextRow): [cell: string, above: string[]] => {
      const j = cells.findIndex(Boolean);
      return [cells[j], cellsIn(above, j)];
    };
    // A note fills one cell, or is split by a separator that its writer did not quote.
    const isThin = ({ filled, cells }: TextRow): boolean =>
      filled === 1 || (cells.length !== body.width && cells.length !== above[0].cells.length);
    const mayFollow = (other: TextRow): boolean =>
      (isThin(other) && body.width > 1) ||
      isProse(...opening(other)) ||
      standsOut(...opening(other));
    if (!rows.slice(1).every(mayFollow)) continue;

    const [cell, others] = opening(row);
    const refuse = (kind: string): Footer => ({
      rows,
      doubt: `${quote(textOf(row))} looks like ${kind}. Delete it, or set \`footer\` to ${rows.length} to pass over it, or to 0 if it is data.`,
    });
    if (isTotals(row, above, isApart, body)) return refuse("a row of totals");
    if (isNumber(cell) || isMissingMark(cell)) continue;
    const isOdd = standsOut(cell, others);
    const isNote =
      body.width === 1 ? isRemark(cell) && isProse(cell, others) : isProse(cell, others);
    const isLabeled = /[:：]$/.test(cell) && row.filled === 2;
    // Beside a first column that is sometimes blank, a lone cell further on may be data.
    const labelAt = above[0].cells.findIndex(Boolean);
    const isAlone =
      isThin(row) &&
      (row.cells.findIndex(Boolean) <= labelAt || above.every(({ cells }) => cells[labelAt]));
    if ((isAlone || isLabeled) && (isNote || (isApart && isOdd)))
      return rows.every((each) => each === row || isThin(each) || isRemark(opening(each)[0]))
        ? { rows }
        : refuse("a note");
    // In a full row, words where the data has numbers tell a split note from a person with an odd name.
    const isMisfit = row.cells.some(
      (own, j) => own && !isMissingMark(own) && j > 0 && standsOut(own, cellsIn(above, j)),
    );
    const isLone = row.filled === 1 && isAlone;
    if (
      isLone
        ? isApart || (isOdd && body.width > 1)
        : isNote && (isRemark(cell) || isMisfit || wordsIn(cell) > 2)
    )
      return refuse("a note");
  }
  return { rows: [] };
}
