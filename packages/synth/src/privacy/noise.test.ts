// The noise is never seeded, so each test's limit is one that chance passes less than once in a million runs.
import { chiSquareTail, sum } from "@adm/core/numeric";
import { describe, expect, it, vi } from "vitest";
import { gaussianMechanism, laplaceMechanism } from "./mechanisms";
import { addGaussian, addLaplace, chooseExponentially, laplaceDeviation } from "./noise";
import { concentratedBudget, NoiseBudget } from "./noise-budget";

const DRAWS = 30_000;
const integers = (reach) => Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);

function expectDistribution(draws, support, weight) {
  const total = sum(support.map(weight));
  const cells = support.filter((value) => (draws.length * weight(value)) / total > 30);
  const statistic = sum(
    cells.map((value) => {
      const expected = (draws.length * weight(value)) / total;
      return (draws.filter((draw) => draw === value).length - expected) ** 2 / expected;
    }),
  );
  expect(chiSquareTail(statistic, cells.length)).toBeGreaterThan(1e-7);
}

describe("discrete noise", () => {
  it.each([0.4, 1, 7.3])("is Laplace of scale %d", (scale) => {
    const weight = (y) => Math.exp(-Math.abs(y) / scale);
    expectDistribution(addLaplace(new Float64Array(DRAWS), scale), integers(300), weight);
    const variance =
      sum(integers(300).map((y) => y * y * weight(y))) / sum(integers(300).map(weight));
    expect(laplaceDeviation(scale)).toBeCloseTo(Math.sqrt(variance), 8);
  });

  it.each([0.6, 4.5])("is Gaussian of deviation %d", (sigma) => {
    expectDistribution(addGaussian(new Float64Array(DRAWS), sigma), integers(60), (y) =>
      Math.exp((-y * y) / 2 / sigma ** 2),
    );
  });

  it("keeps its spread at a huge scale", () => {
    const sizes = addLaplace(new Float64Array(5000), 1e13).map(Math.abs);
    expect(Math.abs(sum(sizes) / 5000 / 1e13 - 1)).toBeLessThan(0.09);
  });

  it("chooses in proportion to the exponential of the score", () => {
    const scores = [0, 5, -4, 7];
    const draws = Array.from({ length: 6000 }, () => chooseExponentially(scores, 3.5));
    expectDistribution(draws, [0, 1, 2, 3], (index) => Math.exp(scores[index] / 3.5));
  });

  it("comes from the secure generator, and takes no seed", () => {
    const [secure, plain] = [vi.spyOn(crypto, "getRandomValues"), vi.spyOn(Math, "random")];
    const release = () => laplaceMechanism(new Float64Array(50), { epsilon: 0.1, sensitivity: 1 });
    expect(release()).not.toEqual(release());
    expect(secure).toHaveBeenCalled();
    expect(plain).not.toHaveBeenCalled();
    vi.restoreAllMocks();
    expect(() => laplaceMechanism([1], { epsilon: 1, sensitivity: 1, seed: 1 })).toThrow(
      /unknown option/,
    );
  });

  it("refuses fractions, and a Gaussian without δ", () => {
    expect(() => laplaceMechanism([0.5], { epsilon: 1, sensitivity: 1 })).toThrow(/whole numbers/);
    expect(() => gaussianMechanism([1], { epsilon: 1, delta: 0, sensitivity: 1 })).toThrow(/delta/);
  });
});

describe("the budget of one release", () => {
  it.each([
    [0.1, 1e-5],
    [1, 1e-6],
    [8, 1e-9],
  ])("gives a Gaussian whose exact δ at ε = %d is just under %d", (epsilon, delta) => {
    const sigma = 1 / Math.sqrt(2 * concentratedBudget({ epsilon, delta }));
    const weight = (y) => Math.exp((-y * y) / 2 / sigma ** 2);
    const support = integers(Math.ceil(12 * sigma));
    const excess = support.map((y) => Math.max(0, weight(y) - Math.exp(epsilon) * weight(y - 1)));
    const exact = sum(excess) / sum(support.map(weight));
    expect(exact).toBeLessThanOrEqual(delta);
    expect(exact).toBeGreaterThan(delta / 30);
  });

  it("scales noise by the shares of nested parts, and refuses to overspend", () => {
    const budget = NoiseBudget.open({ epsilon: 2 }, "test");
    const part = budget.part(0.25);
    expect(part.measure("a", [0], 0.5, 3).deviation).toBeCloseTo(laplaceDeviation(12), 9);
    expect(() => part.measure("b", [0], 0.6)).toThrow(/overspend/);
    expect(() => budget.part(0.8)).toThrow(/overspend/);
    expect(budget.guarantee.steps.toRows()).toEqual([
      { step: "a", mechanism: "Laplace", share: 0.125 },
    ]);
  });
});
