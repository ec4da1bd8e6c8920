import { preferenceBounds, rankOrderedLogit, stabilityLogit } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const cohort = generateCohort({ preset: "iran", size: 1000, programs: 20, listCap: 12 });
const formula = "rank ~ I(distance/100) + selectivity + sameRegion";
const pairs = { sameRegion: { same: ["region", "campusRegion"] } } as const;

console.log(rankOrderedLogit(cohort, formula, { pairs, cluster: "city" }));
console.log(stabilityLogit(cohort, formula, { pairs }));
console.log(await preferenceBounds(cohort, formula, { pairs }));
