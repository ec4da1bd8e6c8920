import { comparePolicies } from "@adm/simulate";
import { assessSynthetic, generateCohort } from "@adm/synth";
import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { plotColumnShape, plotNearestRecords, plotPolicyFidelity } from "./plots";
import { renderAssessment } from "./render-assessment";

const name = '<script>alert("x")</script>';
const rows = (shift) =>
  Array.from({ length: 200 }, (_, row) => ({
    [name]: row % 2 ? "<b>" : "&",
    score: Math.sin(row + shift),
  }));
const titles = (page) =>
  [...parseHTML(page).document.querySelectorAll("figcaption strong")].map(
    (node) => node.textContent,
  );

it("draws every column, keeps users' text as text, and warns of copying only where there is some", async () => {
  const copied = renderAssessment(await assessSynthetic(rows(0), rows(0), { holdout: rows(0.3) }), {
    title: name,
  });
  expect(titles(copied)).toEqual([
    "Relations between columns",
    "Distance to the nearest real row",
    name,
    "score",
  ]);
  expect(parseHTML(copied).document.querySelectorAll("script, b")).toHaveLength(0);
  expect(copied).toMatch(/Possible copying.*100.0% of the generated rows equal a training row/);
  expect(renderAssessment(await assessSynthetic(rows(0), rows(0.6)))).not.toMatch(
    /Possible copying|NaN|undefined/,
  );
});

it("shows a policy study side by side", async () => {
  const [real, generated] = [1, 2].map((seed) =>
    generateCohort({ preset: "norway", size: 600, seed }),
  );
  const study = (cohort) =>
    comparePolicies(cohort, { policies: { current: {}, one: { listCap: 1 } }, groups: ["gender"] });
  const assessment = await assessSynthetic(real, generated, { study });
  const page = renderAssessment(assessment);
  expect(page).toContain(
    `differ by at most ${(100 * assessment.policies.largestGap).toFixed(1)} points`,
  );
  expect(titles(page)).toContain("The largest effects in both populations");
  expect(page).not.toMatch(/NaN|undefined/);
});

it("says what a plot lacks", async () => {
  const assessment = await assessSynthetic(rows(0), rows(1));
  expect(() => plotNearestRecords(assessment)).toThrow(/"holdout"/);
  expect(() => plotPolicyFidelity(assessment)).toThrow(/"study"/);
  expect(() => plotColumnShape(assessment, { column: "scor" })).toThrow(/Did you mean "score"/);
  expect(() => renderAssessment({})).toThrow(/assessSynthetic/);
});
