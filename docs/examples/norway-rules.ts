import { derive } from "@adm/core";
import {
  admissionProbabilities,
  applyRules,
  createMarket,
  deferredAcceptance,
  inferRules,
} from "@adm/matching";
import { generateCohort } from "@adm/synth";

// Records that say who got an offer. The inference reads neither their scores nor their seats.
const cohort = generateCohort({ preset: "norway", size: 10_000 });
const market = applyRules(createMarket(cohort), { eligibility: "qualified" });
const offered = new Float64Array(cohort.applications.rowCount);
for (const choice of deferredAcceptance(market).choice) if (choice >= 0) offered[choice] = 1;
const records = { ...cohort, applications: derive(cohort.applications, { offered }) };

const rules = await inferRules(
  records,
  "offered ~ I(10 * gpa) + sciencePoints + pmin(age - 19, 4) + military + gender",
  { qualified: "qualified" },
);
console.log(rules); // weights of 1, 1, 2, 2 and 0; gender points appear in rules.schemes

// The recovered rules give a market for any cohort with these programs.
console.log(await admissionProbabilities(rules.market(cohort), { replicates: 100 }));
