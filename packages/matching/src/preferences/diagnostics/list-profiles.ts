import type { ProfileRow, Table } from "@adm/core";
import { numbersOf, tableOfRows } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import { applicantOfChoices, openTable, valuesAt } from "../../allocation/market/market-tables";
import type { CohortLists } from "../design/cohort";

/** Some applicants under a name. */
export interface ApplicantGroup {
  readonly name: string;
  readonly has: (applicant: number) => boolean;
}

/** The length of each applicant's list. */
export function listLengths({ market }: CohortLists): Float64Array {
  return Float64Array.from(
    market.applicantIds,
    (_, a) => market.listStart[a + 1] - market.listStart[a],
  );
}

/** How many of the values equal each of 0, 1, 2 and so on. */
export function frequencies(values: ArrayLike<number>): number[] {
  const counts: number[] = [];
  for (let i = 0; i < values.length; i++) counts[values[i]] = (counts[values[i]] ?? 0) + 1;
  return Array.from(counts, (count) => count ?? 0);
}

/** The columns to follow along lists where none are named. */
export function usualVariables({ space }: CohortLists): string[] {
  return ["distance", "selectivity"].filter((name) => space.columnNames.includes(name));
}

/** A column of the programs, the pairs or the applications, for each choice. */
export function valuesOfChoices({ market, space }: CohortLists, name: string): Float64Array {
  const applications = market.tables?.applications;
  if (applications?.columns.has(name)) {
    const values = numbersOf(openTable(applications), name);
    return applications.rows ? valuesAt(values, applications.rows) : values;
  }
  return numbersOf(space.table([name], applicantOfChoices(market), market.program), name);
}

/** The mean of each choice's values by its position on the list: `group`, `variable`, `position`, `applicants`, `mean`. */
export function profileRows(
  { market }: CohortLists,
  variable: string,
  values: Float64Array,
  { name, has }: ApplicantGroup,
): ProfileRow[] {
  const { listStart } = market;
  const rows: ProfileRow[] = [];
  for (let a = 0; a + 1 < listStart.length; a++) {
    if (!has(a)) continue;
    for (let at = 0, c = listStart[a]; c < listStart[a + 1]; at++, c++) {
      rows[at] ??= { group: name, variable, position: at + 1, applicants: 0, mean: 0 };
      if (Number.isNaN(values[c])) continue;
      rows[at].applicants++;
      rows[at].mean += (values[c] - rows[at].mean) / rows[at].applicants;
    }
  }
  return rows.filter(({ applicants }) => applicants >= FEWEST_PEOPLE);
}

export function profileTable(rows: readonly ProfileRow[]): Table<ProfileRow> {
  return tableOfRows(["group", "variable", "position", "applicants", "mean"], rows);
}
