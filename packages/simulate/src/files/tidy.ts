// What people leave in a sheet that they typed, and that would silently change a study.
import { type Column, Table, type TextColumn } from "@adm/core";
import { cellAt, faultAt, faultError, quote, relabel } from "@adm/core/authoring";

/** A column with more labels than this holds names or codes, in which letter case may matter. */
const MOST_CATEGORIES = 100;

/** Merges labels such as "female", "Female" and "female." into the commonest of them. */
function withOneSpelling(column: TextColumn): TextColumn {
  if (column.labels.length > MOST_CATEGORIES) return column;
  const counts = new Int32Array(column.labels.length);
  for (let row = 0; row < column.codes.length; row++)
    if (column.codes[row] >= 0) counts[column.codes[row]]++;
  const keyOf = (label: string): string =>
    label
      .normalize("NFKC")
      .toLowerCase()
      .replace(/(?<=\p{L})\.$/u, "");
  const rarestFirst = [...counts.keys()]
    .sort((a, b) => counts[a] - counts[b] || b - a)
    .map((code) => column.labels[code]);
  const spelling = new Map(rarestFirst.map((label) => [keyOf(label), label]));
  return relabel(column, (label) => spelling.get(keyOf(label)) ?? label);
}

/** A table with each category spelled one way. A last row of totals is an error. */
export function tidied(table: Table, isId: (header: string) => boolean): Table {
  const last = table.rowCount - 1;
  const columns = [...table.columns].map(([name, column]): [string, Column] => {
    if (!isId(name)) return [name, column.kind === "text" ? withOneSpelling(column) : column];
    const id = last > 0 ? String(cellAt(column, last)) : "";
    if (!/^((grand )?totals?|totalt|sum):?$/i.test(id)) return [name, column];
    throw faultError("invalid-data", [
      faultAt(table, name, last, `${quote(id)} looks like a row of totals. Delete that row.`),
    ]);
  });
  return new Table(columns, table.source);
}
