import { describe, expect, it } from "vitest";
import { minimizeLbfgs, minimizeNewton } from "./minimize";

function rosenbrock([x, y], gradient, hessian) {
  gradient.set([-400 * x * (y - x * x) - 2 * (1 - x), 200 * (y - x * x)]);
  hessian?.set([1200 * x * x - 400 * y + 2, 0, -400 * x, 200]);
  return 100 * (y - x * x) ** 2 + (1 - x) ** 2;
}

describe.each([minimizeNewton, minimizeLbfgs])("%o", (minimize) => {
  it("finds the floor of Rosenbrock's valley, also from where it curves downward", () => {
    for (const start of [
      [-1.2, 1],
      [0, 3],
      [1, 1],
    ]) {
      const { x, converged } = minimize(rosenbrock, Float64Array.from(start));
      expect(converged).toBe(true);
      expect([...x]).toEqual([expect.closeTo(1, 6), expect.closeTo(1, 6)]);
    }
  });

  it("says so when iterations run out", () => {
    expect(minimize(rosenbrock, Float64Array.of(-1.2, 1), { maxIterations: 3 }).converged).toBe(
      false,
    );
  });
});
