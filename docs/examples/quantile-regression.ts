import { quantileRegression } from "@adm/quantile-counts";
import { generateCreditCohort } from "@adm/synth";

const fit = quantileRegression(generateCreditCohort(), "math ~ grade + gender", {
  tau: [0.1, 0.5, 0.9],
});
console.log(fit);
console.log(fit.equalSlopes({ terms: "grade" }).pValue);
