import { expect, it } from "vitest";
import { generateCreditCohort } from "./credit-cohort";

it("has Florence's size, share of zeros, range and peaks", () => {
  const credits = [...generateCreditCohort().column("credits")];
  expect(credits).toHaveLength(690);
  expect(credits.filter((each) => each === 0)).toHaveLength(159);
  expect(credits.every((each) => each % 3 === 0 && each >= 0 && each <= 60)).toBe(true);
  const count = (value) => credits.filter((each) => each === value).length;
  for (const peak of [6, 15, 24, 36, 45])
    expect(count(peak)).toBeGreaterThan(Math.max(count(peak - 3), count(peak + 3)));
});

it("follows its seed and checks its options", () => {
  const rows = (seed) => generateCreditCohort({ size: 20, seed }).toRows();
  expect(rows(2)).toEqual(rows(2));
  expect(rows(2)).not.toEqual(rows(3));
  expect(() => generateCreditCohort({ zeroShare: 23 })).toThrow(/zeroShare/);
});
