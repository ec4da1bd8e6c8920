import { derive } from "@adm/core";
import { describe, expect, it } from "vitest";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { evaluate } from "../evaluation/evaluate";
import { loadModel } from "../load-model";
import { expectClose, pupils, reference, rowsOf } from "../reference.fixture";
import { randomForest } from "./random-forest";

describeShared("randomForest against ranger", () => {
  it.each(reference.forest ?? [])(
    "$name",
    async ({ data, where, predictWhere, formula, options, expected }) => {
      const fit = await randomForest(rowsOf(data, where), formula, {
        trees: options["num.trees"],
        inputsPerSplit: options.mtry,
        minNodeSize: options["min.node.size"],
        minLeafSize: 1,
        replace: options.replace,
        sampleShare: options["sample.fraction"],
      });
      const test = rowsOf(data, predictWhere);
      if (expected.first200) {
        expectClose(fit.predict(test).slice(0, 200), expected.first200, 1e-10);
        return expect(evaluate(fit, test).rmse).toBeCloseTo(expected.testRmse, 10);
      }
      const { rmse } = evaluate(fit, test);
      expect(rmse).toBeLessThan(expected.testRmse.mean + 3 * expected.testRmse.sd);
      // ranger orders a factor's levels on all rows, which flatters its out-of-bag error; we use each tree's.
      if (options["respect.unordered.factors"])
        return expect(Math.abs(fit.outOfBag.rmse / rmse - 1)).toBeLessThan(0.02);
      expect(rmse).toBeGreaterThan(expected.testRmse.mean - 4 * expected.testRmse.sd);
      expect(Math.abs(fit.outOfBag.rmse - expected.oobRmse.mean)).toBeLessThan(
        4 * expected.oobRmse.sd,
      );
    },
  );
});

describe("randomForest", () => {
  const data = pupils(1500, 10);

  it("ranks inputs by importance, and gives an unrelated one none", async () => {
    const options = { trees: 60, importance: true, inputsPerSplit: 3, minLeafSize: 10 };
    const fit = await randomForest(data, "exam ~ noise + school + gpa", options);
    const [gpa, school, noise] = fit.importance().toRows();
    expect([gpa.input, school.input]).toEqual(["gpa", "school"]);
    // Shuffling an additive term raises the squared error by twice its variance.
    expect(gpa.estimate).toBeCloseTo(2 * 0.6 ** 2, 0.7);
    expect(Math.abs(noise.estimate)).toBeLessThan(0.02);
  });

  it("finds nothing out of bag in a factor of many unrelated levels", async () => {
    const fit = await randomForest(pupils(1500, 500), "noise ~ school", { trees: 40 });
    expect(fit.outOfBag.r2).toBeLessThan(0);
  });

  it("says how many rows were never out of bag, and uses the others", async () => {
    const fit = await randomForest(data, "exam ~ gpa", { trees: 1 });
    const { rowCount, neverOutOfBag, rmse } = fit.outOfBag;
    expect(rowCount + neverOutOfBag).toBe(1500);
    expect(neverOutOfBag / 1500).toBeCloseTo(1 - Math.exp(-1), 1);
    expect(rmse).toBeGreaterThan(0.8);
    expect(String(fit)).toContain(`${neverOutOfBag} rows never out of bag`);
    const whole = await randomForest(data, "exam ~ gpa", {
      trees: 1,
      replace: false,
      sampleShare: 1,
    });
    expect(String(whole)).toContain("No out-of-bag error");
  });

  it.each(["exam ~ one", "exam ~ 1", "one ~ gpa"])(
    "grows a leaf that saves and loads where %s has no split",
    async (formula) => {
      const flat = derive(data, { one: () => 1 });
      const fit = await randomForest(flat, formula, { trees: 2, replace: false, sampleShare: 1 });
      const mean = flat.column(fit.outcome).reduce((a, b) => a + b) / 1500;
      expectClose(
        loadModel(JSON.stringify(fit)).predict(flat),
        new Float64Array(1500).fill(mean),
        1e-12,
      );
    },
  );

  it("keeps 5 different people in each leaf, and saves smaller leaves only on request", async () => {
    const rows = Array.from({ length: 200 }, (_, x) => ({ x, y: x === 100 ? 1000 : Math.sin(x) }));
    const whole = { trees: 1, replace: false, sampleShare: 1 };
    const sizes = new Map();
    for (const value of (await randomForest(rows, "y ~ x", whole)).predict(rows))
      sizes.set(value, (sizes.get(value) ?? 0) + 1);
    expect(Math.min(...sizes.values())).toBe(5);
    // However often she is drawn, a leaf never holds her alone.
    for (let seed = 0; seed < 20; seed++) {
      const fit = await randomForest(rows, "y ~ x", { trees: 1, seed });
      expect(Math.max(...fit.predict(rows))).toBeLessThan(700);
    }
    const deep = await randomForest(rows, "y ~ x", { ...whole, minLeafSize: 1 });
    expect(() => JSON.stringify(deep)).toThrow(/minLeafSize.*confidential/);
    expect(loadModel(deep.save({ confidential: true })).predict(rows)).toEqual(deep.predict(rows));
  });

  it("keeps the digits of large inputs and outcomes", async () => {
    const rows = Array.from({ length: 100 }, (_, i) => ({ x: 1e12 + i, y: 1e9 + +(i >= 37) }));
    const fit = await randomForest(rows, "y ~ x", { trees: 1, replace: false, sampleShare: 1 });
    expect([...loadModel(JSON.stringify(fit)).predict(rows)]).toEqual(rows.map(({ y }) => y));
  });

  it("scores an unseen level, reports progress, and stops when cancelled", async () => {
    const fit = await randomForest(data, "exam ~ school", { trees: 20 });
    expect(Math.abs(fit.predict([{ school: "new" }])[0])).toBeLessThan(0.4);
    const controller = new AbortController();
    const onProgress = ({ done }) => done === 3 && controller.abort();
    const run = randomForest(data, "exam ~ gpa", { signal: controller.signal, onProgress });
    await expect(run).rejects.toMatchObject({ code: "cancelled" });
    await expect(randomForest(data, "exam ~ gpa", { inputsPerSplit: 2 })).rejects.toThrow(
      /has 1 input/,
    );
  });
});
