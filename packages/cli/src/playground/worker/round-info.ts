import type { Table } from "@adm/core";
import type { PreparedCohort } from "@adm/simulate";

const MOST_LEVELS = 50;

/** What the page says of a round before any policy runs. */
export interface RoundInfo {
  readonly description: string;
  /** The columns that rules can read, by table. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
  /** The columns that have few enough values to be groups. */
  readonly groupings: readonly string[];
  /** The groups that apply until the user chooses some. */
  readonly usualGroups: readonly unknown[];
  readonly firstApplicant: string;
}

function groupingsOf(applicants: Table): string[] {
  return [...applicants.columns].flatMap(([name, column]) => {
    const seen = new Set<number>();
    for (const value of column.kind === "text" ? column.codes : column.values)
      if (seen.add(value).size > MOST_LEVELS) return [];
    return name.toLowerCase() === "applicant" ? [] : [name];
  });
}

export function roundInfo(cohort: PreparedCohort, usualGroups: readonly unknown[] = []): RoundInfo {
  const tables = Object.entries(cohort.tables) as [string, Table][];
  const { programs } = cohort.tables;
  const programGroupings = groupingsOf(programs)
    .filter(
      (name) =>
        !/^(program|name|seats)$/i.test(name) && programs.columns.get(name)?.kind === "text",
    )
    .map((name) => `program.${name}`);
  return {
    description: String(cohort),
    columns: Object.fromEntries(tables.map(([name, table]) => [name, table.columnNames])),
    groupings: [...groupingsOf(cohort.tables.applicants), ...programGroupings],
    usualGroups,
    firstApplicant: cohort.market.applicantIds[0],
  };
}
