// Finds the separator and the header from the first rows of a file.
import { readNumber } from "../table/number-text";

/** The separators that are recognized, with the one least likely to stand inside a cell first. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLED_RECORDS = 60;

interface SampleRecord {
  readonly cells: readonly string[];
  /** How many cells are not blank. */
  readonly filled: number;
  /** Whether a quote stands inside an unquoted cell, which the wrong separator causes. */
  readonly strayQuote: boolean;
  /** Its row as a spreadsheet numbers it, and the position just past it. */
  readonly row: number;
  readonly end: number;
}

/** Where a file's table starts. */
export interface Layout {
  readonly separator: string;
  readonly header: SampleRecord;
}

function sampleRecords(text: string, separator: string): SampleRecord[] {
  const cell = new RegExp(
    `(?: *"((?:[^"]|"")*)" *|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`,
    "y",
  );
  const records: SampleRecord[] = [];
  for (let row = 1; cell.lastIndex < text.length && records.length < SAMPLED_RECORDS; row++) {
    const cells: string[] = [];
    let strayQuote = false;
    for (let ending = separator; ending === separator;) {
      const match = cell.exec(text) as RegExpExecArray;
      cells.push((match[1]?.replaceAll('""', '"') ?? match[2]).trim());
      strayQuote ||= match[2]?.includes('"') ?? false;
      ending = match[3];
    }
    const filled = cells.filter(Boolean).length;
    if (filled > 0) records.push({ cells, filled, strayQuote, row, end: cell.lastIndex });
  }
  return records;
}

function hasNumber({ cells }: SampleRecord): boolean {
  return cells.some(
    (cell) =>
      /\d/.test(cell) && [readNumber(cell, "."), readNumber(cell, ",")].some(Number.isFinite),
  );
}

/** The first record, unless a title or export details stand above a row that is all names. */
function findHeader(records: readonly SampleRecord[]): SampleRecord | undefined {
  const widest = Math.max(...records.map(({ filled }) => filled));
  const isPreamble = ({ cells, filled }: SampleRecord): boolean => {
    if (/^#\s|^sep=|:$/.test(cells[0]) && filled <= 2) return true;
    const namesAllButRowLabels = cells[0] === "" && filled === widest - 1;
    return filled < widest && filled <= Math.max(2, widest / 2) && !namesAllButRowLabels;
  };
  const header = records.find((record) => !isPreamble(record));
  return header && !hasNumber(header) ? header : records[0];
}

/** The layout under which all rows, or else the most, are as wide as the header; undefined for an empty file. */
export function findLayout(text: string, given: string | undefined): Layout | undefined {
  const declared = given ?? /^"?sep=([\t;|,])/i.exec(text)?.[1];
  let best: Layout | undefined;
  let mostFitting = -1;
  for (const separator of declared ? [declared] : SEPARATORS) {
    const records = sampleRecords(text, separator);
    const header = findHeader(records);
    if (!header) continue;
    const width = header.cells.length;
    const isRegular = records.every(
      ({ cells, strayQuote }) => cells.length === width && !strayQuote,
    );
    if (isRegular && width > 1) return { separator, header };
    const fits = ({ cells, row, strayQuote }: SampleRecord): boolean =>
      row >= header.row && !strayQuote && cells.length > 1 && cells.length <= width;
    const fitting = records.filter(fits).length;
    if (fitting > mostFitting) [best, mostFitting] = [{ separator, header }, fitting];
  }
  return best;
}
