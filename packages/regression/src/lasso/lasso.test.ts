import { createRandom, derive, filter, take, toTable } from "@adm/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { ols } from "../linear/ols";
import { expectClose, pupils, reference, rowsOf } from "../reference.fixture";
import { lasso } from "./lasso";

describeShared("lasso against glmnet", () => {
  it.each(reference.lasso ?? [])("$name", async ({ data, formula, options, expected }) => {
    const { penaltyFactor: loadings, ...rest } = options;
    const table = rowsOf(data);
    const fit = await lasso(table, formula, { ...rest, loadings });
    const { path } = fit;
    expect(Object.keys(fit.coefficients)).toEqual(expected.terms);
    expectClose(path.column("lambda"), expected.lambda, 1e-9);
    expect([...path.column("nonzero")]).toEqual(expected.nonzero);
    expectClose(path.column("r2"), expected.devianceRatio, 1e-8);
    for (const { index, values } of expected.coefficients)
      expectClose(Object.values(fit.at(path.column("lambda")[index]).coefficients), values, 1e-6);
    expectClose(path.column("mse"), expected.cv.mse, 1e-6);
    expectClose(path.column("standardError"), expected.cv.mseSe, 1e-5);
    expectClose(
      [fit.lambdaMin, fit.lambda1se],
      [expected.cv.lambdaMin, expected.cv.lambda1se],
      1e-9,
    );
    expectClose(fit.predict(table).slice(0, 20), expected.first20PredictionsAtLambdaMin, 1e-6);
  });
});

describe("lasso", () => {
  const data = pupils(600, 12);

  it("meets the optimality conditions, on wide and collinear data too", async () => {
    const sizes = fc.tuple(fc.integer({ min: 4, max: 40 }), fc.integer({ min: 1, max: 50 }));
    const property = fc.asyncProperty(
      sizes,
      fc.constantFrom(1, 0.3),
      fc.constantFrom(0.3, 0.002),
      fc.nat(),
      async ([n, p], alpha, lambda, seed) => {
        const random = createRandom(seed);
        const draw = () => Float64Array.from({ length: n }, () => random.normal());
        const common = draw();
        const x = Array.from({ length: p }, () => draw().map((value, i) => value + 2 * common[i]));
        x.push(x[0]);
        const y = draw().map((value, i) => value + x[0][i]);
        const columns = { y, ...Object.fromEntries(x.map((column, j) => [`x${j}`, column])) };
        const fit = await lasso(columns, "y ~ .", { lambda, alpha, standardize: false });
        const residuals = fit.predict(columns).map((value, i) => y[i] - value);
        const average = (values) => values.reduce((a, b) => a + b) / n;
        const spread = Math.sqrt(average(y.map((value) => (value - average(y)) ** 2)));
        expect(average(residuals)).toBeCloseTo(0, 8);
        x.forEach((column, j) => {
          const beta = fit.coefficients[`x${j}`];
          const pull =
            average(column.map((value, i) => value * residuals[i])) -
            (lambda * (1 - alpha) * beta) / spread;
          if (beta === 0) expect(Math.abs(pull)).toBeLessThan(lambda * alpha + 1e-6);
          else expect(pull).toBeCloseTo(lambda * alpha * Math.sign(beta), 5);
        });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it.each(["exam ~ gpa * track + gender * track + school", "exam ~ 0 + track + gpa"])(
    "is OLS without a penalty: %s",
    async (formula) => {
      const fit = await lasso(data, formula, { lambda: 0, weights: "weight" });
      expectClose(fit.predict(data), ols(data, formula, { weights: "weight" }).fitted, 1e-6);
    },
  );

  it("fits unpenalized terms that are collinear with each other and with penalized ones", async () => {
    const level = (row) => Math.sqrt(Number(row.school.slice(1)));
    const rows = derive(data, {
      level,
      centered: (row) => row.gpa - level(row),
      large: (row) => level(row) > 2,
    });
    const loadings = { school: 0, level: 0, large: 0 };
    const fit = await lasso(rows, "exam ~ gpa + level + centered + large + school", { loadings });
    const plain = await lasso(rows, "exam ~ gpa + school", { loadings: { school: 0 } });
    expectClose(fit.predict(rows), plain.predict(rows), 0.01);
    expect(Math.max(...Object.values(fit.coefficients).map(Math.abs))).toBeLessThan(10);
  });

  it("post-lasso is OLS on the selected terms", async () => {
    const fit = await lasso(data, "exam ~ gpa + noise + weight + year", {
      postLasso: true,
      lambda: "1se",
    });
    expect(fit.selected).toEqual(["gpa"]);
    expectClose(fit.tidy().column("estimate"), ols(data, "exam ~ gpa").estimates, 1e-8);
    expect(String(fit)).toContain("1 of 4 terms kept");
  });

  it("cross-validates by cluster as refits on whole schools do", async () => {
    const formula = "exam ~ gpa + noise + gender";
    const fit = await lasso(data, formula, { cluster: "school", folds: 12, grid: [0.05] });
    let squares = 0;
    for (const school of new Set(data.column("school"))) {
      const held = filter(data, (row) => row.school === school);
      const refit = await lasso(
        filter(data, (row) => row.school !== school),
        formula,
        { lambda: 0.05 },
      );
      refit.predict(held).forEach((value, i) => (squares += (value - held.column("exam")[i]) ** 2));
    }
    expect(fit.path.column("mse")[0]).toBeCloseTo(squares / data.rowCount, 6);
  });

  it("does not depend on units or origins", async () => {
    const moved = derive(data, { gpa: (row) => 1e6 + row.gpa, noise: (row) => 1e-9 * row.noise });
    const [plain, fit] = await Promise.all(
      [data, moved].map((rows) => lasso(rows, "exam ~ gpa + noise + school")),
    );
    expectClose(fit.predict(moved), plain.predict(data), 1e-7);
  });

  it("fits one predictor, only constant ones, none, or a constant outcome", async () => {
    expect((await lasso(data, "exam ~ gpa")).coefficients.gpa).toBeCloseTo(0.6, 1);
    const flat = derive(data, { one: () => 0.1, label: () => "x" });
    const average = ols(data, "exam ~ 1").fitted;
    for (const formula of ["exam ~ one + label", "exam ~ 1"]) {
      const fit = await lasso(flat, formula);
      expect(fit.selected).toEqual([]);
      expectClose(fit.predict(flat), average, 1e-12);
    }
    expectClose((await lasso(flat, "one ~ gpa + track")).predict(flat), flat.column("one"), 1e-12);
  });

  it("fits where a fold leaves nothing that helps", async () => {
    const rows = { y: [1, 1, 1, 1, 5, 9], x: [0, 0, 0, 0, 1, 2], fold: [1, 1, 2, 2, 3, 3] };
    const fit = await lasso(rows, "y ~ x", { folds: "fold" });
    expect(fit.path.column("mse").every(Number.isFinite)).toBe(true);
    expect(fit.path.column("mse").at(-1)).toBeCloseTo((16 + 64) / 6, 1);
  });

  it("counts rows left out, and gives an unseen school the average effect", async () => {
    const gappy = derive(data, { school: (row, i) => (i < 3 ? null : row.school) });
    const fit = await lasso(gappy, "exam ~ school", { loadings: { "factor(school)": 0 } });
    expect(String(fit)).toContain("3 rows left out: 3 missing school");
    const mean = ols(
      filter(gappy, (row) => row.school),
      "exam ~ 1",
    ).estimates[0];
    expect(fit.predict([{ school: "new" }])[0]).toBeCloseTo(mean, 8);
    expect(fit.unseenLevels([{ school: "new" }])[0].rows).toEqual([0]);
  });

  it("names the cause of bad input, and can be cancelled", async () => {
    const fails = (rows, options, message) =>
      expect(lasso(rows, "exam ~ gpa", options)).rejects.toThrow(message);
    await fails(data, { loadings: { gpaa: 0 } }, /Did you mean "gpa"/);
    await fails(data, { fold: 5 }, /Did you mean "folds"/);
    await fails(data, { cluster: "gender", folds: 5 }, /at least 5, but has 2 clusters/);
    await fails(take(data, [0]), {}, /has 1 row/);
    await fails(toTable({ exam: [1, "absent"], gpa: [1, 2] }), {}, /row 2/);
    await fails(data, { signal: AbortSignal.abort() }, /cancelled/);
    const fixed = await lasso(data, "exam ~ gpa", { lambda: 0.1 });
    expect(() => fixed.at("min")).toThrow(/needs cross-validation/);
    expect(() => fixed.at(0.01)).toThrow(/Fit again/);
  });
});
