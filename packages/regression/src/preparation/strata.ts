import { AdmError, type Table } from "@adm/core";
import { crossLevels, levelsOf, plural, quote } from "@adm/core/authoring";

/** Rows divided by the labels of some columns. */
export interface Strata {
  /** Each row's stratum, or −1 where one of its labels is blank. */
  readonly codes: Int32Array;
  /** The labels of each stratum, joined by " × "; "all" if there are no columns. */
  readonly labels: readonly string[];
}

/** The combinations of the columns' labels that occur, in sorted order. */
export function strataOf(table: Table, columns: readonly string[]): Strata {
  const levels = columns.map((name) => levelsOf(table, name));
  if (levels.length === 1) return levels[0];
  const { codes, firstRows } = crossLevels(levels, table.rowCount);
  const labelAt = (row: number): string =>
    levels.map((column) => column.labels[column.codes[row]]).join(" × ") || "all";
  return { codes, labels: Array.from(firstRows, labelAt) };
}

/** The values of each stratum, in row order, without the missing ones. */
export function splitValues(values: Float64Array, { codes, labels }: Strata): Float64Array[] {
  const counts = new Int32Array(labels.length);
  for (let row = 0; row < codes.length; row++)
    if (codes[row] >= 0 && !Number.isNaN(values[row])) counts[codes[row]]++;
  const parts = Array.from(counts, (count) => new Float64Array(count));
  for (let row = codes.length - 1; row >= 0; row--)
    if (codes[row] >= 0 && !Number.isNaN(values[row]))
      parts[codes[row]][--counts[codes[row]]] = values[row];
  return parts;
}

const MOST_GROUPS = 3000;

/** Refuses a column such as an id, where each group would get a curve or a matrix of its own. */
export function limitGroups(strata: Strata, columns: readonly string[], caller: string): Strata {
  if (strata.labels.length <= MOST_GROUPS) return strata;
  const groups = plural(strata.labels.length, "group");
  const message = `${caller}: ${quote(columns.join(" × "))} has ${groups}, and the limit is ${plural(MOST_GROUPS, "group")}.`;
  throw new AdmError("limit-exceeded", message);
}

/** The strata of some rows, less those that none of them is in. */
export function takeStrata({ codes, labels }: Strata, rows: Int32Array): Strata {
  const used = new Uint8Array(labels.length);
  for (const row of rows) if (codes[row] >= 0) used[codes[row]] = 1;
  const kept: string[] = [];
  const position = Int32Array.from(labels, (label, code) =>
    used[code] ? kept.push(label) - 1 : -1,
  );
  return { codes: rows.map((row) => (codes[row] < 0 ? -1 : position[codes[row]])), labels: kept };
}
