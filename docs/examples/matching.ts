import { blockingPairs, createMarket, deferredAcceptance } from "@adm/matching";

const market = createMarket({
  programs: [
    { program: "law", seats: 1 },
    { program: "art", seats: 1 },
  ],
  applications: [
    { applicant: "Ana", program: "law", rank: 1, score: 8.1 },
    { applicant: "Ana", program: "art", rank: 2, score: 8.4 },
    { applicant: "Bo", program: "law", rank: 1, score: 9.0 },
  ],
});
const matching = deferredAcceptance(market);

console.log(matching); // Ana gets art, and Bo law
console.log(matching.cutoffs());
console.log(matching.explain("Ana")); // law: the score of 8.1 is below the cutoff of 9
console.log(blockingPairs(market, matching).rowCount); // 0
