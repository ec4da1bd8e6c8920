// The counts for everyone that rest on one more fact about each person.
import type { PassMarkFigures, PolicySummary, StudyOutcome } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { cellsBy, cellWhere } from "../disclosure/cells";
import { PASSES, REALLY_FAILED, REALLY_PASSED } from "../predictions/predicted-scores";
import type { Sources } from "./divisions";

/** The published count of the applicants for whom a condition holds. */
export function countWhere(
  { veil }: Sources,
  holds: (applicant: number) => unknown,
  ceiling?: number,
): number {
  return veil.count(cellWhere(veil.keys, holds), ceiling);
}

/** The seats of each quota, and the people admitted through it. */
export function quotasUnder({ findings, veil }: Sources, policy: number): PolicySummary["quotas"] {
  const { quota, market } = findings.runs[policy].matching;
  if (!quota || !market.quotas) return [];
  const admitted = cellsBy(veil.keys, quota, market.quotas.length);
  const passed = market.quotas.map(() => 0);
  return market.quotas.map(({ name, seats: own, passTo }, k) => {
    const seats = sum(own);
    if (passTo >= 0) passed[passTo] += seats + passed[k];
    return { quota: name, seats, admitted: veil.count(admitted.at(k), seats + passed[k]) };
  });
}

/** Who crosses the pass mark of each predicted score. */
export function passMarksUnder(sources: Sources, policy: number): PassMarkFigures[] {
  return sources.findings.runs[policy].predicted.flatMap(({ column, pass }) => {
    if (!pass) return [];
    const { marks, passMark, compared } = pass;
    const crossing = {
      newlyPassing: countWhere(sources, (a) => marks[a] === (PASSES | REALLY_FAILED)),
      newlyFailing: countWhere(sources, (a) => marks[a] === REALLY_PASSED),
    };
    const passing = countWhere(sources, (a) => marks[a] & PASSES);
    return [{ column, passMark, passing, ...(compared && { crossing }) }];
  });
}

/** Each outcome, with how many of its predictions are extrapolated. */
export function outcomesOf(sources: Sources): StudyOutcome[] {
  return sources.findings.outcomes.map(({ name, column, better, outside }) => ({
    name,
    ...(column !== undefined && { column }),
    better,
    extrapolated: outside?.map((flags) => countWhere(sources, (a) => flags[a])) ?? null,
  }));
}
