import { ols } from "@adm/regression";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const lastYear = generateCohort({ preset: "catalonia", size: 10_000, seed: 1 }).applicants;
const thisYear = generateCohort({ preset: "catalonia", size: 10_000, seed: 2 });
const model = ols(lastYear, "exam ~ gpa + track");

const rules = { score: "0.6 * gpa + 0.4 * exam", eligibility: "exam >= 4" };
const study = await comparePolicies(thisYear, {
  policies: {
    held: rules,
    cancelled: { ...rules, predicted: { exam: { model, reference: lastYear, passMark: 4 } } },
  },
  groups: ["income"],
  generated: true,
});
console.log(study.groups);
console.log(study.passMarks);
