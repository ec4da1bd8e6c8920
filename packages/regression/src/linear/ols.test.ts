import { createRandom, parseCsv, toCsv, toTable } from "@adm/core";
import { learnerChecks } from "@adm/core/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadModel } from "../load-model";
import { ols } from "./ols";
import { largestGap, pupils } from "./pupils.fixture";

const data = pupils();
const changed = (change) => data.map((row, i) => ({ ...row, ...change(row, i) }));

describe("rows that cannot be used", () => {
  it("leaves out and counts a zero income under log", () => {
    const fit = ols(
      changed((_, i) => (i === 7 ? { income: 0 } : {})),
      "exam ~ log(income)",
    );
    expect(fit.coefficients).toEqual(ols(data.toSpliced(7, 1), "exam ~ log(income)").coefficients);
    expect(String(fit)).toContain("1 row left out: 1 without a finite log(income).");
  });

  it("counts blank clusters and effects as missing, and keeps weights and clusters aligned", () => {
    const gaps = changed(
      (_, i) => [{ school: null }, { year: null }, { gpa: NaN }, { w: null }][i % 9],
    );
    const fitOn = (rows) => ols(rows, "exam ~ gpa | year", { cluster: "school", weights: "w" });
    const fit = fitOn(gaps);
    const clean = fitOn(data.filter((_, i) => i % 9 > 3));
    expect(fit.tidy().toRows()).toEqual(clean.tidy().toRows());
    expect(fit.leftOut.causes.map(({ cause }) => cause).sort()).toEqual([
      "missing gpa",
      "missing school",
      "missing weight",
      "missing year",
    ]);
    expect(fit.absorbed).toEqual([{ name: "year", levelCount: 3 }]);
  });

  it("maps fitted values and residuals to the input rows, and lists those left out", () => {
    const fit = ols(
      changed((_, i) => (i % 100 === 3 ? { gpa: null } : {})),
      "exam ~ gpa | school",
    );
    expect([...fit.leftOut.rows]).toEqual([3, 103, 203, 303]);
    const expected = fit.predict(data).map((value, i) => (i % 100 === 3 ? NaN : value));
    expect(largestGap(fit.fitted, expected)).toBeLessThan(1e-12);
    expect(
      largestGap(
        fit.residuals,
        expected.map((value, i) => data[i].exam - value),
      ),
    ).toBeLessThan(1e-12);
  });

  it("says why when no row is left", () => {
    expect(() => ols(data.slice(0, 5), "exam ~ gpa | school")).toThrow(/5 alone in a school/);
    expect(() => ols([], "exam ~ gpa")).toThrow(/no rows/);
  });
});

describe("predict", () => {
  it("gives a row the same value alone, among its like, or in any batch", () => {
    const fit = ols(data, "exam ~ scale(gpa) * factor(female) + track | school");
    const all = fit.predict(data);
    expect(fit.predict([data[17]])[0]).toBe(all[17]);
    const men = changed(() => ({ female: 0 }));
    expect(fit.predict(men)).toEqual(fit.predict([...men, ...data]).slice(0, men.length));
    expect(fit.predict([])).toHaveLength(0);
  });

  it("fits effects without slopes, which are the group means", () => {
    const fit = ols(data, "exam ~ 1 | school", { cluster: "school" });
    const own = data.filter(({ school }) => school === "s0");
    expect(fit.fixedEffects().toRows()[0].estimate).toBeCloseTo(
      own.reduce((sum, row) => sum + row.exam, 0) / own.length,
      12,
    );
    expect(largestGap(fit.predict(data), fit.fitted)).toBeLessThan(1e-12);
    expect(fit.tidy().rowCount).toBe(0);
  });

  it("gives an unseen level the average effect, or the pooled one, and counts it", () => {
    const newcomer = [{ gpa: 0, school: "new" }];
    const fit = ols(data, "exam ~ gpa | school");
    const average = fit.predict(changed(() => ({ gpa: 0 }))).reduce((a, b) => a + b) / data.length;
    expect(fit.predict(newcomer)[0]).toBeCloseTo(average, 12);
    expect(ols(data, "exam ~ gpa + school").predict(newcomer)[0]).toBeCloseTo(average, 12);
    expect(fit.unseenLevels(newcomer)).toEqual([
      { name: "school", effect: "average", levels: ["new"], rows: [0] },
    ]);

    const pooled = ols(data, "exam ~ gpa | school", {
      pool: { school: { minimum: 4, per: "year" } },
    });
    const count = (school, year) =>
      data.filter((row) => row.school === school && row.year === year).length;
    const byHand = changed(({ school }) =>
      [2010, 2011, 2012].every((year) => count(school, year) >= 4) ? {} : { school: "new" },
    );
    expect(pooled.predict(newcomer)[0]).toBeCloseTo(
      ols(byHand, "exam ~ gpa | school").predict(newcomer)[0],
      12,
    );
    expect(pooled.unseenLevels(newcomer)[0].effect).toBe("pooled");
  });

  it("gives a new school the average of its own district, in either order of the effects", () => {
    const rows = changed(({ school }) => ({ district: Number(school.slice(1)) % 3 }));
    const expected = ols(rows, "exam ~ 1 | district").predict([{ district: 1 }])[0];
    for (const effects of ["school + district", "district + school"])
      expect(
        ols(rows, `exam ~ 1 | ${effects}`).predict([{ school: "new", district: 1 }])[0],
      ).toBeCloseTo(expected, 10);
  });
});

describe("fixed effects against the fit with dummies", () => {
  /** Each effect's level lies within `reach` of a shared position, so that few rows join neighbors. */
  function chained(seed, count, length, reach) {
    const random = createRandom(seed, "chain");
    return Array.from({ length: count }, () => {
      const at = random.integer(length);
      const [a, b, c] = [0, 1, 2].map((f) => Math.floor((at + random.integer(reach)) / (f + 1)));
      const x = random.normal() + at / 20;
      return {
        y: x + Math.sin(at) + at / 5 + random.normal(),
        x,
        z: random.normal(),
        a,
        b,
        c,
        w: Math.exp(2 * random.normal()),
      };
    });
  }
  function expectAsDummies(rows, effects, options) {
    const fit = ols(rows, `y ~ x + z | ${effects.join(" + ")}`, { ...options, singletons: "keep" });
    const dummies = ols(
      rows,
      `y ~ ${effects.map((name) => `factor(${name})`).join(" + ")} + x + z`,
      options,
    );
    for (const term of ["x", "z"])
      expect(fit.coefficients[term]).toBeCloseTo(dummies.coefficients[term], 9);
    expect(largestGap(fit.fitted, dummies.fitted)).toBeLessThan(1e-6);
    expect(largestGap(fit.predict(rows), fit.fitted)).toBeLessThan(1e-9);
    expect(ols(rows, `y ~ x + z | ${effects.join(" + ")}`, options).coefficients.x).toBeCloseTo(
      fit.coefficients.x,
      9,
    );
  }

  it("matches with three thinly connected effects and many singletons", () => {
    const rows = chained(1, 700, 250, 2);
    expect(ols(rows, "y ~ x | a + b + c").leftOut.count).toBeGreaterThan(30);
    expectAsDummies(rows, ["a", "b", "c"], {});
  });

  it("matches on a long chain whose levels have many neighbors", () =>
    expectAsDummies(
      chained(2, 3000, 400, 12).map((row) => ({ ...row, a: row.a >> 1 })),
      ["a", "b"],
      { weights: "w" },
    ));

  it("matches for any connection, weights and number of effects", () => {
    const property = fc.property(
      fc.nat(),
      fc.integer({ min: 2, max: 50 }),
      fc.integer({ min: 1, max: 9 }),
      fc.shuffledSubarray(["a", "b", "c"], { minLength: 1 }),
      fc.boolean(),
      (seed, length, reach, effects, weighted) =>
        expectAsDummies(
          chained(seed, 250, length, reach),
          effects,
          weighted ? { weights: "w" } : {},
        ),
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("crosses effects as pasting their labels would", () => {
    const pasted = ols(
      changed((row) => ({ cell: `${row.school} ${row.year}` })),
      "exam ~ gpa | cell",
    );
    expect(ols(data, "exam ~ gpa | school^year").standardErrors.gpa).toBeCloseTo(
      pasted.standardErrors.gpa,
      12,
    );
  });
});

describe("standard errors", () => {
  it("cover the planted slope about 95% of the time when errors are clustered", () => {
    let covered = 0;
    for (let seed = 0; seed < 300; seed++) {
      const { lower, upper } = ols(pupils(300, seed, 50), "exam ~ gpa", { cluster: "school" })
        .tidy()
        .toRows()[1];
      if (lower < 0.6 && 0.6 < upper) covered++;
    }
    expect(covered / 300).toBeGreaterThan(0.91);
    expect(covered / 300).toBeLessThan(0.98);
  });

  it("warn with two clusters, and refuse one", () => {
    expect(String(ols(data, "exam ~ gpa", { cluster: "female" }))).toMatch(
      /only 2 clusters.*unreliable/,
    );
    expect(() =>
      ols(
        changed(() => ({ school: "one" })),
        "exam ~ gpa",
        { cluster: "school" },
      ),
    ).toThrow(/two clusters or more/);
  });

  it("are repaired where two-way clustering makes the one variance negative", () => {
    // Residuals in a checkerboard nearly cancel within each row and column of clusters.
    const rows = changed((row, i) => ({
      a: i % 2,
      b: (i >> 1) % 2,
      x: 1,
      y: (i % 4 === 0 || i % 4 === 3 ? 3 : -3) + row.exam,
    }));
    const error = (cluster) => ols(rows, "y ~ 0 + x", { cluster }).standardErrors.x;
    expect(error(["a", "b"])).toBeCloseTo(Math.max(error("a"), error("b")), 12);
    expect(ols(rows, "y ~ 0 + x", { cluster: ["a", "b"] }).notes.join()).toContain("repaired");
  });

  it("come with a warning where they vanish, as for a dummy of each cluster", () => {
    const fit = ols(data, "exam ~ school", { cluster: "school" });
    expect(fit.notes).toEqual([expect.stringContaining("25 terms are 0 and mean nothing")]);
    expect(Math.max(...Object.values(fit.standardErrors))).toBeLessThan(1e-7);
  });

  it("stay accurate for a polynomial in the year", () => {
    const rows = changed((_, i) => ({ year: 2000 + (i % 11) }));
    for (const options of [{ vcov: "hc1" }, { cluster: "school" }]) {
      const raw = ols(rows, "exam ~ year + I(year^2)", options).standardErrors["I(year^2)"];
      const centered = ols(rows, "exam ~ year + I((year - 2005)^2)", options)
        .tidy()
        .toRows()[2].standardError;
      expect(raw / centered).toBeCloseTo(1, 9);
    }
  });

  it("give Wald tests that equal the F test of nested fits", () => {
    const [full, short] = ["gpa + track", "gpa"].map((terms) => ols(data, `exam ~ ${terms}`));
    const f = (short.residualSumOfSquares - full.residualSumOfSquares) / 2 / full.residualSd ** 2;
    expect(full.wald("track")).toMatchObject({ statistic: expect.closeTo(f, 9), df1: 2, df2: 396 });
    const shifted = ols(data, "I(exam - gpa / 2) ~ I(gpa + female) + gpa").tidy().toRows()[2];
    const test = ols(data, "exam ~ gpa + female").wald({
      terms: { gpa: 1, female: -1 },
      equals: 0.5,
    });
    expect(test.pValue / shifted.pValue).toBeCloseTo(1, 9);
    expect(() => full.wald("gap")).toThrow(/Did you mean "gpa"/);
    expect(() => full.wald(["gpa", "gpa"])).toThrow(/cannot be tested/);
  });
});

describe("collinearity", () => {
  it.each([1e-12, 1, 1e12])("is judged alike at scale %d, in few rows and in many", (scale) => {
    for (const rows of [pupils(60), pupils(5000)]) {
      const scaled = rows.map((row) => ({
        ...row,
        x: row.gpa * scale,
        sum: (row.gpa + row.female) * scale,
        size: row.school.length * 0.1 * scale,
      }));
      const fit = ols(scaled, "exam ~ x + female + sum + size + income | school + year");
      expect(fit.collinear).toEqual(["sum", "size"]);
      expect(fit.coefficients.x * scale).toBeCloseTo(
        ols(rows, "exam ~ gpa + female + income | school + year").coefficients.gpa,
        9,
      );
    }
  });

  it("reports terms past the number of rows, and why there are no errors", () => {
    const fit = ols(data.slice(0, 3), "exam ~ gpa + income + w + I(gpa^2)");
    expect(fit.collinear).toEqual(["w", "I(gpa^2)"]);
    expect(String(fit)).toContain("as many parameters as rows");
    expect(loadModel(JSON.stringify(fit)).standardErrors.gpa).toBeNaN();
  });
});

describe("interfaces", () => {
  it("give one fit from rows, columns and CSV", () => {
    const table = toTable(data);
    const columns = Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)]));
    const [first, ...others] = [data, columns, parseCsv(toCsv(data))].map(
      (each) => ols(each, "exam ~ gpa + track | school").coefficients,
    );
    expect(others).toEqual([first, first]);
  });

  it("refuse unknown options and columns by the nearest name", () => {
    expect(() => ols(data, "exam ~ gpa", { clusters: "school" })).toThrow(/Did you mean "cluster"/);
    expect(() => ols(data, "exam ~ gpa", { cluster: "shool" })).toThrow(/Did you mean "school"/);
    expect(() => ols(data, "exam ~ gpa", { cluster: "school", vcov: "iid" })).toThrow(
      /cannot be "iid"/,
    );
    expect(() => ols(data, "exam ~ gpa", { pool: { school: {} } })).toThrow(
      /no factor or fixed effect/,
    );
    expect(() => ols(pupils(4000), "exam ~ factor(gpa)")).toThrow(/absorb it after/);
  });

  const { learner } = ols(data, "exam ~ gpa + track | school + year", { weights: "w" });
  for (const { name, run } of learnerChecks(learner, { data, load: loadModel })) it(name, run);
});
