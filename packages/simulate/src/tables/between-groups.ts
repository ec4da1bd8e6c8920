import type { StudySummary, Table } from "@adm/core";
import { tableOfRows } from "@adm/core/authoring";
import type { StudyDisplacementRow, StudySegregationRow } from "../figures/row-types";

export function segregationTable({
  policies,
  groupings,
}: StudySummary): Table<StudySegregationRow> {
  const rows = policies.flatMap(({ name: policy, segregation }) =>
    groupings.map(({ name: grouping }, g) => ({
      policy,
      grouping,
      index: segregation?.[g]?.value ?? null,
    })),
  );
  return tableOfRows(["policy", "grouping", "index"], rows);
}

export function displacementTable({
  policies,
  groupings,
}: StudySummary): Table<StudyDisplacementRow> {
  const rows = policies.flatMap(({ name: policy, displacements = [] }) =>
    displacements.flatMap((pairs, g) =>
      pairs.map((pair) => ({ policy, grouping: groupings[g].name, ...pair })),
    ),
  );
  return tableOfRows(["policy", "grouping", "displaced", "by", "people"], rows);
}
