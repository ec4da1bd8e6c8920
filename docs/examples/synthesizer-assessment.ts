import { mkdirSync, writeFileSync } from "node:fs";
import { filter } from "@adm/core";
import { renderAssessment } from "@adm/report";
import { assessSynthetic, fitSynthesizer, generateCohort, loadSynthesizer } from "@adm/synth";

const { applicants } = generateCohort({ preset: "norway", size: 4000 });
const training = filter(applicants, (_, row) => row % 4 > 0);
const holdout = filter(applicants, (_, row) => row % 4 === 0);

const fitted = await fitSynthesizer(training, {
  method: "ctgan",
  privacy: "none",
  ctgan: { epochs: 10 }, // the default of 300 fits far better
  signal: AbortSignal.timeout(120_000),
  onProgress: ({ stage, done, total }) => done === total && console.log(`${total} × ${stage}`),
});
const synthesizer = await loadSynthesizer(JSON.stringify(fitted));

const assessment = await assessSynthetic(training, synthesizer.sample(3000), {
  holdout,
  target: "gpa",
});
console.log(assessment);
mkdirSync("out", { recursive: true });
writeFileSync("out/assessment.html", renderAssessment(assessment));
