import { applyRules, createMarket, deferredAcceptance } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const market = createMarket(generateCohort({ preset: "norway", size: 5000 }));
const reserved = applyRules(market, {
  score: "10 * gpa + sciencePoints",
  bonuses: [{ points: 1.5, when: 'citySize == "small"' }],
  eligibility: "qualified",
  quotas: [{ name: "lowIncome", share: 0.15, eligibility: 'income == "low"' }],
});
console.log(deferredAcceptance(reserved).cutoffs());
