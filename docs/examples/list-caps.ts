import { stabilityLogit } from "@adm/matching";
import { comparePolicies, listCapStudy, listStrategy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const cohort = generateCohort({ preset: "iran", size: 1500 });
const utilities = stabilityLogit(cohort, "placed ~ distance + selectivity");

console.log(await listCapStudy(cohort, { caps: [3, 10, 100], utilities, replicates: 3 }));

const lists = listStrategy({ utilities });
const policies = { now: { listCap: 100, lists }, three: { listCap: 3, lists } };
console.log(await comparePolicies(cohort, { policies }));
