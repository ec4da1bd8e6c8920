import { createRandom, derive, filter, take } from "@adm/core";
import { ranks } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { drawClusters } from "../bootstrap/resampling";
import { ols } from "../linear/ols";
import { expectClose, pupils } from "../reference.fixture";
import { auditGroups } from "./audit-groups";
import { ksTest } from "../distributions/ks-test";

const training = pupils(800, 20);
const test = pupils(600, 20, 2);
const formula = "exam ~ gpa | school";
const fit = ols(training, formula);

/** The rows with their four measures, ranked within each year. */
function measured(model, data) {
  const rows = [2010, 2011].flatMap((year) => {
    const part = filter(data, (row) => row.year === year);
    const predicted = model.predict(part);
    const [before, after] = [ranks(part.column("exam")), ranks(predicted)];
    return part.toRows().map((row, i) => {
      const [error, rankShift] = [predicted[i] - row.exam, (after[i] - before[i]) / part.rowCount];
      return {
        ...row,
        error,
        rankShift,
        absoluteError: Math.abs(error),
        absoluteRankShift: Math.abs(rankShift),
      };
    });
  });
  return rows;
}

describe("auditGroups", () => {
  it.each([
    ["school", { cluster: "school" }],
    [undefined, { vcov: "hc1" }],
  ])("gaps are regressions on the groups, by %s", async (cluster, errors) => {
    const options = {
      groups: "track",
      baseline: { track: "sciences" },
      within: "year",
      cluster,
      replicates: 0,
    };
    const audit = await auditGroups(fit, test, options);
    const rows = measured(fit, test);
    expect(audit.gaps.rowCount).toBe(8);
    for (const gap of audit.gaps.toRows()) {
      const regression = ols(rows, `${gap.measure} ~ factor(track, ref = "sciences")`, errors);
      const [constant, ...slopes] = regression.tidy().toRows();
      const slope = slopes.find(({ term }) => term.includes(gap.group));
      const base = audit.means
        .toRows()
        .find((row) => row.group === "sciences" && row.measure === gap.measure);
      expectClose(
        [gap.estimate, gap.standardError, gap.r2, base.estimate, base.standardError],
        [
          slope.estimate,
          slope.standardError,
          regression.r2,
          constant.estimate,
          constant.standardError,
        ],
        1e-10,
      );
      expect(gap.pValue).toBeCloseTo(slope.pValue, 4);
      const pair = rows.filter((row) => [gap.group, "sciences"].includes(row.track));
      if (!gap.measure.includes("ank"))
        expect(gap.ksPValue).toBe(ksTest(pair, gap.measure, { by: "track" }).pValue);
    }
  });

  it("a replicate is a refit and a new ranking on copies of the drawn schools", async () => {
    const options = {
      groups: "gender",
      within: "year",
      cluster: "school",
      training,
      replicates: 2,
      seed: 5,
    };
    const audit = await auditGroups(fit, test, options);
    const schools = [...new Set(training.column("school"))].sort();
    const [first, second] = [0, 1].map((replicate) => {
      const counts = drawClusters([20], 5, replicate);
      const copies = (data) =>
        take(
          data,
          data
            .column("school")
            .flatMap((school, row) => Array(counts[schools.indexOf(school)]).fill(row)),
        );
      const rows = measured(ols(copies(training), formula), copies(test));
      return audit.gaps
        .column("measure")
        .map((measure) => ols(rows, `${measure} ~ gender`).estimates[1]);
    });
    expectClose(
      audit.gaps.column("standardError"),
      first.map((gap, m) => Math.abs(gap - second[m]) / Math.SQRT2),
      1e-10,
    );
  });

  it("intervals cover the planted gap, and the mean error that refitting makes uncertain", async () => {
    const covered = [0, 0];
    const independent = (count, seed) => {
      const random = createRandom(seed);
      return derive(pupils(count, 5, seed), {
        exam: (row) => row.gpa - 0.2 * (row.gender === "female") + random.normal(),
      });
    };
    for (let seed = 0; seed < 100; seed++) {
      const past = independent(60, seed);
      const audit = await auditGroups(ols(past, "exam ~ gpa"), independent(300, 1000 + seed), {
        groups: "gender",
        training: past,
        replicates: 60,
        seed,
      });
      const [gap, female] = [audit.gaps.toRows()[0], audit.means.toRows()[0]];
      covered[0] += gap.lower < -0.2 && -0.2 < gap.upper;
      covered[1] += female.lower < 0.1 && 0.1 < female.upper;
    }
    for (const count of covered) expect(count).toBeGreaterThanOrEqual(89);
  });

  it("gives transition matrices, terciles of expected score and densities", async () => {
    const data = {
      y: [1, 2, 3, 4, 5, 6],
      p: [6, 2, 3, 4, 5, 1],
      g: ["a", "a", "a", "b", "b", "b"],
      home: [1, 2, 3, 4, 5, 7],
    };
    const model = { outcome: "y", predict: (table) => Float64Array.from(table.column("p")) };
    const audit = await auditGroups(model, data, {
      groups: "g",
      background: "y ~ home",
      quantiles: 2,
      replicates: 0,
    });
    const cells = (group) => [
      ...filter(audit.transitions, (row) => row.group === group).column("n"),
    ];
    expect([cells("all"), cells("a"), cells("high")]).toEqual([
      [2, 1, 1, 2],
      [2, 1, 0, 0],
      [0, 0, 1, 1],
    ]);
    const errors = filter(
      audit.means,
      (row) => row.variable === "expectedScore" && row.measure === "error",
    );
    expect(errors.toRows()).toMatchObject([
      { group: "low", estimate: 2.5 },
      { group: "middle", estimate: 0 },
      { group: "high", estimate: -2.5 },
    ]);
    const curve = filter(audit.densities, (row) => row.group === "a" && row.measure === "error");
    const [x, density] = [curve.column("x"), curve.column("density")];
    expect(density.reduce((a, b) => a + b) * (x[1] - x[0])).toBeCloseTo(1, 2);
  });

  it("counts blanks, and says where an error cannot be had", async () => {
    const blank = (column, at) => (row, i) => (i === at ? null : row[column]);
    const gappy = derive(test, {
      gpa: blank("gpa", 0),
      gender: blank("gender", 1),
      site: blank("school", 2),
    });
    const past = derive(training, { site: blank("school", 0) });
    const audit = await auditGroups(fit, gappy, {
      groups: ["gender", "school"],
      cluster: "site",
      training: past,
      replicates: 20,
    });
    const text = String(audit);
    expect(text).toContain("2 rows left out: 1 without a prediction, 1 missing site");
    expect(text).toContain("1 row missing gender");
    expect(text).toContain("1 training row missing site");
    expect(text).toContain("No standard errors for 20 groups of school");
    expect(text).not.toContain("NaN");
  });

  it("takes row objects with fields that it does not read", async () => {
    const rows = (table) => table.toRows().map((row) => ({ ...row, address: { city: "Vic" } }));
    const model = ols(training, formula, {
      weights: "weight",
      pool: { school: { minimum: 15, per: "year" } },
    });
    const options = {
      groups: "gender",
      background: "exam ~ track",
      cluster: "school",
      replicates: 5,
    };
    const expected = await auditGroups(model, test, { ...options, training });
    expect(
      String(await auditGroups(model, rows(test), { ...options, training: rows(training) })),
    ).toBe(String(expected));
  });

  it("names the cause of bad input", async () => {
    const fails = (model, options, message) =>
      expect(auditGroups(model, test, options)).rejects.toThrow(message);
    await fails(fit, { groups: "gendre" }, /Did you mean "gender"/);
    await fails(fit, { groups: "gender", baseline: { gender: "mal" } }, /Did you mean "male"/);
    await fails(fit, {}, /give "groups"/);
    await fails(Promise.resolve(fit), { groups: "gender" }, /await it/);
    await fails(
      { outcome: "exam", predict: (rows) => fit.predict(rows) },
      { groups: "gender", training },
      /nothing to refit/,
    );
  });
});
