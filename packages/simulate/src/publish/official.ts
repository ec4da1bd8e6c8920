import type { OfficialAgreement, OfficialCause } from "@adm/core";
import { codesIn, labelsOf } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import type { AllocationAudit } from "@adm/matching";
import { crossing, type ProfileRows, type Sources } from "./divisions";
import { countWhere } from "./marks";

/** Fewer people than this could be the blur alone. */
const FEWEST_WITH_CAUSE = 15;

function causesOf(
  sources: Sources,
  audit: AllocationAudit,
  differing: Int32Array,
): OfficialCause[] {
  const { findings, veil, everyone, divisions } = sources;
  const names = audit.causes.column("cause").map(String).sort();
  const codes = codesIn(labelsOf(audit.differences, "cause"), names);
  const causeOf = new Int32Array(findings.market.applicantIds.length).fill(-1);
  for (const [row, a] of differing.entries()) causeOf[a] = codes[row];
  const cellsOf = crossing(sources, causeOf, names.length);
  const counted = (
    rows: ProfileRows,
    whom: readonly Pick<OfficialCause, "group">[],
  ): OfficialCause[] => {
    const cells = cellsOf(rows);
    return whom.flatMap((group, row) =>
      names.map((cause, c) => ({ cause, ...group, people: veil.count(cells.at(row, c)) })),
    );
  };
  const byProgram = veil.blur ? [] : audit.causesByProgram.toRows();
  return [
    ...counted(everyone, [{}]),
    ...divisions.flatMap((division) => {
      const { name: grouping, levels } = division.grouping;
      return counted(
        division,
        levels.map(({ level }) => ({ group: { grouping, level } })),
      );
    }),
    ...byProgram.map(({ cause, program, applicants }) => ({ cause, program, people: applicants })),
  ]
    .filter(({ people }) => veil.isEnough(people, FEWEST_WITH_CAUSE))
    .sort((x, y) => y.people - x.people);
}

/** How far the baseline reproduces the real offers, and why it does not. */
export function agreementOf(sources: Sources): { official?: OfficialAgreement } {
  const { official, runs, market } = sources.findings;
  if (!official) return {};
  const { program, audit } = official;
  const differing = codesIn(labelsOf(audit.differences, "applicant"), market.applicantIds);
  const differs = new Uint8Array(program.length);
  for (const a of differing) differs[a] = 1;
  const seats = sum(runs[0].matching.market.seats);
  return {
    official: {
      offers: countWhere(sources, (a) => program[a] >= 0, seats),
      reproduced: countWhere(sources, (a) => program[a] >= 0 && !differs[a], seats),
      causes: causesOf(sources, audit, differing),
    },
  };
}
