import fc from "fast-check";
import { expect, it } from "vitest";
import { createRandom } from "../random/random";
import { argsort, countBelow, quantiles, ranks } from "./order";

function expectSorted(values) {
  const known = [...values.keys()].filter((row) => !Number.isNaN(values[row]));
  const blank = [...values.keys()].filter((row) => Number.isNaN(values[row]));
  known.sort((a, b) => (values[a] < values[b] ? -1 : values[a] > values[b] ? 1 : 0));
  expect(argsort(values).join()).toBe([...known, ...blank].join());
}

it("sorts stably whatever the ties, infinities and magnitudes", () => {
  const values = fc.array(fc.oneof(fc.double(), fc.nat(5)), { maxLength: 300, size: "max" });
  fc.assert(fc.property(values, expectSorted), { seed: 1 });
  const random = createRandom(1);
  expectSorted(Float64Array.from({ length: 70_000 }, () => Math.exp(20 * random.normal())));
});

it("averages the ranks of ties, and interpolates quantiles as R does", () => {
  expect([...ranks([3, 1, NaN, 3, 2])]).toEqual([3.5, 1, NaN, 3.5, 2]);
  expect(quantiles([10, 1, 4, 2], [0, 0.25, 0.5, 1])).toEqual([1, 1.75, 3, 10]);
  expect(quantiles([1, NaN], [0])).toEqual([NaN]);
});

it("counts the values below a bound as a scan does, with and without ties", () => {
  const counts = (values, bound) => {
    const sorted = Float64Array.from(values).sort();
    expect(countBelow(sorted, bound)).toBe(values.filter((value) => value < bound).length);
    expect(countBelow(sorted, bound, true)).toBe(values.filter((value) => value <= bound).length);
  };
  fc.assert(fc.property(fc.array(fc.nat(5)), fc.integer({ min: -1, max: 6 }), counts), { seed: 1 });
});
