import { filter } from "@adm/core";
import { auditGroups, ols, standardize } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const students = standardize(generateExamCohort().students, ["gpa", "exam"], { within: "year" });
const training = filter(students, (row) => row.year !== 2012);
const nextYear = filter(students, (row) => row.year === 2012);
const fit = ols(training, "exam ~ gpa + track | school");

const groups = ["gender", "parentEducation"];
console.log(await auditGroups(fit, nextYear, { groups, cluster: "school", training }));
