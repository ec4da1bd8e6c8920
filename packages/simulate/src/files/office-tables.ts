// From an office's own layout to ours.
import { join, rename, select, type Table } from "@adm/core";
import { matchColumn } from "@adm/core/authoring";
import { stackChoices } from "@adm/matching";

/** The tables of one admissions round. */
export interface RoundTables {
  readonly programs: Table;
  readonly applications: Table;
  readonly applicants?: Table;
  readonly official?: Table;
}

/** The tables with lists that are laid out wide stacked. `stems` names the columns that are numbered. */
export function stacked(tables: RoundTables, stems: readonly string[]): RoundTables {
  if (stems.length === 0) return tables;
  const others = stems.filter((stem) => stem !== "choice").map((stem) => [stem, stem]);
  const { applications, applicants } = stackChoices(tables.applications, {
    perChoice: others.length > 0 ? Object.fromEntries(others) : undefined,
  });
  if (!tables.applicants) return { ...tables, applications, applicants };
  const [own, other] = [applicants, tables.applicants].map((table): Table =>
    rename(table, { applicant: matchColumn(table, "applicant") ?? "applicant" }),
  );
  const added = own.columnNames.filter((name) => name === "applicant" || !matchColumn(other, name));
  return {
    ...tables,
    applications,
    applicants: join(other, select(own, added), { by: "applicant", unmatched: "keep" }),
  };
}
