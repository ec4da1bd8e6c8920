import { derive } from "@adm/core";
import { applyRules, createMarket, deferredAcceptance, inferRules } from "@adm/matching";
import { generateCohort } from "@adm/synth";

// Generated records that say who got an offer. Their scores and seats will not be read.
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
console.log(rules);
console.log(deferredAcceptance(rules.market(cohort))); // any cohort, under the recovered rules
