import { filter } from "@adm/core";
import { loadModel, logit, ols } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const past = filter(students, (row) => row.year !== 2012);
const nextYear = filter(students, (row) => row.year === 2012);

const fit = ols(past, "exam ~ gpa + track | school", {
  cluster: "school",
  pool: { school: { minimum: 6, per: "year" } },
});
console.log(fit);
console.log("Do the tracks differ? p =", fit.wald("track").pValue);

const saved = JSON.stringify(fit);
console.log(loadModel(saved).predict(nextYear).slice(0, 3));
for (const { name, effect, rows } of fit.unseenLevels(nextYear))
  console.log(`${rows.length} rows get the ${effect} ${name} effect.`);

console.log(logit(past, "exam >= 7 ~ gpa + track", { cluster: "school" }));
