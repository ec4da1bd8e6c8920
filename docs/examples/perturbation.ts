import { derive } from "@adm/core";
import { ols } from "@adm/regression";
import { perturbScores } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const lastYear = generateCohort({ preset: "catalonia", size: 4000, seed: 1 });
const { applicants, programs, applications } = generateCohort({
  preset: "catalonia",
  size: 4000,
  seed: 2,
});
const predicted = ols(lastYear.applicants, "exam ~ gpa + track").predict(applicants);

const result = await perturbScores(derive(applicants, { predicted }), {
  score: "exam",
  groups: "income",
  bias: { low: -0.4, middle: -0.2 },
  predicted: "predicted",
  market: { programs, applications, policy: { score: "0.6 * gpa + 0.4 * exam" } },
  replicates: 20,
});
console.log(result);
