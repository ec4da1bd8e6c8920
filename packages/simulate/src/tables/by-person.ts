import { type Column, Table } from "@adm/core";
import { PASSES, REALLY_FAILED, REALLY_PASSED } from "../predictions/predicted-scores";
import type { Findings } from "../cohort/findings";
import { tableOfRows } from "./rows";

const CROSSINGS = new Map([
  [PASSES | REALLY_FAILED, "newly passing"],
  [REALLY_PASSED, "newly failing"],
]);

export function placementTable({ market, names, runs }: Findings): Table {
  const codes = new Int32Array(market.applicantIds.length).map((_, a) => a);
  return new Table([
    ["applicant", { kind: "text", codes, labels: market.applicantIds }],
    ...runs.map(({ matching }, k): [string, Column] => [
      names[k],
      { kind: "text", codes: matching.program, labels: market.programIds },
    ]),
  ]);
}

export function outcomeTable({ market, names, runs, placements, outcomes }: Findings): Table {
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
          extrapolated: outside?.[k][a],
        })),
    ),
  );
  return tableOfRows(
    ["policy", "outcome", "applicant", "program", "predicted", "extrapolated"],
    rows,
  );
}

export function predictedScoreTable({ market, names, runs }: Findings): Table {
  const rows = runs.flatMap(({ predicted }, k) =>
    predicted.flatMap(({ column, values, real, pass }) =>
      market.applicantIds.map((applicant, a) => ({
        policy: names[k],
        column,
        applicant,
        predicted: values[a],
        real: real?.[a],
        crossing: pass && CROSSINGS.get(pass.marks[a]),
      })),
    ),
  );
  return tableOfRows(["policy", "column", "applicant", "predicted", "real", "crossing"], rows);
}
