// The whole story on a generated cohort: a cancelled exam, a quota, a list cap, outcomes and intervals.
import { join } from "@adm/core";
import { logit, ols } from "@adm/regression";
import type { StudyFiles } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

export function generatedStudy(): StudyFiles {
  const lastYear = generateCohort({ preset: "catalonia", size: 20_000, seed: "last year" });
  const { applicants, programs, applications } = generateCohort({
    preset: "catalonia",
    size: 20_000,
  });

  const exam = ols(lastYear.applicants, "exam ~ gpa + track");
  const students = join(
    join(lastYear.outcomes, lastYear.applicants, { by: "applicant" }),
    lastYear.programs,
    { by: "program" },
  );
  const credits = ols(students, "credits ~ gpa + exam | field");
  const dropout = logit(students, "dropout ~ gpa + exam | field");

  const score = "0.6 * gpa + 0.4 * exam";
  const policies = {
    "today's rule": { score },
    "predicted exam": {
      score,
      predicted: { exam: { model: exam, reference: lastYear.applicants, passMark: 4 } },
    },
    "low-income quota": {
      score,
      quotas: [{ name: "low income", share: 0.3, eligibility: 'income == "low"' }],
    },
    "three choices": { score, listCap: 3 },
  };
  return {
    cohort: { applicants, programs, applications },
    options: {
      policies,
      groups: ["gender", "income"],
      outcomes: { credits, dropout: { model: dropout, better: "lower" } },
      replicates: 40,
      generated: true,
    },
    unused: [],
  };
}
