import fc from "fast-check";
import { expect, it } from "vitest";
import { createRandom } from "../random/random";
import { percentileRanks, rankDeviation, sortedOrder } from "./ranks";

it("sortedOrder is a stable sort of any doubles", () => {
  const cell = fc.oneof(fc.double(), fc.integer({ min: 0, max: 3 }));
  const finite = fc.double({ min: -1e9, max: 1e9, noNaN: true });
  const lists = fc.oneof(
    ...[cell, finite].map((each) => fc.array(each, { maxLength: 300, size: "max" })),
  );
  const property = fc.property(lists, (list) => {
    const known = [...list.keys()].filter((row) => !Number.isNaN(list[row]));
    const expected = known.sort((a, b) => list[a] - list[b] || a - b);
    expect([...sortedOrder(Float64Array.from(list))]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

it("percentileRanks averages ties, skips NaN, and counts a weight as repeats", () => {
  expect([...percentileRanks(Float64Array.of(5, NaN, 1, 5, 9))]).toEqual([
    0.5,
    NaN,
    0.125,
    0.5,
    0.875,
  ]);
  const weights = Float64Array.of(2, 1, 1);
  expect([...percentileRanks(Float64Array.of(5, 1, 9), { weights })]).toEqual([0.5, 0.125, 0.875]);
});

it("unrelated rankings deviate by a third", () => {
  const random = createRandom();
  const draw = () => percentileRanks(Float64Array.from({ length: 50_000 }, () => random.normal()));
  expect(rankDeviation(draw(), draw())).toBeCloseTo(1 / 3, 2);
});
