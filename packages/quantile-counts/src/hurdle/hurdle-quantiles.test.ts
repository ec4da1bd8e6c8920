import { loadCountModel } from "../load";
import { logit } from "@adm/regression";
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { countQuantiles, hurdleQuantiles } from "../index";
import { students } from "../students.fixture";

const data = students();
const options = { tau: [0.05, 0.5, 0.9], unit: 3, zeroFormula: "~ reading" };
let fit;
beforeAll(async () => (fit = await hurdleQuantiles(data, "credits ~ math + late", options)));

it("is a logit and the quantiles of the positive counts, each with its own terms", async () => {
  expect(fit.zero.coefficients).toEqual(logit(data, "credits > 0 ~ reading").coefficients);
  const alone = await countQuantiles(
    data.filter(({ credits }) => credits > 0),
    "credits ~ math + late",
    { unit: 3 },
  );
  for (const term of fit.terms)
    expect(fit.at(0.5).coefficients[term]).toBeCloseTo(alone.at(0.5).coefficients[term], 7);
  expect(fit.inputs).toEqual(["math", "late", "reading"]);
});

it("gives each group's own quantiles, zeros included", async () => {
  const many = students(6000);
  const groups = await hurdleQuantiles(many, "credits ~ late", { unit: 3 });
  for (const late of [0, 1]) {
    const own = many
      .filter((row) => row.late === late)
      .map(({ credits }) => credits)
      .sort((a, b) => a - b);
    const tau = [0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95];
    for (const { tau: level, quantile, jitteredQuantile } of groups
      .quantiles([{ late }], { tau })
      .toRows()) {
      // Between the grid's levels the curve is a straight line, so a level is met only closely.
      const below = own.reduce(
        (sum, credits) => sum + Math.min(1, Math.max(0, (jitteredQuantile - credits) / 3)),
        0,
      );
      if (own[Math.ceil(level * own.length) - 1] === 0) expect(quantile).toBe(0);
      else expect(Math.abs(below / own.length - level)).toBeLessThan(0.003);
    }
  }
});

it("never crosses or leaves the possible range, however extreme the profile", () => {
  const tau = Array.from({ length: 199 }, (_, k) => (k + 1) / 200);
  const wild = fc.double({ min: -1e4, max: 1e4, noNaN: true });
  const profiles = fc.record({ math: wild, late: wild, reading: wild });
  const property = fc.property(profiles, (profile) => {
    const found = [...fit.quantiles([profile], { tau }).column("quantile")];
    expect(found).toEqual(found.toSorted((a, b) => a - b));
    expect(found.every((each) => each >= 0 && each <= 60 && each % 3 === 0)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
  expect(
    fit
      .crossings([
        { math: 0, late: 0 },
        { math: 30, late: 0 },
      ])
      .column("row"),
  ).toContain(1);
});

it("predicts the whole count at each level, and its median by default", () => {
  expect(fit.predict(data)).toEqual(fit.at(0.5).predict(data));
  const chances = fit.zero.predict(data);
  fit
    .at(0.05)
    .predict(data)
    .forEach((quantile, row) => expect(quantile === 0).toBe(0.05 <= 1 - chances[row]));
});

it("gives the effect on the chance of any credit", () => {
  const { "(Intercept)": intercept, reading } = fit.zero.coefficients;
  const chance = 1 / (1 + Math.exp(-intercept - reading));
  const [effect] = fit.probabilityEffects({ at: { reading: 1, math: 0 } }).toRows();
  expect(effect.estimate).toBeCloseTo(chance * (1 - chance) * reading, 8);
});

it("says when the zeros reach a level for everybody", async () => {
  const low = await hurdleQuantiles(data, "credits ~ late", { tau: 0.1, unit: 3 });
  expect(String(low)).toMatch(/quantile is 0 for everybody/);
});

it.each([
  ["no zeros", data.filter(({ credits }) => credits > 0), {}, /no zeros.*countQuantiles/],
  ["no positives", data.filter(({ credits }) => credits === 0), {}, /no positive counts/],
  ["another unit", data, { unit: 2 }, /not a multiple of the unit, 2/],
  [
    "another outcome",
    data,
    { zeroFormula: "late ~ math" },
    /both parts have the outcome "credits"/,
  ],
  ["a group without zeros", data.filter((row) => row.credits > 0 || row.late), {}, /late/],
])("refuses %s", (_, rows, given, message) =>
  expect(hurdleQuantiles(rows, "credits ~ late", given)).rejects.toThrow(message),
);

it("takes chances and profiles at the means of the whole sample, zeros included", async () => {
  const rows = students(600);
  const average = (name, some = rows) =>
    some.reduce((sum, row) => sum + row[name], 0) / some.length;
  const fit = await hurdleQuantiles(rows, "credits ~ math + reading", {
    unit: 3,
    zeroFormula: "~ reading",
  });
  const typical = { math: average("math"), reading: average("reading") };
  const [chance] = fit.zero.predict([typical]);
  for (const model of [fit, loadCountModel(JSON.stringify(fit))]) {
    expect(model.baseline.math).toBeCloseTo(typical.math, 12);
    expect(model.profiles().toRows()[0].probabilityPositive).toBeCloseTo(chance, 12);
    expect(model.probabilityEffects().toRows()[0].estimate).toBeCloseTo(
      fit.zero.coefficients.reading * chance * (1 - chance),
      8,
    );
  }
  const positives = rows.filter(({ credits }) => credits > 0);
  const at = { math: average("math", positives), reading: average("reading", positives) };
  expect(fit.partialEffects().toRows()[0].estimate).toBeCloseTo(
    fit.partialEffects({ at }).toRows()[0].estimate,
    8,
  );
});
