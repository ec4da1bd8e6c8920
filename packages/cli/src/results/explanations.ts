import type { Table } from "@adm/core";
import type { Study } from "@adm/simulate";
import { withProgramNames } from "./program-names";

/** What one policy gives one applicant, with a line for each choice and quota that was tried. */
export interface Explanation<Choices = Table> {
  readonly policy: string;
  readonly program: string | null;
  readonly choices: Choices;
}

/** The names of a study's policies, the baseline first. */
export function policyNames(study: Study): readonly string[] {
  return study.placements.columnNames.slice(1);
}

export function explainApplicant(study: Study, applicant: string): Explanation[] {
  return policyNames(study).map((policy) => {
    const matching = study.matching(policy);
    const { market } = matching;
    const choices = withProgramNames(matching.explain(applicant), market);
    const placed = matching.program[market.applicantIds.indexOf(applicant)];
    return { policy, program: market.programIds[placed] ?? null, choices };
  });
}
