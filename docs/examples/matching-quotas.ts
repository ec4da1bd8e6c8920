import { applyRules, createMarket, deferredAcceptance, norwayRules } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const market = createMarket(generateCohort({ preset: "norway", size: 5000 }));

const reserved = applyRules(market, {
  score: "10 * gpa + sciencePoints",
  bonuses: [{ name: "rural", points: 1.5, when: 'citySize == "small"' }],
  eligibility: "qualified",
  quotas: [{ name: "lowIncome", share: 0.15, eligibility: 'income == "low"' }],
  precedence: ["open", "lowIncome"],
});
console.log(deferredAcceptance(reserved).cutoffs());

const capped = applyRules(market, {
  score: "gpa",
  sharedCaps: [{ name: "placements", seats: 100, programs: 'field == "nursing"' }],
});
console.log(deferredAcceptance(capped));

console.log(deferredAcceptance(applyRules(market, norwayRules())).explain("A17"));
