import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { loadModel } from "../load-model";
import { ols } from "./ols";
import { largestGap, pupils } from "./pupils.fixture";

const rows = [
  { gpa: 1, track: "science", school: "s1", year: 2011 },
  { gpa: -0.5, track: "new", school: "new", year: 2010 },
];

describe.each([
  ["ols", [0.8085233593607267, -0.7241772318008983]],
  ["logit", [0.6049451680795539, 0.40468896055061315]],
])("a saved %s of format 1", (kind, predictions) => {
  const saved = JSON.parse(
    readFileSync(new URL(`fixtures/${kind}-1.json`, import.meta.url), "utf8"),
  );

  it("opens to its predictions, and saves as it was", () => {
    expect(largestGap(loadModel(saved).predict(rows), predictions)).toBeLessThan(1e-14);
    expect(loadModel(saved).toJSON()).toEqual(saved);
  });

  it("gives only AdmErrors when damaged", () =>
    expectOnlyAdmErrors(saved, (damaged) => {
      const model = loadModel(damaged);
      return [String(model), model.predict(rows), model.fixedEffects()];
    }));
});

it("prints the same after loading, and keeps nothing that grows with the rows", () => {
  const fit = ols([...pupils(5000), { exam: 1 }], "exam ~ gpa | school");
  const text = JSON.stringify(fit);
  expect(String(loadModel(text))).toBe(String(fit));
  expect(text.length).toBeLessThan(2500);
  expect(loadModel(text).leftOut.rows).toBeUndefined();
  expect(() => loadModel(text).fitted).toThrow(/no training rows/);
});
