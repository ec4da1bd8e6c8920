import { readFileSync } from "node:fs";
import { derive } from "@adm/core";
import { learnerChecks, modelChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { conformal, lasso, loadModel, logit, ols, randomForest } from "../index";
import { expectClose, pupils } from "../reference.fixture";

const data = derive(pupils(120, 5), { passed: (row) => row.exam > 0 });
const formula = "exam ~ gpa * gender + school";

describe.each([
  ["ols", () => ols(data, "exam ~ gpa + track | school"), true],
  ["logit", () => logit(data, "passed ~ gpa + gender"), true],
  ["lasso", () => lasso(data, formula, { cluster: "school", grid: 10 }), true],
  ["randomForest", () => randomForest(data, formula, { trees: 5 }), false],
])("the learner of %s", (_, fit, exactWeights) => {
  const checks = learnerChecks(async () => (await fit()).learner, {
    data,
    load: loadModel,
    exactWeights,
  });
  for (const { name, run } of checks) it(name, run);
});

describe("a conformal model", () => {
  const model = () => conformal(ols(data, formula), pupils(60, 5, 2), { level: 0.8, by: "track" });
  for (const { name, run } of modelChecks(model, { data, load: loadModel })) it(name, run);

  it("loads to the same intervals", () => {
    expect(loadModel(JSON.stringify(model())).intervals(data).toRows()).toEqual(
      model().intervals(data).toRows(),
    );
  });
});

describe.each([
  ["lasso", [4.503924289573469, 6.909287710219657, 5.280213219870868]],
  ["forest", [3.937619047619048, 6.367948717948718, 6.529365079365079]],
  ["conformal", [4.686576501714471, 6.7957100012416785, 5.222466188142927]],
])("a saved %s of format 1", (kind, expected) => {
  const saved = JSON.parse(
    readFileSync(new URL(`fixtures/${kind}-1.json`, import.meta.url), "utf8"),
  );
  const rows = [
    { gpa: 6, track: "arts" },
    { gpa: 9, track: "sciences" },
    { gpa: 7, track: "new" },
  ];

  it("opens to the predictions that it gave", () =>
    expectClose(loadModel(saved).predict(rows), expected, 1e-14));

  it("gives only AdmErrors once damaged", () =>
    expectOnlyAdmErrors(saved, (copy) => {
      const model = loadModel(copy);
      return [String(model), model.predict(rows), model.intervals?.(rows), model.path];
    }));
});
