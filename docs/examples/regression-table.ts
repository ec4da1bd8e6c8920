import { logit, marginalEffects, ols } from "@adm/regression";
import { regressionTable } from "@adm/report";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const linear = ols(students, "exam >= 7 ~ gpa + track");
const effects = marginalEffects(logit(students, linear.formula), students);
console.log(regressionTable({ linear, effects })); // also .markdown, .html and .latex
