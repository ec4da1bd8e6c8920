import { stabilityLogit } from "@adm/matching";
import { comparePolicies, listCapStudy, listStrategy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const cohort = generateCohort({ preset: "iran", size: 2000 });
const utilities = stabilityLogit(cohort, "placed ~ distance + selectivity + field");

const study = await listCapStudy(cohort, { caps: [3, 10, 100], utilities, groups: ["income"] });
console.log(`${study}\n${study.byGroup}`);

const lists = listStrategy({ utilities });
const policies = { now: { listCap: 100, lists }, three: { listCap: 3, lists } };
console.log(await comparePolicies(cohort, { policies }));
