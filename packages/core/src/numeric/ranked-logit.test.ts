import { expect, it } from "vitest";
import { RankedLogit } from "./ranked-logit";

it("gives the product of the stages' shares, and its slopes", () => {
  const list = new RankedLogit(4);
  const at = (utilities) => {
    list.utilities.set(utilities);
    return list.logLikelihood(3, 4);
  };
  const utilities = [1, 2, 3].map(Math.log);
  const slopes = utilities.map(
    (value, t) =>
      (at(utilities.with(t, value + 1e-6)) - at(utilities.with(t, value - 1e-6))) / 2e-6,
  );
  expect(at(utilities)).toBeCloseTo(Math.log((1 / 10) * (2 / 9) * (3 / 7)), 12);
  slopes.forEach((slope, t) => expect(list.slope(t)).toBeCloseTo(slope, 8));
});
