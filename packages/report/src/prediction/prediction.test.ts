import { auditGroups, compareModels, kernelDensity, lasso, ols } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";
import { derive, filter } from "@adm/core";
import { DOMParser } from "linkedom";
import { beforeAll, expect, it } from "vitest";
import { plotGaps, plotTransitions } from "./audit";
import { plotDensity, plotGroupErrors, plotModelErrors } from "./densities";
import { plotLasso } from "./lasso";
import { plotScatter } from "./scatter";

const MARKUP = "<script>x</script>";
const marks = (figure, name, tag) => [
  ...new DOMParser()
    .parseFromString(figure.svg, "image/svg+xml")
    .querySelectorAll(`[aria-label="${name}"] ${tag}`),
];
let data, fit, audit;

beforeAll(async () => {
  const some = filter(generateExamCohort().students, (_, row) => row % 40 === 0);
  data = derive(some, { gender: (row) => (row.gender === "male" ? MARKUP : "female") });
  fit = ols(data, "exam ~ gpa");
  audit = await auditGroups(fit, data, { groups: ["gender", "track", "school"], replicates: 0 });
});

it("draws a curve for each group or model, and keeps labels as text", () => {
  expect(
    marks(plotGroupErrors(audit, { variable: "track", measure: "rankShift" }), "line", "path"),
  ).toHaveLength(3);
  expect(marks(plotModelErrors(compareModels([fit, fit], data)), "line", "path")).toHaveLength(2);
  expect(marks(plotDensity(kernelDensity(data, "gpa")), "rect", "rect").length).toBeGreaterThan(20);
  for (const figure of [
    plotGroupErrors(audit),
    plotGaps(audit),
    plotTransitions(audit, { group: MARKUP }),
  ]) {
    expect(figure.html).toContain("&lt;script");
    expect(figure.html).not.toContain("<script");
  }
});

it("writes a transition matrix whose percentages add up", () => {
  const cells = marks(plotTransitions(audit, { group: "female" }), "text", "text").map((cell) =>
    parseFloat(cell.textContent),
  );
  expect(cells).toHaveLength(16);
  expect(cells.reduce((a, b) => a + b)).toBeCloseTo(100, 0);
});

it("states a scatter's correlation and blanks", () => {
  const figure = plotScatter({ a: [1, 2, 3, null], b: [1, 3, 2, 5] }, { x: "a", y: "b" });
  expect(marks(figure, "dot", "circle")).toHaveLength(3);
  expect(figure.html).toContain("3 points; correlation 0.5; 1 row with blanks left out.");
});

it("draws a lasso's error and its coefficients", async () => {
  const path = await lasso(data, "exam ~ gpa + language");
  expect(marks(plotLasso(path), "area", "path")).toHaveLength(1);
  expect(marks(plotLasso(path, { show: "coefficients" }), "line", "path")).toHaveLength(2);
});

it("names the cause of bad input", () => {
  expect(() => plotGroupErrors(audit, { variable: "trak" })).toThrow(/Did you mean "track"/);
  expect(() => plotGroupErrors(audit, { variable: "school" })).toThrow(/Name some in "only"/);
  expect(() => plotModelErrors(audit)).toThrow(/result of compareModels/);
});
