// What to study when the user has not said: the groups that the data offers, and policies to edit.
import type { Table } from "@adm/core";
import { columnOf, levelsOf, matchColumn, numbersOf } from "@adm/core/authoring";
import { standardDeviation } from "@adm/core/numeric";
import type { Policy } from "../policy/policy";
import type { RoundTables } from "./office-tables";

const MOST_LEVELS = 12;
const MOST_GROUPINGS = 6;

function hasFewLevels(table: Table, name: string): boolean {
  const column = columnOf(table, name);
  const seen = new Set<number>();
  for (const value of column.kind === "text" ? column.codes : column.values) {
    if (seen.add(value).size > MOST_LEVELS) return false;
  }
  return seen.size > 1 && seen.size < table.rowCount;
}

/** The first columns of the applicants that divide them into a few groups. */
export function likelyGroups(applicants: Table | undefined): string[] {
  if (!applicants) return [];
  return applicants.columnNames
    .filter((name) => hasFewLevels(applicants, name))
    .slice(0, MOST_GROUPINGS);
}

/** A bonus of about half a standard deviation of the scores, for the first group's last level. */
function exampleBonus(
  { applicants, applications }: RoundTables,
  [group]: readonly string[],
): Record<string, Policy> {
  const score = matchColumn(applications, "score");
  if (!applicants || !group || !score) return {};
  const spread = standardDeviation(numbersOf(applications, score).filter(Number.isFinite));
  const { labels, codes } = levelsOf(applicants, group);
  const column = /^[\p{L}_][\p{L}\d_]*$/u.test(group)
    ? `applicant.${group}`
    : `applicant[${JSON.stringify(group)}]`;
  const level =
    columnOf(applicants, group).kind === "text" ? JSON.stringify(labels.at(-1)) : labels.at(-1);
  const when = `${codes.includes(-1) ? `not isBlank(${column}) and ` : ""}${column} == ${level}`;
  return spread > 0
    ? { bonus: { bonuses: [{ points: Number((spread / 2).toPrecision(1)), when }] } }
    : {};
}

/** The text of a policies.json that runs as it stands on these tables. */
export function starterFile(tables: RoundTables): string {
  const groups = likelyGroups(tables.applicants);
  const policies = { current: {}, threeChoices: { listCap: 3 }, ...exampleBonus(tables, groups) };
  return `${JSON.stringify({ groups, policies }, null, 2)}\n`;
}
