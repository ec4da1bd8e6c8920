import { admissionProbabilities, createMarket } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const market = createMarket(generateCohort({ preset: "norway", size: 5000 }));
const chances = await admissionProbabilities(market);
console.log(chances.choices);

// Someone who is not in the cohort.
console.log(chances.chancesOf({ score: 48, list: market.programIds.slice(0, 3) }));
