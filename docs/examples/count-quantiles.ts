import { hurdleQuantiles, loadCountModel } from "@adm/quantile-counts";
import { generateCreditCohort } from "@adm/synth";

const fit = await hurdleQuantiles(generateCreditCohort(), "credits ~ grade + math", {
  tau: [0.25, 0.5, 0.75],
  unit: 3, // credits come in threes
  zeroFormula: "~ grade + reading",
});
console.log(fit.zero.coefficients, fit.at(0.5).partialEffects());

const applicants = [
  { grade: 72, math: -1, reading: 0 },
  { grade: 95, math: 1.5, reading: 1 },
];
console.log(fit.quantiles(applicants)); // zeros included
console.log(loadCountModel(JSON.stringify(fit)).predict(applicants)); // the medians
