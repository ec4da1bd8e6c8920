import { allocate, auditAllocation, createMarket, maximizeOutcomes } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const market = createMarket(generateCohort({ preset: "catalonia", size: 5000 }));

const summer = allocate(market, {
  rounds: [{ overbooking: 0.1, decline: 0.15, accept: 0.6 }, { decline: 0.1 }, {}],
});
console.log(summer.rounds);

// A model in place of the column would predict an outcome for each choice.
console.log(maximizeOutcomes(market, { outcome: "gpa" }));

const official = allocate(market, { mechanism: "boston" }).toTable();
console.log(auditAllocation(market, official));
