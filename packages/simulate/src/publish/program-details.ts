import type { ProgramDetails, ProgramMover, ProgramQuota } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import type { Findings } from "../cohort/findings";
import { type Movers, moversAt } from "./movement";

/** The most movers who are named, in all and at one program under one policy. */
const MOST_NAMED = { inStudy: 40_000, atProgram: 50 };

function quotasAt({ runs }: Findings, policy: number): (program: number) => ProgramQuota[] {
  const { matching } = runs[policy];
  const { quotas } = matching.market;
  if (!quotas) return () => [];
  const table = matching.cutoffs();
  const [seats, admitted, cutoff] = ["seats", "admitted", "cutoff"].map((name) =>
    numbersOf(table, name),
  );
  const tiers = table.columns.has("tier") ? table.column("tier") : [];
  return (p) =>
    quotas.map(({ name }, k) => {
      const pool = p * quotas.length + k;
      const lowest = Number.isFinite(cutoff[pool]) ? cutoff[pool] : null;
      return {
        quota: name,
        seats: seats[pool],
        admitted: admitted[pool],
        cutoff: lowest,
        tier: tiers[pool] ?? undefined,
      };
    });
}

/** The function that gives what only the analyst sees of a program under one policy. */
export function detailsUnder(
  findings: Findings,
  policy: number,
  movers: Movers,
): (program: number) => ProgramDetails {
  const {
    market: { applicantIds, programIds },
    runs,
  } = findings;
  const allowed = MOST_NAMED.inStudy / Math.max(1, runs.length - 1) / 2;
  const most = Math.min(
    MOST_NAMED.atProgram,
    movers.people.length <= allowed ? Infinity : Math.floor(allowed / programIds.length),
  );
  const named = (end: Int32Array, other: Int32Array): ((p: number) => ProgramMover[]) => {
    const at = moversAt(movers, end, programIds.length);
    return (p) =>
      Array.from(most > 0 ? at(p) : [], (a) => ({
        applicant: applicantIds[a],
        program: programIds[other[a]] ?? null,
      }))
        .sort((x, y) => (x.applicant < y.applicant ? -1 : 1))
        .slice(0, most);
  };
  const quotas = quotasAt(findings, policy);
  const entering = named(movers.to, runs[0].matching.program);
  const leaving = named(movers.from, runs[policy].matching.program);
  return (p) => ({ quotas: quotas(p), entering: entering(p), leaving: leaving(p) });
}
