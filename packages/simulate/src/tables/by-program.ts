import type { Table } from "@adm/core";
import { tableOfRows } from "@adm/core/authoring";
import { admittedBy, flowsBetween, turnoverBetween } from "../figures/movement";
import type { Findings } from "../cohort/findings";
import { membersByGroup } from "./by-group";
import type { StudyFlowRow, StudyProgramRow, StudyRepresentationRow } from "../figures/row-types";

export function programTable({
  names,
  runs,
  market: { programIds },
}: Findings): Table<StudyProgramRow> {
  const [baseline] = runs;
  const rows = runs.flatMap(({ matching, admitted, cutoffs }, k) => {
    const { entered, left } = turnoverBetween(
      baseline.matching.program,
      matching.program,
      programIds.length,
    );
    return programIds.map((program, p) => ({
      policy: names[k],
      program,
      seats: matching.market.seats[p],
      admitted: admitted[p],
      entered: entered[p],
      left: left[p],
      cutoff: cutoffs[p].cutoff,
      cutoffChange: cutoffs[p].cutoff - baseline.cutoffs[p].cutoff,
      tier: cutoffs[p].tier ?? null,
    }));
  });
  return tableOfRows(
    ["policy", "program", "seats", "admitted", "entered", "left", "cutoff", "cutoffChange", "tier"],
    rows,
  );
}

export function flowTable({ names, runs, market: { programIds } }: Findings): Table<StudyFlowRow> {
  const rows = runs.flatMap(({ matching }, k) =>
    flowsBetween(runs[0].matching.program, matching.program, programIds).map(
      ({ from, to, people }) => ({
        policy: names[k],
        from: programIds[from],
        to: programIds[to],
        people,
      }),
    ),
  );
  return tableOfRows(["policy", "from", "to", "people"], rows);
}

export function representationTable({
  names,
  runs,
  profiles,
  market: { programIds },
}: Findings): Table<StudyRepresentationRow> {
  const groups = membersByGroup(profiles).slice(1);
  const rows = runs.flatMap(({ matching, admitted: all }, k) => {
    const counts = groups.map(({ members }) =>
      admittedBy(
        members.map((a) => matching.program[a]),
        programIds.length,
      ),
    );
    return programIds.flatMap((program, p) =>
      groups.map(({ grouping, level, members }, g) => ({
        policy: names[k],
        program,
        grouping: grouping as string,
        level: level as string,
        admitted: counts[g][p],
        share: counts[g][p] / all[p],
        cohortShare: members.length / profiles.codes.length,
      })),
    );
  });
  return tableOfRows(
    ["policy", "program", "grouping", "level", "admitted", "share", "cohortShare"],
    rows,
  );
}
