import fc from "fast-check";
import { expect, it } from "vitest";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { expectClose, reference, rowsOf } from "../reference.fixture";
import { kernelDensity } from "./kernel-density";
import { kolmogorovSmirnov } from "./kolmogorov-smirnov";
import { ksTest } from "./ks-test";

describeShared("distributions against R", () => {
  it.each(reference.ks ?? [])("ksTest: $name", ({ data, where, options, expected }) => {
    const { value, by, alternative, exact } = options;
    const test = ksTest(rowsOf(data, where), value, {
      by,
      exact,
      alternative: alternative.replace(".", "-"),
    });
    expect(test).toMatchObject({
      groups: expected.groups,
      sizes: expected.sizes,
      exact: expected.exact,
    });
    expect(test.statistic).toBeCloseTo(expected.statistic, 12);
    // R sums the asymptotic series to 1e-6 only.
    expect(test.pValue / expected.pValue).toBeCloseTo(1, expected.exact ? 10 : 6);
  });

  it.each(reference.density ?? [])("kernelDensity: $name", ({ data, where, options, expected }) => {
    const { value, bw, kernel, weights, n } = options;
    const bandwidth = bw === "nrd0" ? undefined : bw;
    const { curves, groups } = kernelDensity(rowsOf(data, where), value, {
      bandwidth,
      kernel,
      weights,
      points: n,
    });
    const x = curves.column("x");
    expectClose(
      [groups.column("bandwidth")[0], x[0], x.at(-1)],
      [expected.bandwidth, expected.from, expected.to],
      1e-11,
    );
    expectClose(curves.column("density"), expected.yDirect, 1e-10);
  });
});

it("the exact p-value is the share of all relabelings that are as extreme", () => {
  const sample = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(
    sample,
    sample,
    fc.constantFrom("two-sided", "greater", "less"),
    (x, y, side) => {
      const test = (a, b) => kolmogorovSmirnov(Float64Array.from(a), Float64Array.from(b), side);
      const pooled = [...x, ...y];
      const statistics = Array.from({ length: 2 ** pooled.length }, (_, mask) =>
        [1, 0].map((bit) => pooled.filter((_, i) => ((mask >> i) & 1) === bit)),
      ).flatMap(([a, b]) => (a.length === x.length ? test(a, b).statistic : []));
      const { statistic, pValue } = test(x, y);
      expect(pValue).toBeCloseTo(
        statistics.filter((each) => each >= statistic).length / statistics.length,
        12,
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it("counts blank rows, and refuses other than two groups", () => {
  const data = { x: [1, 2, null, 4, 5], g: ["a", "a", "b", "b", null], h: [1, 2, 3, 4, 5] };
  expect(ksTest(data, "x", { by: "g" })).toMatchObject({ sizes: [2, 1], leftOut: 2, statistic: 1 });
  expect(String(kernelDensity(data, "x", { by: "g" }))).toContain("Left out: 2 rows");
  expect(() => ksTest(data, "x", { by: "h" })).toThrow(/"h" has 4/);
});
