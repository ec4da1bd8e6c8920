import { derive, select } from "@adm/core";
import { choiceTable } from "@adm/matching";
import { ols } from "@adm/regression";
import { comparePolicies } from "@adm/simulate";
import { cohort, credits, current } from "./fairness/cohort";

const choices = choiceTable(cohort.market);
const predicted = derive(choices, { success: credits.predict(choices) });

// The correlation of points with predicted success, among those who apply to the same program.
const forward = ols(predicted, "success ~ score | program").coefficients.score;
const backward = ols(predicted, "score ~ success | program").coefficients.success;
console.log("Correlation:", (Math.sign(forward) * Math.sqrt(forward * backward)).toFixed(2));

// Rank applicants by predicted success in place of points, or give up stability to maximize it.
const applications = select(predicted, [
  "applicant",
  "program",
  "rank",
  "score",
  "qualified",
  "success",
]);
const study = await comparePolicies(
  { ...cohort.tables, applications },
  {
    policies: {
      points: current,
      rankedBySuccess: { ...current, score: "success" },
      mostSuccess: { ...current, mechanism: "maximize-outcomes", outcome: credits },
    },
    outcomes: { credits },
    generated: true,
  },
);
console.log(
  select(study.totals, ["policy", "credits", "firstChoice", "winners", "losers", "envious"]),
);
