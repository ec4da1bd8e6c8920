import { createRandom, derive, filter, take } from "@adm/core";
import { describe, expect, it } from "vitest";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { lasso } from "../lasso/lasso";
import { ols } from "../linear/ols";
import { expectClose, pupils, reference, rowsOf } from "../reference.fixture";
import { compareModels } from "./compare-models";
import { conformal } from "./conformal";
import { crossValidate } from "./cross-validate";
import { evaluate } from "./evaluate";

const training = pupils(500, 10);
const test = pupils(400, 11, 2);
const column = (name, outcome) => ({
  outcome,
  predict: (table) => Float64Array.from(table.column(name)),
});

describeShared("evaluate against R", () => {
  it.each(reference.prediction ?? [])(
    "$name",
    ({ data, where, predictWhere, formula, options, expected }) => {
      const fit = ols(rowsOf(data, where), formula, options);
      const rows = rowsOf(data, predictWhere);
      // R has no prediction for an unseen level, and scores the other rows.
      const unseen = new Set(fit.unseenLevels(rows).flatMap((each) => each.rows));
      const scores = evaluate(
        fit,
        filter(rows, (_, row) => !unseen.has(row)),
      );
      expectClose(
        Object.keys(expected.scores).map((key) => scores[key]),
        Object.values(expected.scores),
        1e-9,
      );
      const all = evaluate(fit, rows);
      expect(all.unseen + all.leftOut.count).toBe(expected.unpredictable);
    },
  );
});

describe("evaluate", () => {
  it("ranks within each year", () => {
    const data = { y: [1, 2, 11, 12], p: [11, 12, 1, 2], year: [1, 1, 2, 2] };
    expect(evaluate(column("p", "y"), data).rankDeviation).toBe(0.5);
    expect(evaluate(column("p"), data, { outcome: "y", within: "year" })).toMatchObject({
      rankDeviation: 0,
      rmse: 10,
      bias: 0,
    });
  });

  it("gives the fit's own R² in sample, for a computed outcome too", () => {
    const fit = ols(training, "log(weight) ~ gpa | school");
    expect(evaluate(fit, training.toRows()).r2).toBeCloseTo(fit.r2, 12);
  });

  it("counts what it leaves out, and refuses what it cannot score", () => {
    const data = { y: [1, null, 3, 4], p: [1, 2, null, 5] };
    expect(String(evaluate(column("p", "y"), data))).toContain(
      "2 rows left out: 1 missing y, 1 without a prediction",
    );
    expect(() => evaluate(column("p"), data)).toThrow(/give "outcome"/);
    expect(() => evaluate(column("p", "y"), take(data, [1]))).toThrow(/no row is left/);
    expect(() => evaluate({ outcome: "y", predict: () => new Float64Array(1) }, data)).toThrow(
      /1 predictions for 4 rows/,
    );
  });
});

describe("compareModels", () => {
  it("scores any models on the rows that all of them predict", async () => {
    const gappy = derive(test, { noise: (row, i) => (i < 5 ? null : row.noise) });
    const models = {
      plain: ols(training, "exam ~ gpa"),
      lasso: await lasso(training, "exam ~ gpa + noise + school"),
      gpa: column("gpa", "exam"),
    };
    const comparison = compareModels(models, gappy, { training });
    expect([...comparison.table.column("n")]).toEqual([500, 500, 500, 395, 395, 395]);
    expect(comparison.models[0].test.rmse).toBe(
      evaluate(
        models.plain,
        filter(test, (_, i) => i >= 5),
      ).rmse,
    );
    expect(String(comparison)).toMatch(
      /gpa +0\.\d+ \(0\.0\d+\)[^]*In sample[^]*Out of sample[^]*5 rows left out/,
    );
  });

  it("lets a model bring its own rows", () => {
    const model = ols(training, "exam ~ gpa");
    const { table } = compareModels([model, { model, test: take(test, [0, 1, 2]) }], test);
    expect(table.toRows()).toMatchObject([
      { model: "(1)", n: 400 },
      { model: "(2)", n: 3 },
    ]);
  });
});

it("crossValidate by single rows gives the closed form for a mean", async () => {
  const data = take(training, [0, 1, 2, 3, 4, 5, 6]);
  const y = data.column("exam");
  const result = await crossValidate(ols(data, "exam ~ 1"), data);
  expectClose(
    result.predictions,
    y.map((own) => (y.reduce((a, b) => a + b) - own) / 6),
    1e-12,
  );
  const bySchool = await crossValidate(ols(training, "exam ~ 1 | school"), training, {
    cluster: "school",
  });
  expect(bySchool.r2).toBeLessThan(0);
});

describe("conformal", () => {
  it("covers at its level in each group, where the groups' errors differ", () => {
    const random = createRandom(4);
    const draw = (n) =>
      Array.from({ length: n }, (_, i) => ({
        g: "ab"[i % 2],
        p: 0,
        y: (i % 2 ? 5 : 1) * random.exponential(),
      }));
    const coverage = [0, 0, 0];
    for (let round = 0; round < 400; round++) {
      const table = conformal(column("p", "y"), draw(18), { level: 0.8, by: "g" }).coverage(
        draw(50),
      );
      table.column("coverage").forEach((share, k) => (coverage[k] += share / 400));
    }
    expectClose(coverage, [0.8, 0.8, 0.8], 0.02);
  });

  it("has no finite width for a tiny group, and the overall one for a new group", () => {
    const data = { y: [1, 2, 3, 4, 9], p: [0, 0, 0, 0, 0], g: ["a", "a", "a", "a", "b"] };
    const model = conformal(column("p", "y"), data, { level: 0.6, by: "g" });
    expect(model.intervals({ p: [10, 10, 10], g: ["a", "b", "c"] }).toRows()).toMatchObject([
      { lower: 7, upper: 13, group: "a" },
      { lower: -Infinity, group: "b" },
      { lower: 6, upper: 14, group: "all" },
    ]);
    expect(String(model)).toContain("needs 2 rows");
    expect(() => conformal(column("p", "y"), data)).toThrow(/needs 19 calibration rows/);
  });
});
