import { mkdirSync, writeFileSync } from "node:fs";
import { derive } from "@adm/core";
import { ols } from "@adm/regression";
import { plotPerturbation, plotRankShifts } from "@adm/report";
import { perturbScores } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

// A model of last year's exam stands in for this year's. Both years are generated.
const lastYear = generateCohort({ preset: "catalonia", size: 8000, seed: 1 });
const { applicants, programs, applications } = generateCohort({
  preset: "catalonia",
  size: 8000,
  seed: 2,
});
const model = ols(lastYear.applicants, "exam ~ gpa + track");
const students = derive(applicants, { predicted: model.predict(applicants) });
const common = { score: "exam", groups: "income", replicates: 30 };

// How much noise makes the exam as wrong as the prediction?
const noise = await perturbScores(students, {
  ...common,
  sigmas: Array.from({ length: 41 }, (_, step) => step / 20),
  scenarios: {
    even: {},
    "3 months lost": { bias: { low: -0.4 } },
    severe: { bias: { low: -1, middle: -0.5 } },
  },
  predicted: "predicted",
});
console.log(noise.breakEven);

// Who gains and who loses as the bias grows?
const bias = await perturbScores(students, {
  ...common,
  sigmas: [0.01, 1],
  bias: { low: -1, middle: -0.5 },
  biasScales: [0, 0.2, 0.4, 0.6, 0.8, 1],
});

// How many seats change hands?
const seats = await perturbScores(students, {
  ...common,
  bias: { low: -0.4, middle: -0.2 },
  predicted: "predicted",
  market: { programs, applications, policy: { score: "0.6 * gpa + 0.4 * exam" } },
});
console.log(seats);

const figures = [
  plotPerturbation(noise),
  plotRankShifts(noise, { by: "quartile" }),
  plotRankShifts(bias, { sigma: 0.01 }),
  plotRankShifts(bias, { sigma: 1 }),
  plotPerturbation(seats, { measure: "seatsChanged" }),
];
mkdirSync("out", { recursive: true });
writeFileSync(
  "out/perturbation.html",
  `<!doctype html><meta charset="utf-8">${figures.map((each) => each.html).join("")}`,
);
