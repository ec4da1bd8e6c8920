import { assessSynthetic, fitSynthesizer, generateCohort } from "@adm/synth";

// A generated cohort stands in for confidential data.
const { applicants } = generateCohort({ preset: "norway", size: 4000 });

const synthesizer = await fitSynthesizer(applicants, { privacy: "none" });
console.log(synthesizer); // what each column became, and that there is no formal guarantee
console.log(synthesizer.sample(5, { where: { gender: "female", gpa: { min: 5 } } }));
console.log(await assessSynthetic(applicants, synthesizer.sample(4000)));
