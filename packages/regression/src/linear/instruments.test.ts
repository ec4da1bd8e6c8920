import { createRandom, derive, parseCsv } from "@adm/core";
import { learnerChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import {
  expectOnlyAdmErrors,
  expectShortenedRefused,
} from "../../../../scripts/testing/damage.fixture";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { hasShared, readShared } from "../../../../scripts/testing/shared";
import { bootstrap, loadModel, logit, marginalEffects, ols } from "../index";
import { expectClose } from "../reference.fixture";
import { pupils } from "./pupils.fixture";

const reference = hasShared ? JSON.parse(readShared("reference/effects.json")) : {};
const expectRelative = (actual, expected, tolerance) => {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
  for (const [term, value] of Object.entries(expected))
    expect(Math.abs(actual[term] / value - 1), term).toBeLessThan(tolerance);
};

describeShared("against R", () => {
  it.each(reference.instruments ?? [])("$formula", ({ data, formula, options, expected }) => {
    const fit = ols(parseCsv(readShared(data)), formula, options);
    const isWeak = formula.includes("small + aide");
    expect(fit.rowCount).toBe(expected.rowCount);
    expect(fit.terms).toEqual(Object.keys(expected.coefficients));
    expectRelative(fit.coefficients, expected.coefficients, isWeak ? 1e-5 : 1e-8);
    expectRelative(fit.standardErrors, expected.standardErrors, isWeak ? 1e-5 : 1e-8);
    expectRelative(fit.firstStageF, expected.firstStageF, 1e-8);
    expect(String(fit).includes("Weak instruments")).toBe(isWeak);
  });

  it.each(reference.marginalEffects ?? [])("effects of $formula", ({ data, formula, expected }) => {
    const table = parseCsv(readShared(data));
    const effects = marginalEffects(logit(table, formula), table);
    expectRelative(effects.coefficients, expected.effects, 1e-4);
    expectRelative(effects.standardErrors, expected.standardErrors, 1e-4);
  });
});

/** x has the effect 1 on y, and shares an unobserved trait with it. */
function confounded(count, strength, seed = 1) {
  const random = createRandom(seed, "instruments");
  return Array.from({ length: count }, (_, row) => {
    const [z, z2, z3, trait, w] = Array.from({ length: 5 }, () => random.normal());
    const x = strength * (z + z2 / 2) + trait + random.normal() / 2;
    const x2 = z2 + z3 + random.normal();
    const y = x + w + 2 * trait + Math.abs(z) * random.normal();
    return {
      y,
      x,
      x2,
      z,
      z2,
      z3,
      w,
      weight: 1 + (row % 3),
      school: `s${row % 30}`,
      year: row % 57,
    };
  });
}

describe("instruments", () => {
  const data = confounded(400, 1);
  const KINDS = [
    {},
    { vcov: "hc1" },
    { cluster: "school", weights: "weight" },
    { cluster: ["school", "year"] },
  ];

  it.each(KINDS)("give the first stage that ols gives, and the F that wald does: %j", (options) => {
    const fit = ols(data, "y ~ w | school | x ~ z + z2", options);
    const first = ols(data, "x ~ w + z + z2 | school", options);
    expectRelative(fit.firstStages.x.coefficients, first.coefficients, 1e-10);
    expectRelative(fit.firstStages.x.standardErrors, first.standardErrors, 1e-10);
    expect(fit.firstStageF.x).toBeCloseTo(first.wald(["z", "z2"]).statistic, 8);
  });

  it.each(KINDS)(
    "end the Anderson–Rubin interval where the test of y − βx turns: %j",
    (options) => {
      for (const instruments of [["z"], ["z", "z2"]]) {
        const fit = ols(data, `y ~ w | x ~ ${instruments.join("+")}`, options);
        const { intervals, pValue } = fit.andersonRubin({ level: 0.9 });
        const test = (beta) =>
          ols(data, `I(y - (${beta}) * x) ~ w + ${instruments.join("+")}`, options).wald(
            instruments,
          ).pValue;
        expect(intervals).toHaveLength(1);
        expectClose(intervals[0].map(test), [0.1, 0.1], 1e-8);
        expect(pValue / test(0)).toBeCloseTo(1, 6);
      }
    },
  );

  it("keep that interval's coverage where they are weak, and say that they are", () => {
    const covered = { usual: 0, robust: 0, flagged: 0, unbounded: 0 };
    for (let seed = 0; seed < 300; seed++) {
      const fit = ols(confounded(150, 0.03, seed), "y ~ w | x ~ z + z2 + z3", { vcov: "hc1" });
      const { intervals } = fit.andersonRubin();
      const { lower, upper } = fit.tidy().toRows()[1];
      covered.usual += lower < 1 && 1 < upper;
      covered.robust += intervals.some(([low, high]) => low < 1 && 1 < high);
      covered.flagged += fit.weaklyInstrumented.length;
      covered.unbounded += intervals.flat().includes(Infinity);
    }
    expect(covered.robust / 300).toBeGreaterThan(0.91);
    expect(covered.usual / 300).toBeLessThan(0.7);
    expect(covered.flagged).toBe(300);
    expect(covered.unbounded).toBeGreaterThan(200);
  });

  it("give the conditional F of Sanderson and Windmeijer's recipe", () => {
    const fit = ols(data, "y ~ w | x + x2 ~ z + z2 + z3");
    const left = ols(data, "x ~ w | x2 ~ z + z2 + z3").residuals;
    const { statistic } = ols(derive(data, { left }), "left ~ w + z + z2 + z3").wald([
      "z",
      "z2",
      "z3",
    ]);
    expect(fit.conditionalF.x).toBeCloseTo((statistic * 3) / 2, 8);
    expect(() => fit.andersonRubin()).toThrow(/one instrumented term/);
  });

  it("reject an instrument that moves the outcome itself", () => {
    const spoiled = derive(data, { y: (row) => row.y + 2 * row.z2 });
    for (const options of KINDS) {
      expect(ols(data, "y ~ w | x ~ z + z2", options).overidentification.pValue).toBeGreaterThan(
        0.05,
      );
      const fit = ols(spoiled, "y ~ w | x ~ z + z2", options);
      expect(fit.overidentification.pValue).toBeLessThan(0.001);
      expect(fit.andersonRubin().intervals).toEqual([]);
    }
  });

  it("give ols where a term is its own instrument in all but name", () => {
    const fit = ols(derive(data, { copy: (row) => row.x }), "y ~ w | x ~ copy");
    const plain = ols(data, "y ~ x + w");
    expectRelative(fit.standardErrors, plain.standardErrors, 1e-10);
    const { lower, upper } = plain.tidy().toRows()[1];
    expectClose(fit.andersonRubin().intervals[0], [lower, upper], 0.05);
    expect(fit.weaklyInstrumented).toEqual([]);
  });

  it("count the rows that lack one, and predict without them", () => {
    const fit = ols(
      [...data, { ...data[0], z: null }],
      "y ~ . - weight - x2 - z2 - z3 - year | school | x ~ z",
    );
    expect(fit.leftOut.causes).toEqual([{ cause: "missing z", count: 1 }]);
    expect(fit.inputs).toEqual(["x", "w", "school"]);
    expectClose(fit.predict(data), fit.fitted.subarray(0, 400), 1e-10);
  });

  it.each([
    ["y ~ w | x + x2 ~ z", /1 instrument for 2 instrumented terms/],
    ["y ~ w | x ~ I(2 * w)", /0 instruments that the controls/],
    ["y ~ w | I(2 * w) ~ z", /do not move "I\(2 \* w\)"/],
    ["y ~ w | x ~ z + w", /"w" is both a control and an instrument/],
    ["y ~ x | x ~ z", /both instrumented and a control/],
    ["y ~ x ~ z", /instruments at its end/],
    ["y ~ w | x ~ z | school", /instruments at its end/],
    ["y ~ w | x | z", /write instruments as in/],
  ])("refuse %s", (formula, message) => expect(() => ols(data, formula)).toThrow(message));

  it("are for ols alone", () => {
    expect(() => logit(data, "y > 0 ~ w | x ~ z")).toThrow(/logit takes no instruments/);
  });

  const fit = () => ols(data, "y ~ w | school | x ~ z + z2", { cluster: "school" });
  for (const { name, run } of learnerChecks(() => fit().learner, { data, load: loadModel }))
    it(name, run);

  it("are saved with their tests, and bootstrapped in both stages", async () => {
    const saved = JSON.parse(JSON.stringify(fit()));
    expect(String(loadModel(saved))).toBe(String(fit()));
    expectShortenedRefused(saved, (copy) => String(loadModel(copy)), ["cluster"]);
    expectOnlyAdmErrors(saved, (copy) => String(loadModel(copy)), 150);
    const { standardErrors } = await bootstrap(fit(), data, { replicates: 100 });
    expect(standardErrors.x / fit().standardErrors.x).toBeCloseTo(1, 0.5);
  });
});

describe("marginalEffects", () => {
  const data = pupils();

  it("equal the closed forms of a logit with one slope and one 0/1 column", () => {
    const fit = logit(data, "passed ~ gpa + female", { weights: "w" });
    const average = (values) =>
      data.reduce((sum, { w }, i) => sum + w * values[i], 0) /
      data.reduce((sum, { w }) => sum + w, 0);
    const at = (female) => average(fit.predict(data.map((row) => ({ ...row, female }))));
    const gpa = fit.coefficients.gpa * average(fit.predict(data).map((p) => p * (1 - p)));
    expectRelative(marginalEffects(fit, data).coefficients, { gpa, female: at(1) - at(0) }, 1e-8);
  });

  it("are a linear fit's own coefficients and errors", () => {
    const fit = ols(data, "exam ~ gpa + track | school", { cluster: "school" });
    const effects = marginalEffects(fit, [...data, { gpa: null, track: "arts", school: "s1" }]);
    expectRelative(effects.coefficients, fit.coefficients, 1e-7);
    expectRelative(effects.standardErrors, fit.standardErrors, 1e-7);
    expect(String(effects)).toMatch(/400 rows; standard errors clustered[^]*1 row left out/);
  });

  it("refuse what would be wrong", () => {
    expect(() => marginalEffects(logit(data, "passed ~ gpa | school"), data)).toThrow(
      /factor\(school\)/,
    );
    const stepped = logit(data, "passed ~ gpa + I(income > 40)");
    expect(() => marginalEffects(stepped, data)).toThrow(/"income" has no derivative/);
    expect(marginalEffects(stepped, data, { inputs: "gpa" }).terms).toEqual(["gpa"]);
  });
});
