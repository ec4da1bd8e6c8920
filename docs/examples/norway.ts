import { mkdirSync, writeFileSync } from "node:fs";
import { norwayRules } from "@adm/matching";
import { comparePolicies } from "@adm/simulate";
import { assessSynthetic, fitPopulation, generateCohort } from "@adm/synth";

// A generated cohort stands in for the confidential files.
const confidential = generateCohort({ preset: "norway", size: 4000 });
const population = await fitPopulation(confidential, { privacy: "none" });
console.log(population);

// The saved population is what gets shared; `loadPopulation` opens it.
mkdirSync("out", { recursive: true });
writeFileSync("out/population.json", JSON.stringify(population));

// Do studies of the generated people give the answers that the confidential ones give?
const policies = {
  current: norwayRules(),
  noAgePoints: { score: "10 * gpa + sciencePoints", eligibility: "qualified" },
};
const assessment = await assessSynthetic(confidential, population.sample(4000), {
  study: (cohort) => comparePolicies(cohort, { policies, groups: ["gender"] }),
});
console.log(assessment.policies?.table);
