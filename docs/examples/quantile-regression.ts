import { bootstrapQuantiles, quantileRegression } from "@adm/quantile-counts";
import { generateCreditCohort } from "@adm/synth";

const freshmen = generateCreditCohort();
const fit = quantileRegression(freshmen, "math ~ grade + gender", { tau: [0.1, 0.5, 0.9] });
console.log(fit); // coefficients, errors and R¹ at each level
console.log(fit.equalSlopes({ terms: "grade" }).pValue);

const resampled = await bootstrapQuantiles(freshmen, "math ~ grade", { tau: 0.9 });
console.log(resampled.at(0.9).standardErrors);
