import { createAccountant, generateCohort, privateHistogram, privateMean } from "@adm/synth";

const { applicants } = generateCohort({ size: 20_000 });

// The domain comes from public knowledge, never from the data.
const domain = { gender: ["female", "male"], gpa: { min: 1, max: 6, bins: 5 } };
const accountant = createAccountant({ epsilon: 1 });
const options = { epsilon: 0.2, domain, accountant, person: "applicant" };

console.log(privateHistogram(applicants, ["gender", "gpa"], options));
console.log(privateMean(applicants, "gpa", options));
console.log(accountant); // ε = 0.6 is left
