import { writeFileSync } from "node:fs";
import { renderReport } from "@adm/report";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

// Or your own three tables: row objects, columns, or parseCsv(text).
const { applicants, programs, applications } = generateCohort({ preset: "norway", size: 20_000 });

const study = await comparePolicies(
  { applicants, programs, applications },
  {
    policies: {
      current: { score: "0.6 * gpa + 0.4 * exam" },
      noExam: { score: "gpa" },
      threeChoices: { score: "0.6 * gpa + 0.4 * exam", listCap: 3 },
    },
    groups: ["gender", "income"],
    generated: true,
  },
);

console.log(study); // who is placed, who wins and who loses
console.log(study.matching("noExam").explain("A17")); // why not a higher choice?
writeFileSync("report.html", renderReport(study));
