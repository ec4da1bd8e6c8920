import { mkdirSync, writeFileSync } from "node:fs";
import { binomialMixture, hurdleQuantiles } from "@adm/quantile-counts";
import {
  plotCountDistribution,
  plotHurdle,
  plotQuantileEffects,
  plotQuantileProfiles,
  regressionTable,
} from "@adm/report";
import { generateCreditCohort } from "@adm/synth";

const freshmen = generateCreditCohort(); // 690 generated freshmen, 23% with no credits
const background =
  'factor(gender, ref = "male") + farAway + factor(school, ref = "scientific") + irregular + grade';
const formula = `credits ~ ${background} + logic + reading + math`;
const tau = [0.1, 0.25, 0.5, 0.75, 0.9];

// The paper's method. Leave out `jitters` for the noise-free fit.
const fit = await hurdleQuantiles(freshmen, formula, { tau, unit: 3, jitters: 1000 });
const levels = Object.fromEntries(tau.map((each) => [`tau ${each}`, fit.at(each)]));
console.log(regressionTable({ logit: fit.zero, ...levels }));

// The paper's baseline student has the mid-point grade and mean test scores.
const at = { grade: 80, logic: 0, reading: 0, math: 0 };
console.log(fit.probabilityEffects({ at })); // on the chance of any credit
console.log(fit.at(0.5).partialEffects({ at })); // on the median, in credits
console.log(fit.goodnessOfFit()); // R¹ at each level
console.log(fit.profiles({ at, tau: [0.25, 0.5, 0.75] })); // median and interquartile range

// What the test adds to the school record.
const withoutTest = await hurdleQuantiles(freshmen, `credits ~ ${background}`, { tau, unit: 3 });
console.log(withoutTest.goodnessOfFit(), fit.at(0.5).wald(["logic", "reading", "math"]));

// The paper's other approach: 20 trials of 3 credits, with the classes chosen by BIC.
const mixture = await binomialMixture(freshmen, formula, { trials: 20, unit: 3 });
console.log(`${mixture.selection}\n${mixture.classes}\n${mixture.notes.join("\n")}`);

const figures = [
  plotCountDistribution(freshmen, { outcome: "credits" }),
  plotHurdle(fit, { vary: ["logic", "reading", "math"], at }),
  plotQuantileProfiles(fit, { vary: "math", at, given: "positive", jittered: true }),
  plotQuantileProfiles(fit, { vary: "school", at, tau: [0.25, 0.5, 0.75] }),
  ...["grade", "reading", "math"].map((term) =>
    plotQuantileEffects(fit, { term, show: "partial-effect" }),
  ),
];
mkdirSync("out", { recursive: true });
writeFileSync(
  "out/florence.html",
  `<!doctype html><meta charset="utf-8">${figures.map((each) => each.html).join("")}`,
);
