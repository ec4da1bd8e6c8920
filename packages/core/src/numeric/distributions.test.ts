import { expect, it } from "vitest";
import { chiSquareTail, fTail, normalCdf, normalQuantile, tCdf, tQuantile } from "./distributions";
import { logGamma } from "./special";

// From R 4.5: pnorm, qnorm, pt, qt, pchisq, pf and lgamma.
it.each([
  [normalCdf, [-30], 4.906713927148187e-198],
  [normalCdf, [-8], 6.220960574271785e-16],
  [normalCdf, [-2.6], 0.004661188023718748],
  [normalCdf, [-2.4], 0.008197535924596135],
  [normalCdf, [0.3], 0.6179114221889527],
  [normalQuantile, [1e-200], -30.205594179579634],
  [normalQuantile, [1e-9], -5.997807015007687],
  [normalQuantile, [0.025], -1.9599639845400538],
  [normalQuantile, [0.6], 0.2533471031357998],
  [tCdf, [-25.19, 31018], 6.398290476968353e-139],
  [tCdf, [-1.2, 1], 0.22114206162369543],
  [tCdf, [-0.01, 1e6], 0.49601064468277384],
  [tCdf, [2, 7], 0.9571903357185121],
  [tQuantile, [0.975, 1], 12.706204736174694],
  [tQuantile, [0.975, 159], 1.9749962127674718],
  [tQuantile, [1e-6, 3], -103.29946778041933],
  [tQuantile, [0.975, 999989], 1.9599663568402017],
  [chiSquareTail, [3, 5], 0.6999858358786275],
  [chiSquareTail, [200, 20], 1.1253473960842735e-31],
  [fTail, [2.5, 3, 159], 0.061502572030488575],
  [fTail, [0.3, 40, 9], 0.9960200217845928],
  [logGamma, [0.1], 2.252712651734206],
  [logGamma, [7.5], 7.534364236758733],
  [logGamma, [300], 1409.2020674704117],
])("%o at %j agrees with R", (compute, args, expected) => {
  expect(Math.abs(compute(...args) / expected - 1)).toBeLessThan(1e-11);
});

it("gives the limits at the ends, and NaN for NaN", () => {
  for (const df of [3, Infinity]) {
    expect([-Infinity, 0, Infinity, NaN].map((t) => tCdf(t, df))).toEqual([0, 0.5, 1, NaN]);
    expect([0, 0.5, 1, NaN].map((p) => tQuantile(p, df))).toEqual([-Infinity, 0, Infinity, NaN]);
    expect([0, Infinity, NaN].map((f) => fTail(f, 2, df))).toEqual([1, 0, NaN]);
  }
});
