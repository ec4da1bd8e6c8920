import { derive, take } from "@adm/core";
import { describe, expect, it } from "vitest";
import { describeShared } from "../../../../scripts/testing/needs.fixture";
import { auditGroups } from "../audit/audit-groups";
import { logit } from "../linear/logit";
import { ols } from "../linear/ols";
import { expectClose, pupils, reference, rowsOf } from "../reference.fixture";
import { bootstrap } from "./bootstrap";

describeShared("bootstrap against R", () => {
  it.each(reference.bootstrap ?? [])(
    "$name",
    async ({ data, formula, options, draws, expected }) => {
      const table = rowsOf(data);
      const result = await bootstrap(ols(table, formula), table, {
        cluster: "school",
        replicates: options.replicates,
        draws,
      });
      expected.replicates?.forEach((each, i) =>
        expectClose(Object.values(result.replicates.toRows()[i]), Object.values(each), 1e-10),
      );
      for (const { term, standardError, lower, upper } of result.tidy().toRows()) {
        // Two runs of 4,000 differ by 1.6% in a standard error, and by 0.06 of one in a percentile.
        const scale = expected.standardErrors[term];
        expect(Math.abs(standardError - scale)).toBeLessThan(scale * (draws ? 1e-9 : 0.05));
        expect(Math.abs(lower - expected.lower95[term])).toBeLessThan(scale * (draws ? 1e-9 : 0.2));
        expect(Math.abs(upper - expected.upper95[term])).toBeLessThan(scale * (draws ? 1e-9 : 0.2));
      }
    },
  );
});

describe("bootstrap", () => {
  const training = derive(pupils(400, 70), {
    twice: (row) => 2 * row.gpa,
    district: (row) => row.school.at(-1),
  });
  const test = derive(pupils(300, 75, 2), {
    twice: (row) => 2 * row.gpa,
    district: (row) => row.school.at(-1),
  });
  /** The same fit behind a learner that is not known to be `ols`. */
  const disguised = (fit) => ({
    coefficients: fit.coefficients,
    support: fit.support,
    outcome: fit.outcome,
    predict: (rows) => fit.predict(rows),
    learner: { fit: fit.learner.fit },
  });

  it.each([
    ["exam ~ gpa + track", {}, "school"],
    ["exam ~ gpa + twice + gender | school", { weights: "weight" }, "school"],
    ["exam ~ gpa | school", { pool: { school: { minimum: 2, per: "year" } } }, "school"],
    ["exam ~ gpa | school", {}, "district"],
    ["exam ~ gpa | district", {}, "school"],
    ["exam ~ gpa | school", {}, undefined],
    ["exam ~ gpa | school", { singletons: "keep" }, undefined],
    ["exam ~ gpa + district", {}, "school"],
  ])("cross-products give what refits give: %s, %j, by %s", async (formula, options, cluster) => {
    const fit = ols(training, formula, options);
    const run = { cluster, replicates: 15 };
    const [fast, plain] = await Promise.all(
      [fit, disguised(fit)].map((model) => bootstrap(model, training, run)),
    );
    expectClose(Object.values(fast.standardErrors), Object.values(plain.standardErrors), 1e-9);
    const audits = [fit, disguised(fit)].map((model) =>
      auditGroups(model, test, { ...run, groups: "gender", training }),
    );
    const [a, b] = await Promise.all(audits);
    expectClose(a.means.column("standardError"), b.means.column("standardError"), 1e-9);
  });

  it("agrees with the clustered formula for a logit, whose cluster it takes", async () => {
    const data = derive(pupils(1500, 60), { passed: (row) => row.exam > 0 });
    const fit = logit(data, "passed ~ gpa", { cluster: "school" });
    const result = await bootstrap(fit, data, { replicates: 200 });
    expect(result.standardErrors["(Intercept)"] / fit.standardErrors["(Intercept)"]).toBeCloseTo(
      1,
      0.5,
    );
    expect(String(result)).toContain("200 bootstrap draws of school clusters");
  });

  it("leaves out draws that lack a factor's baseline, and says so", async () => {
    const data = derive(training, {
      kind: (row) => (["s1", "s2"].includes(row.school) ? "a" : row.track),
    });
    const result = await bootstrap(ols(data, "exam ~ kind"), data, {
      cluster: "school",
      replicates: 50,
    });
    expect(result.replicates.rowCount).toBeLessThan(50);
    expect(String(result)).toMatch(/of 50 replicates could not be fitted.*baseline "a" of kind/);
  });

  it("warns of two clusters, and refuses one", async () => {
    const fit = ols(training, "exam ~ gpa");
    expect(String(await bootstrap(fit, training, { cluster: "gender", replicates: 9 }))).toContain(
      "unreliable",
    );
    await expect(bootstrap(fit, take(training, [0, 0]), { cluster: "school" })).rejects.toThrow(
      /1 cluster/,
    );
  });
});
