import { allocate, createMarket } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const market = createMarket(generateCohort({ preset: "catalonia", size: 5000 }));
const summer = allocate(market, {
  rounds: [{ overbooking: 0.1, decline: 0.15, accept: 0.6 }, { decline: 0.1 }, {}],
});
console.log(summer.rounds);
