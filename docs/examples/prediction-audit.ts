import { mkdirSync, writeFileSync } from "node:fs";
import { filter } from "@adm/core";
import { auditGroups, bootstrap, ols, standardize } from "@adm/regression";
import { plotGroupErrors } from "@adm/report";
import { generateExamCohort } from "@adm/synth";

const students = standardize(generateExamCohort().students, ["gpa", "exam"], { within: "year" });
const training = filter(students, (row) => row.year !== 2012);
const nextYear = filter(students, (row) => row.year === 2012);
const fit = ols(training, "exam ~ gpa + track | school", { cluster: "school" });

const audit = await auditGroups(fit, nextYear, {
  groups: ["gender", "parentEducation"],
  baseline: { gender: "male", parentEducation: "low" },
  background: "exam ~ motherEducation + fatherEducation",
  cluster: "school",
  training,
});
console.log(audit);
console.log(await bootstrap(fit, training));

mkdirSync("out", { recursive: true });
writeFileSync("out/rank-shift.svg", plotGroupErrors(audit, { measure: "rankShift" }).svg);
