// What people leave in a sheet that they typed, and that would silently change a study.
import { type Column, Table, type TextColumn } from "@adm/core";
import {
  cellAt,
  faultAt,
  Faults,
  foldCategory,
  labelsOf,
  matchColumn,
  numbersOf,
  once,
  quote,
  relabel,
} from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";

/** A column with more labels than this holds names or codes, in which letter case may matter. */
const MOST_CATEGORIES = 100;

/** Merges labels such as "female", "Female" and "female." into the commonest of them. */
function merged(column: TextColumn): TextColumn {
  if (column.labels.length > MOST_CATEGORIES) return column;
  const counts = new Int32Array(column.labels.length);
  for (let row = 0; row < column.codes.length; row++)
    if (column.codes[row] >= 0) counts[column.codes[row]]++;
  const rarestFirst = [...counts.keys()]
    .sort((a, b) => counts[a] - counts[b] || b - a)
    .map((code) => column.labels[code]);
  const spelling = new Map(rarestFirst.map((label) => [foldCategory(label), label]));
  return relabel(column, (label) => spelling.get(foldCategory(label)) ?? label);
}

/** A table with each category spelled one way. */
export function withOneSpelling(table: Table, isId: (header: string) => boolean): Table {
  const columns = [...table.columns].map(([name, column]): [string, Column] => [
    name,
    column.kind === "text" && !isId(name) ? merged(column) : column,
  ]);
  return new Table(columns, table.source);
}

/** The rows whose seats are the sum of all the others, or of those since the last such row. */
function rowsThatSum(programs: Table, isUnnamed: (row: number) => boolean): number[] {
  const seats = numbersOf(programs, matchColumn(programs, "seats") as string, new Faults());
  const all = sum(seats);
  const rows: number[] = [];
  let running = 0;
  for (const [row, count] of seats.entries()) {
    const sumsRun = count === running && row - (rows.at(-1) ?? -1) > 2;
    const sumsAll = row === 0 && seats.length > 2 && 2 * count === all;
    running += count;
    if (count === 0 || !(sumsRun || sumsAll) || !isUnnamed(row)) continue;
    rows.push(row);
    running = 0;
  }
  return rows;
}

/** Whether the last row, and no other, holds nothing but its id. */
function endsBare(table: Table, id: string): boolean {
  const others = [...table.columns].filter(([name]) => name !== id);
  const isBare = (row: number): boolean =>
    others.every(([, column]) => cellAt(column, row) === null);
  if (!isBare(table.rowCount - 1)) return false;
  for (let row = 0; row < table.rowCount - 1; row++) if (isBare(row)) return false;
  return true;
}

/**
 * Reports totals, subtotals and notes among ids that are words too. Their shape alone cannot tell, but no
 * application names them.
 */
export function checkStrayRows(
  table: Table,
  role: "programs" | "applicants",
  applications: Table,
  faults: Faults,
): void {
  const ours = role === "programs" ? "program" : "applicant";
  const name = matchColumn(table, ours) as string;
  const { codes, labels } = labelsOf(table, name);
  const named = once(
    () => new Set(labelsOf(applications, matchColumn(applications, ours) as string).labels),
  );
  const isUnnamed = (row: number): boolean =>
    /^\D+$/.test(labels[codes[row]] ?? "") && !named().has(labels[codes[row]]);
  const last = table.rowCount - 1;
  const notes = role === "applicants" && last > 0 && endsBare(table, name) && isUnnamed(last);
  for (const row of role === "programs" ? rowsThatSum(table, isUnnamed) : notes ? [last] : []) {
    const kind = role === "programs" ? "a row of totals" : "a note";
    const message = `${quote(labels[codes[row]])} looks like ${kind}, and no application names it. Delete that row, or set \`footer\` to 0 if it is data.`;
    faults.add(faultAt(table, name, row, message));
  }
}
