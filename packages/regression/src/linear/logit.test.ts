import { learnerChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { loadModel } from "../load-model";
import { logit } from "./logit";
import { largestGap, pupils } from "./pupils.fixture";

const data = pupils(800);
const changed = (change) => data.map((row, i) => ({ ...row, ...change(row, i) }));

describe("estimates", () => {
  it("are the log odds ratio of a two-by-two table, with Woolf's error", () => {
    const cells = { y: [1, 0, 1, 0], x: [0, 0, 1, 1], n: [10, 30, 25, 5] };
    const fit = logit(cells, "y ~ x", { weights: "n" });
    expect(fit.coefficients.x).toBeCloseTo(Math.log(15), 12);
    expect(fit.standardErrors.x).toBeCloseTo(Math.sqrt(1 / 10 + 1 / 30 + 1 / 25 + 1 / 5), 9);
  });

  it("match the fit with dummies for two effects", () => {
    const options = { weights: "w", vcov: "hc1" };
    const fit = logit(data, "passed ~ gpa + female | school + year", options);
    const dummies = logit(data, "passed ~ gpa + female + school + factor(year)", options);
    expect(fit.coefficients.gpa).toBeCloseTo(dummies.coefficients.gpa, 9);
    expect(fit.standardErrors.gpa).toBeCloseTo(dummies.standardErrors.gpa, 8);
    expect(largestGap(fit.predict(data), dummies.fitted)).toBeLessThan(1e-8);
  });

  it("need no slopes: effects alone give each school's share", () => {
    const fit = logit(data, "passed ~ 1 | school");
    const own = data.filter(({ school }) => school === "s0");
    expect(fit.fitted[0]).toBeCloseTo(own.filter(({ passed }) => passed).length / own.length, 12);
    expect(largestGap(fit.predict(data), fit.fitted)).toBeLessThan(1e-12);
  });

  it("leave out and count the schools where everyone passes", () => {
    const fit = logit(
      changed(({ school }) => (school === "s3" ? { passed: 1 } : {})),
      "passed ~ gpa | school",
    );
    expect(fit.leftOut.causes).toEqual([
      { cause: "in a school whose outcome never varies", count: 32 },
    ]);
  });

  it("solve the score equations for a steep slope, a rare outcome and a far outlier", () => {
    const steep = changed((row) => ({ passed: +(row.gpa + 0.03 * row.exam > 1.5) }));
    const outlier = changed((_, i) => (i === 0 ? { gpa: 1e5, passed: 1 } : {}));
    for (const rows of [steep, outlier]) {
      const { residuals } = logit(rows, "passed ~ gpa");
      expect(residuals.reduce((sum, value, i) => sum + value * rows[i].gpa, 0)).toBeCloseTo(0, 8);
    }
  });

  it("are unmoved by a school whose two pupils the slope already tells apart", () => {
    const far = [-90, 95].map((gpa) => ({ gpa, passed: +(gpa > 0), school: "far" }));
    const [withFar, without] = [[...data, ...far], data].map((rows) =>
      logit(rows, "passed ~ gpa | school"),
    );
    expect(withFar.coefficients.gpa).toBeCloseTo(without.coefficients.gpa, 9);
  });

  it("report collinear terms, and take a test as the outcome", () => {
    const fit = logit(data, "exam >= 0 ~ female + I(1 - female) + gpa");
    expect(fit.collinear).toEqual(["I(1 - female)"]);
    expect(fit.outcome).toBe("exam >= 0");
  });
});

describe("errors", () => {
  const failure = (rows, formula, options) => {
    try {
      return logit(rows, formula, options);
    } catch (error) {
      return `${error.code} ${error.message}`;
    }
  };

  it.each([
    ["a number", (row) => ({ passed: +(row.gpa > 0.2) }), "female + gpa + income", /by "gpa",/],
    [
      "a level",
      (row) => (row.track === "social" ? { passed: 0 } : {}),
      "gpa + track",
      /by "track\[social\]",/,
    ],
    [
      "the baseline",
      (row) => (row.track === "arts" ? { passed: 1 } : {}),
      "gpa + track",
      /"track\[science\]"/,
    ],
    ["one row", (_, i) => ({ flag: +(i === 5) }), "gpa + flag | school + year", /by "flag",/],
    ["a sum", (row) => ({ passed: +(row.gpa + row.exam > 0) }), "gpa + exam", /"gpa", "exam"/],
    [
      "a tie at the border",
      (row) => (row.year === 2011 ? {} : { passed: +(row.year > 2011) }),
      "gpa + year",
      /by "year",/,
    ],
    ["a constant outcome", () => ({ passed: 1 }), "gpa", /is 1 in every row/],
  ])("name the term when %s separates the outcome", (_, change, terms, message) => {
    const text = failure(changed(change), `passed ~ ${terms}`);
    expect(text).toMatch(/^separation/);
    expect(text).toMatch(message);
  });

  it("name the row of an outcome that is not 0 or 1, and throw when iterations run out", () => {
    expect(
      failure(
        changed((_, i) => (i === 4 ? { passed: 2 } : {})),
        "passed ~ gpa",
      ),
    ).toMatch(/row 5: 2 is neither/);
    expect(failure(data, "passed ~ gpa", { maxIterations: 2 })).toMatch(/^not-converged/);
  });
});

describe("as a learner", () => {
  const { learner } = logit(data, "passed ~ gpa + track | school");
  for (const { name, run } of learnerChecks(learner, { data, load: loadModel })) it(name, run);
});
