import { ols } from "@adm/regression";

const students = [
  { exam: 6.1, gpa: 6.8, school: "North" },
  { exam: 7.9, gpa: 8.4, school: "North" },
  { exam: 5.2, gpa: 6.1, school: "North" },
  { exam: 7.0, gpa: 6.9, school: "South" },
  { exam: 8.8, gpa: 9.0, school: "South" },
  { exam: 6.6, gpa: 6.2, school: "South" },
];

const fit = ols(students, "exam ~ gpa | school");
console.log(fit);
console.log(fit.predict([{ gpa: 7.5, school: "South" }]));
