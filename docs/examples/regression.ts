import { filter } from "@adm/core";
import { loadModel, ols } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const past = filter(students, (row) => row.year !== 2012);
const nextYear = filter(students, (row) => row.year === 2012);

const fit = ols(past, "exam ~ gpa + track | school", {
  cluster: "school",
  pool: { school: { minimum: 6, per: "year" } },
});
console.log(fit);
console.log(fit.wald("track").pValue);
console.log(loadModel(JSON.stringify(fit)).predict(nextYear).slice(0, 3));
