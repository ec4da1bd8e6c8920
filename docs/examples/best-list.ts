import { admissionBeliefs, optimalPortfolio } from "@adm/matching";

const history = { program: ["law", "physics", "accounting"], lastRank: [900, 1100, 2500] };
const beliefs = admissionBeliefs(history, { cutoff: "lastRank" });
const probabilities = beliefs.chances({ ranks: 1000, programs: history.program }).column("chance");

console.log(optimalPortfolio({ utilities: [10, 7, 4], probabilities, cap: 2 }));
