import { createRandom } from "@adm/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { quantileRegression } from "../index";

const loss = (residual, tau) => residual * (tau - (residual < 0));

function determinant([[a, b, c], [d, e, f], [g, h, i]]) {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);
}

/** The least loss over all planes through three rows; Infinity if there is no such plane. */
function bruteForce(rows, tau) {
  let least = Infinity;
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < i; j++)
      for (let k = 0; k < j; k++) {
        const three = [rows[i], rows[j], rows[k]];
        const matrix = three.map(({ a, b }) => [1, a, b]);
        const whole = determinant(matrix);
        if (whole === 0) continue;
        const beta = [0, 1, 2].map(
          (at) => determinant(matrix.map((row, r) => row.with(at, three[r].y))) / whole,
        );
        least = Math.min(
          least,
          rows.reduce(
            (sum, { a, b, y, w }) => sum + w * loss(y - beta[0] - beta[1] * a - beta[2] * b, tau),
            0,
          ),
        );
      }
  return least;
}

it("reaches the least loss on small, tied and weighted data", () => {
  const small = (max) => fc.integer({ min: 0, max });
  const row = fc.record({ a: small(3), b: small(1), y: small(3), w: fc.constantFrom(1, 1, 2, 50) });
  const taus = fc.constantFrom(0.01, 0.25, 0.5, 0.75, 0.9);
  const property = fc.property(
    fc.array(row, { minLength: 3, maxLength: 16, size: "max" }),
    taus,
    (rows, tau) => {
      const least = bruteForce(rows, tau);
      fc.pre(least < Infinity);
      const fit = quantileRegression(rows, "y ~ a + b", { tau, weights: "w" });
      const reached = fit
        .predict(rows)
        .reduce((sum, fitted, i) => sum + rows[i].w * loss(rows[i].y - fitted, tau), 0);
      expect(reached).toBeCloseTo(least, 9);
      expect(fit.at(tau).objective).toBeCloseTo(least, 9);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const OUTCOMES = {
  continuous: (random) => random.normal(),
  "heavy tails": (random) => random.normal() / random.uniform() ** 3,
  "few values": (random) => random.integer(4),
  "nearly all zero": (random) => (random.uniform() < 0.02 ? random.integer(9) : 0),
  constant: () => 0,
  "ties far from zero": (random) => 1e9 + random.integer(3),
  tiny: (random) => 1e-12 * random.integer(5),
};

// With one dummy for each group, the best fit is each group's own weighted quantile.
it.each(Object.keys(OUTCOMES))("is exact on many rows with rare groups: %s", (kind) => {
  const random = createRandom(1, kind);
  const rows = Array.from({ length: 12_000 }, (_, i) => ({
    group: i < 6 ? `rare ${i >> 1}` : `common ${random.integer(6)}`,
    y: OUTCOMES[kind](random),
    w: random.exponential() ** 2,
  }));
  const tau = [0.002, 0.3, 0.5, 0.99];
  const fit = quantileRegression(rows, "y ~ group", { tau, weights: "w" });
  const sorted = rows.toSorted((a, b) => a.y - b.y);
  for (const group of new Set(rows.map((row) => row.group))) {
    const own = sorted.filter((row) => row.group === group);
    for (const level of tau) {
      let left = level * own.reduce((sum, { w }) => sum + w, 0);
      const { y } = own.find(({ w }) => (left -= w) <= 0);
      const scale = Math.max(...fit.at(level).estimates.map(Math.abs), kind === "tiny" ? 1e-12 : 1);
      expect(Math.abs(fit.at(level).predict([{ group }])[0] - y)).toBeLessThanOrEqual(
        1e-13 * scale,
      );
    }
  }
});

it("gives the same fit in any units, and for squares of years", () => {
  const random = createRandom(2);
  const rows = Array.from({ length: 3000 }, () => ({
    t: random.integer(21) - 10,
    y: random.normal(),
  }));
  const plain = quantileRegression(rows, "y ~ t + I(t^2)", { tau: 0.3 }).predict(rows);
  const moved = quantileRegression(rows, "I(1e8 * y) ~ I(t + 2010) + I((t + 2010)^2)", {
    tau: 0.3,
  }).predict(rows);
  plain.forEach((value, i) => expect(moved[i] / 1e8).toBeCloseTo(value, 8));
});
