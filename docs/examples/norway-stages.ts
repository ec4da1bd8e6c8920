import { join, select, take } from "@adm/core";
import { factorizationMachine, gaussianMixture, generateCohort, rankingMachine } from "@adm/synth";

const { applicants, programs, applications, outcomes } = generateCohort({ size: 3000 });

const machine = await rankingMachine(applications, { persons: applicants, items: programs });
console.log(machine.recommend(take(applicants, [0]), { count: 3 }));
console.log(
  await gaussianMixture(select(machine.personVectors, ["factor1", "factor2", "factor3"])),
);

const students = join(outcomes, applicants, { by: "applicant" });
console.log(await factorizationMachine(students, "grade ~ gpa + gender + program"));
