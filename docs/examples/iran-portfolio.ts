import { admissionBeliefs, optimalPortfolio, optimalPortfolios } from "@adm/matching";

const history = { program: ["law", "physics", "accounting"], last: [900, 1100, 2500] };
const beliefs = admissionBeliefs(history, { cutoff: "last", uncertainty: 0.2 });
const chances = beliefs.chances({ ranks: 1000, programs: history.program });

const prospects = {
  utilities: [10, 7, 4],
  probabilities: chances.column("chance") as Float64Array,
};
console.log(optimalPortfolio({ ...prospects, cap: 2 })); // { choices, expectedUtility }
console.log(optimalPortfolio({ ...prospects, cost: 1 }));
console.log(optimalPortfolios({ ...prospects, admissions: "common-score", caps: [1, 2, 3] }));
