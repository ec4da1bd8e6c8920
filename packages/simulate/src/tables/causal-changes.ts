import type { StudySummary, Table } from "@adm/core";
import { tableOfRows } from "@adm/core/authoring";
import type { StudyCausalRow } from "../figures/row-types";

export function causalTable({
  causalOutcomes = [],
  groupings,
}: StudySummary): Table<StudyCausalRow> {
  const rows = causalOutcomes.flatMap(({ name: outcome, policies }) =>
    policies.flatMap(({ policy, movers, identified, everyone, groups }) => [
      { policy, outcome, grouping: null, level: null, ...everyone, movers, identified },
      ...groupings.flatMap(({ name: grouping, levels }, g) =>
        levels.map(({ level }, l) => ({
          ...{ policy, outcome, grouping, level },
          ...{ ...groups[g][l], movers: null, identified: null },
        })),
      ),
    ]),
  );
  return tableOfRows<StudyCausalRow>(
    [
      "policy",
      "outcome",
      "grouping",
      "level",
      "entering",
      "leaving",
      "change",
      "lower",
      "upper",
      "movers",
      "identified",
    ],
    rows,
  );
}
