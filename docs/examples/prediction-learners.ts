import { filter } from "@adm/core";
import { compareModels, conformal, lasso, ols, randomForest } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const [training, calibration, test] = [2010, 2011, 2012].map((year) =>
  filter(students, (row) => row.year === year),
);
const formula = "exam ~ gpa + language + track + school";

const linear = ols(training, formula);
const shrunken = await lasso(training, formula);
const forest = await randomForest(training, formula, { trees: 100 });
console.log(compareModels({ linear, shrunken, forest }, test, { training }).table);
console.log(conformal(shrunken, calibration, { level: 0.9, by: "gender" }).coverage(test));
