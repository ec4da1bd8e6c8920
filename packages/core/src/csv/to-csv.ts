import { type Column, textAt } from "../table/column";
import { type Data, toTable } from "../table/data";
import { isMissingWord } from "../table/number-text";
import { guard } from "./formula-guard";

const ROWS_PER_PIECE = 10_000;

/** Text in quotes, where it would otherwise be split or trimmed. */
export function quoted(text: string, always = false): string {
  return always || /[",;|\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function cellText(label: string): string {
  return quoted(guard(label), isMissingWord(label));
}

function cellWriter(column: Column): (row: number) => string {
  if (column.kind === "number") return (row) => textAt(column, row) ?? "";
  const cells = column.labels.map(cellText);
  return (row) => (column.codes[row] < 0 ? "" : cells[column.codes[row]]);
}

/**
 * The text of {@link toCsv} in pieces, for a table too large for one string.
 *
 * @example
 * await writeFile("applications.csv", csvPieces(applications));
 */
export function* csvPieces(data: Data): Generator<string> {
  const table = toTable(data);
  const [first, ...others] = [...table.columns.values()].map(cellWriter);
  yield `${table.columnNames.map(cellText).join(",")}\n`;
  for (let from = 0; from < table.rowCount; from += ROWS_PER_PIECE) {
    const lines: string[] = [];
    for (let row = from; row < Math.min(table.rowCount, from + ROWS_PER_PIECE); row++) {
      let line = first(row);
      for (const write of others) line += `,${write(row)}`;
      lines.push(line || '""');
    }
    yield `${lines.join("\n")}\n`;
  }
}

/**
 * A table as comma-separated text, with empty cells for missing values. Text that a spreadsheet would
 * run as a formula gets an apostrophe in front, which `parseCsv` takes off again.
 */
export function toCsv(data: Data): string {
  return [...csvPieces(data)].join("");
}
