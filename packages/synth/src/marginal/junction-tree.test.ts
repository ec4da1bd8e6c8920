import { createRandom } from "@adm/core";
import { tally } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { estimate } from "./estimate";
import { cellCount, cellsOfRows, JunctionTree } from "./junction-tree";

/** The unnormalized chance of every assignment, and a function that adds it up over a scope. */
function bruteForce(sizes, scopes, factors) {
  const count = cellCount([...sizes.keys()], sizes);
  const states = sizes.map((size, j) =>
    Int32Array.from(
      { length: count },
      (_, row) => Math.floor(row / cellCount([...Array(j).keys()], sizes)) % size,
    ),
  );
  const joint = new Float64Array(count).fill(1);
  scopes.forEach((scope, k) =>
    cellsOfRows(scope, states, sizes, count).forEach(
      (cell, row) => (joint[row] *= factors[k][cell]),
    ),
  );
  const total = joint.reduce((a, b) => a + b);
  const marginal = (scope) =>
    tally(cellsOfRows(scope, states, sizes, count), cellCount(scope, sizes), joint).map(
      (mass) => mass / total,
    );
  return { total, marginal };
}

function randomModel(seed) {
  const random = createRandom(seed);
  const sizes = Array.from({ length: 6 }, () => 1 + random.integer(4));
  const scopes = Array.from({ length: 2 + random.integer(6) }, () => [
    ...random.permutation(6).subarray(0, 1 + random.integer(3)),
  ]);
  const factors = scopes.map((scope) =>
    Float64Array.from({ length: cellCount(scope, sizes) }, () => random.exponential()),
  );
  return { sizes, scopes, factors, ...bruteForce(sizes, scopes, factors) };
}

describe("the junction tree", () => {
  it("gives brute force's total, marginals and draws, with loops in the model too", () => {
    for (let seed = 1; seed <= 25; seed++) {
      const { sizes, scopes, factors, total, marginal } = randomModel(seed);
      const tree = new JunctionTree(scopes, sizes);
      factors.forEach((values, k) => tree.factors[k].values.set(values));
      expect(tree.collect()).toBeCloseTo(Math.log(total), 10);
      const drawn = tally(
        cellsOfRows([0, 5], tree.draw(10_000, createRandom(seed)), sizes, 10_000),
        sizes[0] * sizes[5],
      );
      marginal([0, 5]).forEach((share, cell) =>
        expect(Math.abs(drawn[cell] / 10_000 - share)).toBeLessThan(0.02),
      );
      tree.distribute();
      scopes.forEach((scope, k) =>
        marginal(scope).forEach((share, cell) =>
          expect(tree.factors[k].values[cell]).toBeCloseTo(share, 12),
        ),
      );
    }
  });
});

describe("estimate", () => {
  const fitted = (scope, values, deviation) => ({
    scope,
    values,
    deviation,
    expected: values.slice(),
    logs: values.map(() => 0),
    center: values.map(() => 0),
  });
  const settings = { total: 1000, lambda: 1e-5, iterations: 2000, pause: async () => {} };

  it("recovers a model from its exact marginals", async () => {
    const { sizes, scopes, marginal } = randomModel(3);
    const marginals = scopes.map((scope) =>
      fitted(
        scope,
        marginal(scope).map((share) => 1000 * share),
        1,
      ),
    );
    await estimate(marginals, sizes, settings);
    for (const { values, expected } of marginals)
      values.forEach((count, cell) => expect(expected[cell]).toBeCloseTo(count, 0));
  });

  it("weights marginals that disagree by their precision", async () => {
    const marginals = [
      fitted([0], Float64Array.of(400, 600), 10),
      fitted([0], Float64Array.of(500, 500), 20),
    ];
    await estimate(marginals, [2], { ...settings, lambda: 0.01 });
    expect(marginals[0].expected[0]).toBeCloseTo(420, 0);
  });
});
