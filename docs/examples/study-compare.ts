import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const cohort = generateCohort({ preset: "catalonia", size: 5_000 });
const score = "0.6 * gpa + 0.4 * exam";
const quota = { name: "low income", share: 0.25, eligibility: 'income == "low"' };

const study = await comparePolicies(cohort, {
  policies: { current: { score }, noExam: { score: "gpa" }, reserve: { score, quotas: [quota] } },
  groups: ["gender", "income", ["gender", "income"]],
  replicates: 20,
  generated: true,
});

console.log(study); // blurred, and safe to publish
console.log(study.groups); // exact, for the analyst
console.log(study.matching("noExam").explain("A17"));
