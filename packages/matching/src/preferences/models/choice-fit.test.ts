import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../../scripts/testing/damage.fixture";
import { strategicCohort } from "./planted.fixture";
import { loadChoiceModel, rankOrderedLogit } from "./rank-ordered-logit";

const stored = readFileSync(new URL("../fixtures/choice-model-1.json", import.meta.url), "utf8");
const rows = [
  { applicant: "a", distance: 1, major: "M0", gender: "male" },
  { applicant: "a", distance: 2, major: "M2", gender: "male" },
];

it("loads back to the same predictions, and holds no person", async () => {
  const { strategic } = await strategicCohort({ size: 100 });
  const fit = rankOrderedLogit(strategic, "rank ~ poly(distance, 2) + quality:gender + major", {
    cluster: "town",
    outside: true,
    cap: 4,
  });
  const text = JSON.stringify(fit);
  expect(text).not.toContain("A17");
  expect(loadChoiceModel(text).predict(strategic)).toEqual(fit.predict(strategic));
  expect(String(loadChoiceModel(text))).toBe(String(fit));
});

it("opens a file of format 1", () => {
  const fit = loadChoiceModel(stored);
  const { distance, "distance:gender[male]": male, "major[M2]": major } = fit.coefficients;
  expect(distance).toBeCloseTo(-0.57218, 4);
  expect(fit.predict(rows)[0]).toBeCloseTo(1 / (1 + Math.exp(distance + male + major)), 12);
});

it("gives only AdmErrors for damaged files", () => {
  expectOnlyAdmErrors(JSON.parse(stored), (saved) => {
    const fit = loadChoiceModel(saved);
    return [String(fit), fit.predict(rows)];
  });
});
