import { select, summarize } from "@adm/core";
import { createMarket, deferredAcceptance } from "@adm/matching";
import { fitPopulation, generateCohort } from "@adm/synth";

const { applicants, programs, applications } = generateCohort({ size: 10_000, programs: 30 });
const domain = {
  gender: ["female", "male"],
  rank: { min: 1, max: 10 },
  score: { min: 20, max: 76 },
};
const population = await fitPopulation(
  {
    applicants: select(applicants, ["applicant", "gender"]),
    programs,
    applications: select(applications, ["applicant", "program", "rank", "score"]),
  },
  { privacy: { epsilon: 1, delta: 1e-6, domain } },
);

// Whatever follows from the population is private too, at no further cost.
const offers = deferredAcceptance(createMarket(population.sample(population.size))).toTable();
console.log(summarize(offers, { by: "rank" }));
