import { derive } from "@adm/core";
import { expect, it } from "vitest";
import { logit, ols } from "../index";
import { pupils } from "./pupils.fixture";

const data = derive(pupils(), {
  distance: (row) => Math.round(10 * row.w + row.year - 2010) / 4,
  result: (row) => (row.passed ? "yes" : "no"),
});

it.each([
  ["exam ~ gpa | distance", /"distance" holds measurements.*controls \| x ~ z.*factor\(distance\)/],
  ["exam ~ gpa + female | year + female", /both sides.*controls \| x ~ z/],
  ["exam ~ gpa + (1 | school)", /lme4.*y ~ x \| school.*valueAdded/],
  ["exam ~ gpa + (gpa | school)", /lme4/],
  ["exam ~ bs(gpa)", /write poly\(gpa, 3\)/],
  ["exam ~ ns(gpa, df = 3)", /write poly\(gpa, 3\)/],
  ["exam ~ is.na(gpa)", /fill gpa and add a 0\/1 column/],
  ["exam ~ wobble(gpa)", /The functions are/],
  ["exam ~ facter(year)", /Did you mean "factor"/],
  ["exam ~ log(track)", /^column "track", row 1: .*track == "social"/],
])("says what to write for %s", (formula, message) => {
  expect(() => ols(data, formula)).toThrow(message);
});

it("absorbs fractions that are declared to be categories", () => {
  const named = derive(data, { label: (row) => `d${row.distance}` });
  expect(ols(data, "exam ~ gpa | factor(distance)").coefficients.gpa).toBeCloseTo(
    ols(named, "exam ~ gpa | label").coefficients.gpa,
    12,
  );
});

it("gives one message for a yes/no outcome, whose advice works", () => {
  expect(() => logit(data, "result ~ gpa")).toThrow(
    /^column "result", row 1: .*write result == "yes"\.$/,
  );
  expect(logit(data, 'result == "yes" ~ gpa').coefficients).toEqual(
    logit(data, "passed ~ gpa").coefficients,
  );
});

it("predicts a level written 2011.0 as the level 2011", () => {
  for (const formula of ["exam ~ gpa | year", "exam ~ gpa + factor(year)"]) {
    const fit = ols(data, formula);
    expect(fit.predict([{ gpa: 1, year: "2011.0" }])).toEqual(
      fit.predict([{ gpa: 1, year: 2011 }]),
    );
    expect(fit.unseenLevels([{ gpa: 1, year: "2011.0" }])).toEqual([]);
  }
});

it('gives the sandwich with its small-sample factor for "hc1", and without for "robust"', () => {
  for (const [fit, formula] of [
    [ols, "exam ~ gpa"],
    [logit, "passed ~ gpa"],
  ]) {
    const [plain, scaled] = ["robust", "hc1"].map((vcov) => fit(data, formula, { vcov }));
    expect((scaled.standardErrors.gpa / plain.standardErrors.gpa) ** 2).toBeCloseTo(400 / 398, 12);
  }
});
