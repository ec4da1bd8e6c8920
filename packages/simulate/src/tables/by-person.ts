import { type Column, Table } from "@adm/core";
import { idColumn, labelColumn, tableOfRows } from "@adm/core/authoring";
import { PASSES, REALLY_FAILED, REALLY_PASSED } from "../predictions/predicted-scores";
import type { Findings } from "../cohort/findings";
import type {
  StudyOutcomeRow,
  StudyPlacementRow,
  StudyPredictedScoreRow,
} from "../figures/row-types";

const CROSSINGS = new Map([
  [PASSES | REALLY_FAILED, "newly passing"],
  [REALLY_PASSED, "newly failing"],
]);

export function placementTable({ market, names, runs }: Findings): Table<StudyPlacementRow> {
  return new Table([
    ["applicant", idColumn(market.applicantIds)],
    ...runs.map(({ matching }, k): [string, Column] => [
      names[k],
      labelColumn(matching.program, market.programIds),
    ]),
  ]);
}

export function outcomeTable({
  market,
  names,
  runs,
  placements,
  outcomes,
}: Findings): Table<StudyOutcomeRow> {
  const rows = runs.flatMap(({ matching: { program } }, k) =>
    outcomes.flatMap(({ name, outside }, o) =>
      Array.from(program.keys())
        .filter((a) => program[a] >= 0)
        .map((a) => ({
          policy: names[k],
          outcome: name,
          applicant: market.applicantIds[a],
          program: market.programIds[program[a]],
          predicted: placements[k].outcomes[o][a],
          extrapolated: outside?.[k][a] ?? null,
        })),
    ),
  );
  return tableOfRows(
    ["policy", "outcome", "applicant", "program", "predicted", "extrapolated"],
    rows,
  );
}

export function predictedScoreTable({
  market,
  names,
  runs,
}: Findings): Table<StudyPredictedScoreRow> {
  const rows = runs.flatMap(({ predicted }, k) =>
    predicted.flatMap(({ column, values, real, pass }) =>
      market.applicantIds.map((applicant, a) => ({
        policy: names[k],
        column,
        applicant,
        predicted: values[a],
        real: real?.[a] ?? null,
        crossing: (pass && CROSSINGS.get(pass.marks[a])) ?? null,
      })),
    ),
  );
  return tableOfRows(["policy", "column", "applicant", "predicted", "real", "crossing"], rows);
}
