import { comparePolicies } from "@adm/simulate";
import { assessSynthetic, fitPopulation, generateCohort } from "@adm/synth";

// A generated cohort stands in for the confidential files.
const confidential = generateCohort({ size: 3000 });
const population = await fitPopulation(confidential, { privacy: "none" });
console.log(population.clusters);

// Does a study of the generated people give the same answers?
const policies = { current: {}, twoChoices: { listCap: 2 } };
const assessment = await assessSynthetic(confidential, population.sample(3000), {
  study: (cohort) => comparePolicies(cohort, { policies, groups: ["gender"] }),
});
console.log(assessment.policies?.table);
