import fc from "fast-check";
import { expect, it } from "vitest";
import { Ranker, spreadOf } from "./ranker";

it("gives average ranks for spread, tied and extreme values, call after call", () => {
  const cells = [
    fc.integer({ min: 0, max: 300 }),
    fc.integer({ min: 0, max: 2 }),
    fc.double({ min: -1e300, max: 1e300, noNaN: true }),
  ];
  const lists = fc.oneof(
    ...cells.map((cell) => fc.array(cell, { minLength: 100, maxLength: 100 })),
  );
  const ranker = new Ranker(100);
  const property = fc.property(lists, lists, fc.constantFrom(0, 0.01, 1), (base, noise, sigma) => {
    const scores = base.map((value, i) => value + sigma * noise[i]);
    const expected = scores.map((value) =>
      scores.reduce((rank, other) => rank + 2 * (other < value) + (other === value), -1),
    );
    ranker.rank(spreadOf(Float64Array.from(base)), spreadOf(Float64Array.from(noise)), sigma);
    expect([...ranker.doubledRanks()]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
