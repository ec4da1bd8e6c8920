// From an office's own column names and layout to ours.
import { AdmError, join, rename, select, type Table } from "@adm/core";
import { matchColumn, quote, suggest } from "@adm/core/authoring";
import { stackChoices } from "@adm/matching";
import type { ColumnMapping } from "./settings";

/** The tables of one admissions round. */
export interface RoundTables {
  readonly programs: Table;
  readonly applications: Table;
  readonly applicants?: Table;
  readonly official?: Table;
}

/** The stem among `stems` of a header such as `choice3`. */
export function stemOf(header: string, stems: readonly string[]): string | undefined {
  const stem = /^(.*?)[\s_.#-]*\d+$/.exec(header)?.[1].toLowerCase();
  return stems.find((each) => each.toLowerCase() === stem);
}

function withOurNames(table: Table, columns: ColumnMapping): Table {
  const names = Object.entries(columns).flatMap(([ours, theirs]) => {
    const header = theirs
      .map((name) => matchColumn(table, name))
      .find((found) => found !== undefined);
    return header === undefined ? [] : [[ours, header]];
  });
  return rename(table, Object.fromEntries(names));
}

function checkMapping(tables: readonly Table[], columns: ColumnMapping): void {
  const headers = tables.flatMap((table) => table.columnNames);
  for (const [ours, theirs] of Object.entries(columns)) {
    if (
      tables.some((table) => theirs.some((name) => matchColumn(table, name))) ||
      headers.some((header) => stemOf(header, theirs))
    )
      continue;
    const message = `"columns" maps ${quote(ours)} to ${theirs.map(quote).join(" or ")}, which no file has. ${suggest(theirs[0] ?? "", headers)}`;
    throw new AdmError("unknown-column", message);
  }
}

function unstacked(
  wide: Table,
  given: Table | undefined,
  choice: string,
  columns: ColumnMapping,
): Pick<RoundTables, "applications" | "applicants"> {
  const stems = Object.entries(columns).flatMap(([ours, theirs]) => {
    const stem = wide.columnNames.map((header) => stemOf(header, theirs)).find(Boolean);
    return stem && ours !== "choice" ? [[ours, stem]] : [];
  });
  const { applications, applicants } = stackChoices(wide, {
    choice,
    perChoice: stems.length > 0 ? Object.fromEntries(stems) : undefined,
  });
  if (!given) return { applications, applicants };
  const [own, other] = [applicants, given].map((table) =>
    withOurNames(table, { applicant: ["applicant"] }),
  );
  const added = own.columnNames.filter((name) => name === "applicant" || !matchColumn(other, name));
  return {
    applications,
    applicants: join(other, select(own, added), { by: "applicant", unmatched: "keep" }),
  };
}

/** Renames the columns of each table, and stacks lists that are laid out wide. */
export function standardTables(tables: RoundTables, columns: ColumnMapping): RoundTables {
  const given = Object.entries(tables).filter(([, table]) => table) as [string, Table][];
  checkMapping(
    given.map(([, table]) => table),
    columns,
  );
  const renamed = {
    ...tables,
    ...Object.fromEntries(given.map(([role, table]) => [role, withOurNames(table, columns)])),
  };
  const { applications, applicants } = renamed;
  const choice = applications.columnNames
    .map((header) => stemOf(header, columns.choice ?? ["choice"]))
    .find(Boolean);
  if (!choice || matchColumn(applications, "program")) return renamed;
  return { ...renamed, ...unstacked(applications, applicants, choice, columns) };
}
