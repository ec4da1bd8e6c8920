// The Catalonia paper's steps on real pupils: A-level Chemistry in 1997, from Yang, Fielding and
// Goldstein. There is one year, so every third pupil is held out in place of a later cohort.
import { derive, filter, parseCsv } from "@adm/core";
import {
  auditGroups,
  compareModels,
  conformal,
  describeGroups,
  lasso,
  ols,
  peerMeans,
  randomForest,
  standardize,
} from "@adm/regression";
import { readShared } from "../../../scripts/testing/shared";

const scaled = standardize(parseCsv(readShared("data/chem97.csv")), ["score", "gcsescore"]);
const pupils = derive(scaled, { peerGcse: peerMeans(scaled, "gcsescore", { within: "school" }) });
const [test, training] = [true, false].map((held) =>
  filter(pupils, (row) => (Number(row.student) % 3 === 0) === held),
);
console.log(describeGroups(pupils, ["gcsescore", "score"], { groups: "gender" }));

const cluster = "school";
const schools = ols(training, "score ~ gcsescore | school", {
  cluster,
  pool: { school: { minimum: 6 } },
});
const models = {
  grades: ols(training, "score ~ gcsescore", { cluster }),
  peers: {
    model: ols(training, "score ~ gcsescore + peerGcse", { cluster }),
    test: filter(test, () => true),
    training: filter(training, () => true),
  },
  schools,
  background: ols(training, "score ~ gcsescore + gender + age | school", {
    cluster,
    pool: { school: { minimum: 6 } },
  }),
  lasso: await lasso(training, "score ~ gcsescore + factor(school)"),
  forest: await randomForest(training, "score ~ gcsescore + factor(school)"),
};
console.log(compareModels(models, test, { training }));

for (const model of [models.grades, schools]) {
  const audit = await auditGroups(model, test, {
    groups: "gender",
    baseline: { gender: "M" },
    cluster,
    training,
  });
  const top = filter(audit.transitions, (row) => row.predicted === 4);
  console.log(`\n${model.formula}\n${audit}\n${audit.gaps}\n${top}`);
}

const [calibration, check] = [0, 1].map((half) =>
  filter(test, (row) => Number(row.student) % 2 === half),
);
console.log(conformal(schools, calibration, { level: 0.9, by: "gender" }).coverage(check));
