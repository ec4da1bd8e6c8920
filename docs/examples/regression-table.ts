import { ols } from "@adm/regression";
import { regressionTable } from "@adm/report";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const fits = ["gpa", "gpa + track", "gpa + track | school + year"].map((terms) =>
  ols(students, `exam ~ ${terms}`, { cluster: "school" }),
);

const table = regressionTable(fits, { title: "Exam scores (generated)", labels: { gpa: "GPA" } });
console.log(table); // or table.markdown, table.html, table.latex
