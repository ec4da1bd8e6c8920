import { comparePolicies } from "@adm/simulate";

const programs = [
  { program: "law", seats: 1 },
  { program: "nursing", seats: 1 },
];
const applicants = [
  { applicant: "Ana", gpa: 9, exam: 6 },
  { applicant: "Biel", gpa: 8, exam: 9 },
];
const applications = applicants.flatMap(({ applicant }) => [
  { applicant, program: "law", rank: 1 },
  { applicant, program: "nursing", rank: 2 },
]);

const study = await comparePolicies(
  { applicants, programs, applications },
  { policies: { current: { score: "0.6 * gpa + 0.4 * exam" }, noExam: { score: "gpa" } } },
);
console.log(study.placements);
