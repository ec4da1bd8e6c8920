import { AdmError, type Market, type Table } from "@adm/core";
import { levelsOf, matchColumn, tableOfRows } from "@adm/core/authoring";
import { openTable, valuesAt } from "../market/market-tables";
import type { Cause } from "./differences";

/** How many applicants differ for one cause. */
export type CauseRow = { cause: Cause; applicants: number };

/** The same at the program where the cause lies. */
export type ProgramCauseRow = { program: string; cause: Cause; applicants: number };

/** The same in one group. */
export type GroupCauseRow = {
  grouping: string;
  level: string | null;
  cause: Cause;
  applicants: number;
  /** The group's share of all who differ for this cause. */
  share: number;
  /** The group's share of all applicants. A far higher `share` points to a rule about the group. */
  cohortShare: number;
};

/** Counts each pair of a key and a cause, the most frequent first, with knock-on effects last. */
function countCauses<Key>(
  causes: readonly Cause[],
  keyOf: (i: number) => Key,
): (CauseRow & { key: Key })[] {
  const rows = new Map<string, CauseRow & { key: Key }>();
  causes.forEach((cause, i) => {
    const id = `${cause}\n${String(keyOf(i))}`;
    const row = rows.get(id) ?? { key: keyOf(i), cause, applicants: 0 };
    row.applicants++;
    rows.set(id, row);
  });
  const isLast = ({ cause }: CauseRow): number => Number(cause === "knock-on");
  return [...rows]
    .sort(
      ([i, x], [j, y]) => isLast(x) - isLast(y) || y.applicants - x.applicants || (i < j ? -1 : 1),
    )
    .map(([, row]) => row);
}

export function byCause(causes: readonly Cause[]): Table<CauseRow> {
  return tableOfRows<CauseRow>(
    ["cause", "applicants"],
    countCauses(causes, () => 0),
  );
}

export function byProgram(
  causes: readonly Cause[],
  programs: readonly string[],
): Table<ProgramCauseRow> {
  const rows = countCauses(causes, (i) => programs[i]).map((row) => ({ ...row, program: row.key }));
  return tableOfRows<ProgramCauseRow>(["program", "cause", "applicants"], rows);
}

/** `causes` are those of the `differing` applicants, and `groups` columns of the applicants. */
export function byGroup(
  market: Market,
  differing: Int32Array,
  causes: readonly Cause[],
  groups: readonly string[],
): Table<GroupCauseRow> {
  const totals = new Map(countCauses(causes, () => 0).map((row) => [row.cause, row.applicants]));
  const rows = groups.flatMap((grouping) => {
    const given = market.tables?.applicants;
    if (!given)
      throw new AdmError(
        "invalid-option",
        "Groups are columns of the applicants, so give that table too.",
      );
    const table = openTable(given);
    const { codes, labels } = levelsOf(table, matchColumn(table, grouping) ?? grouping);
    const level = given.rows ? valuesAt(codes, given.rows) : codes;
    const sizes = new Map<number, number>();
    for (const code of level) sizes.set(code, (sizes.get(code) ?? 0) + 1);
    return countCauses(causes, (i) => level[differing[i]]).map(({ key, cause, applicants }) => ({
      grouping,
      level: labels[key] ?? null,
      cause,
      applicants,
      share: applicants / (totals.get(cause) as number),
      cohortShare: (sizes.get(key) as number) / level.length,
    }));
  });
  return tableOfRows<GroupCauseRow>(
    ["grouping", "level", "cause", "applicants", "share", "cohortShare"],
    rows,
  );
}
