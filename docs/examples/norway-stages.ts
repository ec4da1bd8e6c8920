import { join, select, take } from "@adm/core";
import {
  factorizationMachine,
  firstYearGrades,
  gaussianMixture,
  generateCohort,
  rankingMachine,
} from "@adm/synth";

const { applicants, programs, applications, outcomes } = generateCohort({ size: 3000 });

const tastes = await rankingMachine(applications, { persons: applicants, items: programs });
console.log(tastes.recommend(take(applicants, [0]), { count: 3 }));

const types = await gaussianMixture(
  select(tastes.personVectors, ["factor1", "factor2", "factor3"]),
);
console.log(types.selection);

const students = join(outcomes, applicants, { by: "applicant" });
const grades = await factorizationMachine(students, "grade ~ gpa + gender + program");
console.log(grades.predict([{ gpa: 4.5, gender: "male", program: "business-1" }]));

const law = { applicant: "A1", program: "law", credits: 10 };
console.log(
  firstYearGrades([
    { ...law, course: "contracts", grade: "A", year: 2019, semester: "autumn" },
    { ...law, course: "torts", grade: "C", year: 2020, semester: "spring" },
  ]),
); // grade 0.8, credits 20
