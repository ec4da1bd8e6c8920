import { join, select } from "@adm/core";
import { createMarket, deferredAcceptance } from "@adm/matching";
import {
  createAccountant,
  fitSynthesizer,
  generateCohort,
  privateHistogram,
  privateMean,
} from "@adm/synth";

const cohort = generateCohort({ preset: "norway", size: 20_000 });
const offers = join(deferredAcceptance(createMarket(cohort)).toTable(), cohort.applicants, {
  by: "applicant",
});

// From public knowledge, never from the data.
const domain = {
  gender: ["female", "male"],
  income: ["low", "middle", "high"],
  gpa: { min: 1, max: 6, decimals: 2 },
  rank: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
};
const accountant = createAccountant({ epsilon: 1.2, delta: 1e-6 });
const shared = { domain, accountant, person: "applicant" };

// The Norwegian paper's release: the priority of each offer, by gender.
console.log(privateHistogram(offers, ["gender", "rank"], { ...shared, epsilon: 0.01 }));
console.log(privateMean(cohort.applicants, "gpa", { ...shared, epsilon: 0.1 }));

const columns = select(cohort.applicants, ["applicant", "gender", "income", "gpa"]);
const synthesizer = await fitSynthesizer(columns, {
  privacy: { epsilon: 1, delta: 1e-6, domain, accountant },
  person: "applicant",
});
console.log(synthesizer.sample(5));
console.log(accountant); // ε = 0.09 is left
