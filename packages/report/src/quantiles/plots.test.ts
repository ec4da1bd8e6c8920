import { hurdleQuantiles, quantileRegression } from "@adm/quantile-counts";
import { beforeAll, expect, it } from "vitest";
import { students } from "../../../quantile-counts/src/students.fixture";
import { plotCountDistribution } from "./plot-count-distribution";
import { plotHurdle, plotQuantileProfiles } from "./plot-profiles";
import { plotQuantileEffects } from "./plot-quantile-effects";

const data = students().map((row) => ({ ...row, track: `<b>${row.track}` }));
const tau = [0.25, 0.5, 0.75];
const count = (svg, mark, tag) =>
  svg.split(`aria-label="${mark}"`)[1].split("</g>")[0].split(`<${tag} `).length - 1;
let fit;
beforeAll(
  async () =>
    (fit = await hurdleQuantiles(data, "credits ~ math + reading + track", { tau, unit: 3 })),
);

it("draws a bar for each value, and states the zeros and blanks", () => {
  const y = [0, 3, 3, 9, null].flatMap((value) => Array(5).fill(value));
  const { svg, html } = plotCountDistribution({ y }, { outcome: "y" });
  expect(count(svg, "rect", "rect")).toBe(3);
  expect(html).toContain("20 rows, of which 25% are 0. 5 rows without a value");
});

it("draws a term at each level, and names a term that is not there", () => {
  expect(
    count(plotQuantileEffects(fit, { term: "math", show: "partial-effect" }).svg, "dot", "circle"),
  ).toBe(3);
  expect(() => plotQuantileEffects(fit, { term: "maths" })).toThrow(/Did you mean "math"/);
  const linear = quantileRegression(data, "grade ~ math", { tau });
  expect(count(plotQuantileEffects(linear, { term: "math" }).svg, "dot", "circle")).toBe(3);
  expect(() => plotQuantileEffects(linear, { term: "math", show: "partial-effect" })).toThrow(
    /only a model of counts/,
  );
});

it("draws a line for each level or input, with labels kept as text", () => {
  expect(count(plotQuantileProfiles(fit, { vary: "math" }).svg, "line", "path")).toBe(3);
  expect(count(plotHurdle(fit, { vary: ["math", "reading"] }).svg, "line", "path")).toBe(2);
  const { svg } = plotQuantileProfiles(fit, { vary: "track" });
  expect(count(svg, "dot", "circle")).toBe(9);
  expect(svg).not.toContain("<b>");
});
