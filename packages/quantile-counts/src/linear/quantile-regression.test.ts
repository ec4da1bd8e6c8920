import { createRandom, parseCsv } from "@adm/core";
import { normalDensity } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { bootstrapQuantiles, quantileRegression } from "../index";
import { students } from "../students.fixture";

const data = students();

describe("standard errors", () => {
  const random = createRandom(3);
  const rows = Array.from({ length: 10_000 }, (_, id) => ({
    id,
    x: random.normal(),
    y: random.normal(),
  }));
  const theory = 0.5 / normalDensity(0) / Math.sqrt(rows.length);
  const expectTheory = (fit) =>
    expect(Math.abs(fit.at(0.5).standardErrors.x / theory - 1)).toBeLessThan(0.15);
  const copies = [...rows, ...rows, ...rows];

  it.each(["kernel", "nid", "iid"])("%s meets the closed form for normal errors", (vcov) => {
    expectTheory(quantileRegression(rows, "y ~ x", { vcov }));
  });

  it("the bootstrap does too, and its estimates are the exact fit's", async () => {
    const fit = await bootstrapQuantiles(rows, "y ~ x", { replicates: 300 });
    expectTheory(fit);
    expect(fit.at(0.5).coefficients).toEqual(
      quantileRegression(rows, "y ~ x").at(0.5).coefficients,
    );
  });

  it("clusters are not fooled by copies of a row", async () => {
    expectTheory(quantileRegression(copies, "y ~ x", { cluster: "id" }));
    expectTheory(await bootstrapQuantiles(copies, "y ~ x", { cluster: "id", replicates: 200 }));
  });

  it("two clusters get a warning, and one an error", () => {
    expect(quantileRegression(data, "grade ~ math", { cluster: "late" }).notes.join()).toMatch(
      /only 2 clusters/,
    );
    const one = data.filter(({ late }) => late);
    expect(() => quantileRegression(one, "grade ~ math", { cluster: "late" })).toThrow(
      /one cluster/,
    );
  });

  it.each([
    ["four rows", [1, 2, 4, 7].map((x) => ({ x, y: x * x })), /4 rows are too few/],
    [
      "mostly zero residuals",
      data.map(({ math }, i) => ({ x: math, y: i % 10 ? 0 : i })),
      /residuals are 0/,
    ],
  ])("%s give coefficients and say why there are no errors", (_, few, why) => {
    const fit = quantileRegression(few, "y ~ x");
    expect(fit.at(0.5).estimates.every(Number.isFinite)).toBe(true);
    expect(fit.tidy().toRows()[0]).toMatchObject({
      standardError: null,
      note: expect.stringMatching(why),
    });
    expect(String(fit)).toMatch(why);
  });
});

describe("equalSlopes", () => {
  const tau = [0.1, 0.5, 0.9];

  it("finds the term that widens the outcome, and clears the one that shifts it", async () => {
    const formula = "grade ~ math + late";
    const fits = [{}, { cluster: "school" }].map((options) =>
      quantileRegression(data, formula, { tau, ...options }),
    );
    for (const fit of [
      ...fits,
      await bootstrapQuantiles(data, formula, { tau, replicates: 200 }),
    ]) {
      expect(fit.equalSlopes({ terms: "late" }).pValue).toBeLessThan(0.001);
      expect(fit.equalSlopes({ terms: "math" }).pValue).toBeGreaterThan(0.05);
      expect(fit.equalSlopes({ tau: [0.1, 0.9] }).df1).toBe(2);
    }
  });

  it("needs two levels and known terms", () => {
    expect(() => quantileRegression(data, "grade ~ math").equalSlopes()).toThrow(
      /two or more levels/,
    );
    expect(() =>
      quantileRegression(data, "grade ~ math", { tau }).equalSlopes({ terms: "maths" }),
    ).toThrow(/Did you mean "math"/);
  });
});

describeShared("equalSlopes against R", () => {
  it("gives the statistic of quantreg's anova on Engel's data", () => {
    const fit = quantileRegression(parseCsv(readShared("data/engel.csv")), "foodexp ~ income", {
      tau: [0.25, 0.5, 0.75],
      vcov: "nid",
    });
    expect(fit.equalSlopes().statistic).toBeCloseTo(15.5567007939, 6);
  });
});

it("reports collinear terms, constants and more terms than rows", () => {
  const rows = data.map((row) => ({ ...row, onTime: 1 - row.late, tenth: 0.1 }));
  const fit = quantileRegression(rows, "grade ~ late + onTime + tenth + math");
  expect(fit.collinear).toEqual(["onTime", "tenth"]);
  expect(String(fit)).toMatch(/collinear: onTime, tenth/);
  expect(fit.predict(rows)).toEqual(quantileRegression(rows, "grade ~ late + math").predict(rows));
  expect(
    quantileRegression(data.slice(0, 3), "grade ~ math + reading + school + credits").collinear,
  ).toEqual(["school", "credits"]);
});

it("counts the rows that it leaves out, and keeps its own copy of the data", () => {
  const [x, y] = ["math", "grade"].map((name) => Float64Array.from(data, (row) => row[name]));
  const expected = quantileRegression({ x, y }, "y ~ x").tidy().toRows();
  const fit = quantileRegression({ x, y }, "y ~ x");
  x.fill(NaN, 0, 3);
  y.fill(0, 100);
  expect(fit.tidy().toRows()).toEqual(expected);
  expect(String(quantileRegression({ x, y }, "y ~ x"))).toMatch(/3 rows left out: 3 missing x/);
});

it("lists crossing lines, and sorts them in predictions", () => {
  const fit = quantileRegression(data, "grade ~ late", { tau: [0.9, 0.1] });
  const rows = [{ late: 0 }, { late: -5 }];
  const [crossing, ...others] = fit.crossings(rows).toRows();
  expect([crossing.row, others]).toEqual([1, []]);
  expect([...fit.quantiles(rows).column("quantile")].slice(2)).toEqual([
    crossing.nextQuantile,
    crossing.quantile,
  ]);
});

it.each([0, 1, 50, NaN, []])("refuses tau = %j", (tau) => {
  expect(() => quantileRegression(data, "grade ~ math", { tau })).toThrow(/"tau/);
});

it("names the fitted levels when asked for another", () => {
  expect(() => quantileRegression(data, "grade ~ math", { tau: [0.2, 0.4] }).at(0.5)).toThrow(
    /levels are 0.2, 0.4/,
  );
});
