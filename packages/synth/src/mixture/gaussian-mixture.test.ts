import { readFileSync } from "node:fs";
import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { gaussianMixture, loadGaussianMixture } from "./gaussian-mixture";

const random = createRandom(1);
const rows = Array.from({ length: 6000 }, (_, i) => {
  const [a, b] = [random.normal(), random.normal()];
  return i % 10 < 6
    ? { x: a, y: 50_000 + 800 * a + 600 * b }
    : i % 10 < 9
      ? { x: 5 + a, y: 50_000 + 500 * b }
      : { x: a / 2, y: 56_000 + 500 * b };
});

function density({ weight, mean, covariance: [xx, xy, , yy] }, { x, y }) {
  const [dx, dy, determinant] = [x - mean[0], y - mean[1], xx * yy - xy * xy];
  return (
    (weight * Math.exp(-(yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (2 * determinant))) /
    (2 * Math.PI * Math.sqrt(determinant))
  );
}

it("finds planted components, with the likelihood that their densities give", async () => {
  const fit = await gaussianMixture([...rows, { x: null, y: 1 }], { components: [1, 2, 3, 4, 5] });
  expect(fit.components.map(({ weight }) => weight)).toEqual(
    [0.6, 0.3, 0.1].map((weight) => expect.closeTo(weight, 2)),
  );
  expect(fit.components[0].covariance[1] / 800).toBeCloseTo(1, 1);
  const total = (row) =>
    fit.components.reduce((sum, component) => sum + density(component, row), 0);
  expect(fit.logLikelihood).toBeCloseTo(
    rows.reduce((sum, row) => sum + Math.log(total(row)), 0),
    3,
  );
  expect(fit.bic).toBeCloseTo(17 * Math.log(6000) - 2 * fit.logLikelihood, 6);
  expect(fit.leftOut).toBe(1);
  const between = { x: 2.8, y: 50_900 };
  expect(fit.probabilities([between]).column("component2")[0]).toBeCloseTo(
    density(fit.components[1], between) / total(between),
    6,
  );
  const again = await gaussianMixture(fit.sample(20_000), { components: 3 });
  expect(again.components[0].covariance[1] / fit.components[0].covariance[1]).toBeCloseTo(1, 1);
});

it("takes constant columns and spikes, and gives no component to one outlier", async () => {
  const fit = await gaussianMixture({
    x: [...new Array(50).fill(0), ...new Array(50).fill(1), 987_654],
    same: new Array(101).fill(3),
  });
  expect(Number.isFinite(fit.logLikelihood)).toBe(true);
  expect(fit.components.every(({ weight }) => weight * 101 >= 5)).toBe(true);
});

it("refuses too few rows and infinities", async () => {
  await expect(gaussianMixture({ x: [1, 2] })).rejects.toThrow(/at least 5 rows/);
  await expect(gaussianMixture({ x: [1, 2, 3, 4, 5, Infinity] })).rejects.toThrow(
    /column "x", row 6/,
  );
});

it("opens format 1, and gives only AdmErrors when damaged", () => {
  const saved = JSON.parse(
    readFileSync(new URL("fixtures/mixture-1.json", import.meta.url), "utf8"),
  );
  expect(loadGaussianMixture(saved).sample(1).column("gpa")[0]).toBeCloseTo(4.2556788279, 9);
  expectOnlyAdmErrors(saved, (copy) => [
    String(loadGaussianMixture(copy)),
    loadGaussianMixture(copy).sample(2),
  ]);
});
