import { filter } from "@adm/core";
import { compareModels, conformal, crossValidate, lasso, ols, randomForest } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const [training, calibration, test] = [2010, 2011, 2012].map((year) =>
  filter(students, (row) => row.year === year),
);
const terms = "gpa + language + history + track";

const linear = ols(training, `exam ~ ${terms} | school`);
const shrunken = await lasso(training, `exam ~ ${terms} + school`, { loadings: { gpa: 0 } });
const forest = await randomForest(training, `exam ~ ${terms} + school`, {
  trees: 100,
  importance: true,
});
console.log(shrunken.selected.length, shrunken.at("1se").selected.length);
console.log(forest);

console.log(compareModels({ linear, shrunken, forest }, test, { training }));

// With no later year at hand: the error for a school that the model has not seen.
console.log(await crossValidate(linear, training, { cluster: "school" }));

const ranges = conformal(shrunken, calibration, { level: 0.9, by: "gender" });
console.log(ranges.intervals(test).toRows()[0], ranges.coverage(test));
