// From an office's own column names to ours.
import { rename, type Table } from "@adm/core";
import { type Faults, matchColumn, numberInHeader, quote, suggest } from "@adm/core/authoring";
import type { ColumnMapping, TableRole } from "./settings";

const NEEDED: Readonly<Record<TableRole, readonly string[]>> = {
  programs: ["program", "seats"],
  applications: ["applicant", "program", "rank"],
  applicants: ["applicant"],
  official: ["applicant", "program"],
};

/** The office's names for one of our columns. */
function theirNames(columns: ColumnMapping, ours: string): readonly string[] {
  return Object.hasOwn(columns, ours) ? [columns[ours]].flat() : [];
}

/** Whether a header holds ids, which are read as text whatever they look like. */
export function isId(header: string, columns: ColumnMapping): boolean {
  const isNamed = (name: string): boolean => name.toLowerCase() === header.toLowerCase();
  return (
    ["applicant", "program", "choice"].some((ours) =>
      [ours, ...theirNames(columns, ours)].some(isNamed),
    ) ||
    ["choice", ...theirNames(columns, "choice")].some(
      (stem) => numberInHeader(header, stem) !== undefined,
    )
  );
}

/** The headers of a wide table that go with each choice, by number: a stem's, or those listed in order. */
function perChoice(table: Table, theirs: readonly string[]): [number, string][] {
  const listed = theirs.flatMap((name) => matchColumn(table, name) ?? []);
  if (listed.length > 1) return listed.map((header, i) => [i + 1, header]);
  return table.columnNames.flatMap((header) =>
    theirs.flatMap((stem): [number, string][] => {
      const number = numberInHeader(header, stem);
      return number === undefined ? [] : [[number, header]];
    }),
  );
}

/** A table with our column names. */
export interface Renamed {
  readonly table: Table;
  /** Our name for each header that was mapped. */
  readonly names: ReadonlyMap<string, string>;
  /** For lists laid out wide, our names that are numbered by choice, `choice` among them. */
  readonly stems: readonly string[];
}

/** Renames a table's columns. Those of a wide list become `choice1`, `score1` and so on. */
export function withOurNames(table: Table, role: TableRole, columns: ColumnMapping): Renamed {
  const headerFor = (theirs: readonly string[]): string | undefined =>
    theirs.map((name) => matchColumn(table, name)).find((found) => found !== undefined);
  const mapping = { choice: "choice", ...columns };
  const isWide =
    role === "applications" &&
    headerFor([...theirNames(columns, "program"), "program"]) === undefined &&
    perChoice(table, theirNames(mapping, "choice")).length > 0;
  const names = new Map<string, string>();
  const stems: string[] = [];
  for (const ours of Object.keys(mapping)) {
    const theirs = theirNames(mapping, ours);
    const numbered = isWide && ours !== "applicant" ? perChoice(table, theirs) : [];
    for (const [number, header] of numbered) names.set(header, `${ours}${number}`);
    if (numbered.length > 0) stems.push(ours);
    const header = headerFor(theirs);
    if (numbered.length === 0 && header !== undefined) names.set(header, ours);
  }
  const renaming = [...names].map(([header, ours]) => [ours, header]);
  if (new Set(names.values()).size < names.size) return { table, names: new Map(), stems };
  return { table: rename(table, Object.fromEntries(renaming)), names, stems };
}

/** Reports each column that a table needs and lacks. */
export function checkColumns({ table, stems }: Renamed, role: TableRole, faults: Faults): void {
  for (const column of stems.length > 0 ? ["applicant"] : NEEDED[role]) {
    if (matchColumn(table, column)) continue;
    const wide =
      role === "applications" && column !== "applicant"
        ? ' For a column per choice, map "choice".'
        : "";
    const advice = `If yours has another name, map it in policies.json, as in "columns": { "${column}": "your header" }.${wide}`;
    const message = `there is no such column. ${suggest(column, table.columnNames)} ${advice}`;
    faults.add({ file: table.source.name, column, message }, "unknown-column");
  }
}

/** Reports each mapping to a header that none of the tables has. */
export function checkMapping(
  tables: readonly Table[],
  columns: ColumnMapping,
  faults: Faults,
): void {
  for (const ours of Object.keys(columns)) {
    const theirs = theirNames(columns, ours);
    const has = (table: Table): boolean =>
      theirs.some((name) => matchColumn(table, name)) || perChoice(table, theirs).length > 0;
    if (tables.some(has)) continue;
    const headers = [...new Set(tables.flatMap((table) => table.columnNames))];
    const where = tables.length === 1 ? `${tables[0].source.name} does not have` : "no file has";
    const message = `"columns" maps ${quote(ours)} to ${theirs.map(quote).join(" or ")}, which ${where}. ${suggest(theirs[0] ?? "", headers)}`;
    faults.add({ message }, "unknown-column");
  }
}
