import { filter } from "@adm/core";
import { assessSynthetic, fitSynthesizer, generateCohort } from "@adm/synth";

const { applicants } = generateCohort({ size: 4000 });
const training = filter(applicants, (_, row) => row % 4 > 0);
const holdout = filter(applicants, (_, row) => row % 4 === 0);

const generated = (await fitSynthesizer(training, { privacy: "none" })).sample(3000);
console.log(await assessSynthetic(training, generated, { holdout, target: "gpa" }));
