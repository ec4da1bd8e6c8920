import { fitSynthesizer, generateCohort } from "@adm/synth";

// A generated cohort stands in for confidential data.
const { applicants } = generateCohort({ size: 4000 });

const synthesizer = await fitSynthesizer(applicants, { privacy: "none" });
console.log(synthesizer); // what each column became
console.log(synthesizer.sample(5, { where: { gender: "female", gpa: { min: 5 } } }));
