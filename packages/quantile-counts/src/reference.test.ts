import { filter, parseCsv, take } from "@adm/core";
import { beforeAll, expect, it } from "vitest";
import { describeShared, readShared } from "../../../scripts/testing/needs.fixture";
import { binomialMixture, countQuantiles, hurdleQuantiles, quantileRegression } from "./index";

let cases;

function open(name) {
  const found = cases.find((each) => each.name === name);
  const all = parseCsv(readShared(found.data));
  const [column, test, value] = found.options.subset?.split(" ") ?? [];
  const keep = (row) => (test === ">" ? row[column] > +value : row[column] === +value);
  const data = column ? filter(all, keep) : all;
  expect(data.rowCount).toBe(found.rows);
  return {
    ...found,
    data,
    tau: Array.isArray(found.expected) && found.expected.map((each) => each.tau),
  };
}

/** Each expected value is met within `allowed`: a relative tolerance, or an absolute one for each key. */
function expectNear(actual, expected, allowed, label = "") {
  if (typeof expected === "number") return expectNear([actual], [expected], allowed, label);
  expect(Object.keys(actual), label).toEqual(Object.keys(expected));
  for (const [key, value] of Object.entries(expected)) {
    const limit = typeof allowed === "function" ? allowed(key) : allowed * Math.abs(value);
    expect(
      Math.abs(actual[key] - value),
      `${label} ${key}: ${actual[key]} against ${value}`,
    ).toBeLessThanOrEqual(limit);
  }
}

const byTerm = (table, column) =>
  Object.fromEntries(table.toRows().map((row) => [row.term, row[column]]));

function lehmer(length) {
  let state = 1;
  return Float64Array.from({ length }, () => (state = (48271 * state) % 2147483647) / 2147483647);
}

function fitCounts({ call, data, formula, tau }, options) {
  return { countQuantiles, hurdleQuantiles }[call](data, formula, {
    tau,
    maximum: Infinity,
    ...options,
  });
}

describeShared("quantile-counts against R", () => {
  beforeAll(() => {
    cases = JSON.parse(readShared("reference/quantile-counts.json")).cases;
    expect(cases).toHaveLength(15);
  });

  it.each(["engel", "engel-weighted", "grades", "grades-weighted", "articles-tied", "units-tied"])(
    "quantileRegression: %s",
    (name) => {
      const { data, formula, options, expected, tau } = open(name);
      for (const [vcov, theirs] of [
        ["nid", "nid"],
        ["kernel", "ker"],
        ["iid", "iid"],
      ]) {
        const fit = quantileRegression(data, formula, { tau, weights: options.weights, vcov });
        for (const want of expected) {
          const level = fit.at(want.tau);
          expectNear(level.objective, want.objective, 1e-9);
          expectNear(level.r1, want.r1, () => 1e-9);
          if (want.coefficients) expectNear(level.coefficients, want.coefficients, 1e-9);
          if (want.standardErrors?.[theirs])
            expectNear(
              level.standardErrors,
              want.standardErrors[theirs],
              1e-6,
              `${vcov} ${want.tau}`,
            );
        }
      }
    },
  );

  it.each(["articles-exact", "units-hurdle-exact"])("the same jitters: %s", async (name) => {
    const found = open(name);
    const { jitters } = found.options;
    const fit = await fitCounts(found, { jitters, noise: lehmer(jitters * found.countRows) });
    const first = await fitCounts(found, { jitters: 1, noise: lehmer(found.countRows) });
    const counted = filter(found.data, (row) => !found.logit || row[fit.outcome] > 0);
    const noise = lehmer(found.countRows);
    for (const want of found.expected) {
      const { tau } = want;
      const raw = await countQuantiles(counted, found.formula, {
        tau,
        jitters: 1,
        noise,
        maximum: Infinity,
      });
      const q = raw.quantiles(counted).column("jitteredQuantile");
      const residuals = counted
        .column(fit.outcome)
        .map((y, i) => Math.log(Math.max(y + noise[i] - tau, 1e-5) / (q[i] - tau)));
      expectNear(
        residuals.reduce((loss, r) => loss + r * (tau - (r < 0)), 0),
        want.firstJitter.objective,
        1e-9,
      );
      const level = fit.at(tau);
      if (want.flatShare > 0) {
        // Some jitters have many solutions, all close together.
        expectNear(
          level.coefficients,
          want.coefficients,
          (term) => 0.05 * want.standardErrors[term],
        );
        continue;
      }
      expectNear(first.at(tau).coefficients, want.firstJitter.coefficients, 1e-8);
      expectNear(level.coefficients, want.coefficients, 1e-8);
      expectNear(level.standardErrors, want.standardErrors, 1e-8);
      expectNear([...level.covariance], want.covariance.flat(), 1e-8);
      expectNear(level.r1, want.r1, 1e-8);
      expectNear(byTerm(level.partialEffects(), "estimate"), want.partialEffects.effects, 1e-8);
      expectNear(
        byTerm(level.partialEffects(), "standardError"),
        want.partialEffects.standardErrors,
        1e-8,
      );
      const ten = fit.quantiles(take(counted, [...Array(10).keys()]), {
        tau,
        given: found.logit && "positive",
      });
      expect([...ten.column("quantile")]).toEqual(want.firstTenRowQuantiles);
    }
  });

  it.each(["articles", "articles-hurdle", "units-hurdle"])(
    "other jitters: %s",
    async (name) => {
      const found = open(name);
      const fit = await fitCounts(found, { method: "jitter" });
      const spread = 4.5 * Math.sqrt(1 / 1000 + 1 / found.options.jitters);
      for (const { tau, coefficients, standardErrors, r1, monteCarlo } of found.expected) {
        const level = fit.at(tau);
        expectNear(
          level.coefficients,
          coefficients,
          (term) => spread * monteCarlo.coefficientSd[term],
          `${tau}`,
        );
        expectNear(
          level.standardErrors,
          standardErrors,
          (term) => spread * monteCarlo.standardErrorSd[term],
          `error ${tau}`,
        );
        expectNear(
          level.r1,
          r1,
          () => 1e-12 + 4.5 * Math.SQRT2 * monteCarlo.r1SdAt1000Jitters,
          `r1 ${tau}`,
        );
      }
      if (!found.logit) return;
      expectNear(fit.zero.coefficients, found.logit.coefficients, 1e-8);
      expectNear(fit.zero.standardErrors, found.logit.standardErrors, 1e-8);
      expectNear(fit.zero.logLikelihood, found.logit.logLikelihood, 1e-10);
    },
    120_000,
  );

  it.each(["articles-hurdle", "units-hurdle"])(
    "quantiles through the hurdle: %s",
    async (name) => {
      const found = open(name);
      const fit = await fitCounts(found);
      for (const { row, probabilityPositive, quantiles, jitters } of found.marginal) {
        const person = take(found.data, [row - 1]);
        const ours = fit.quantiles(person, { tau: quantiles.map(({ tau }) => tau) }).toRows();
        expectNear(ours[0].probabilityPositive, probabilityPositive, 1e-8);
        expectNear(
          ours.map((each) => each.positiveTau),
          quantiles.map((each) => each.shiftedTau),
          1e-7,
        );
        expect(ours.map((each) => each.quantile)).toEqual(quantiles.map((each) => each.quantile));
        // The paper's own procedure: jitter again at each shifted level.
        const tau = ours.map((each) => each.positiveTau);
        const again = await fitCounts({ ...found, tau }, { jitters: 100 });
        const allowed = (k) =>
          4.5 * quantiles[k].jitteredQuantileSd * Math.sqrt(1 / 100 + 1 / jitters);
        const jittered = again
          .quantiles(person, { tau, given: "positive" })
          .column("jitteredQuantile");
        expectNear(
          [...jittered],
          quantiles.map((each) => each.jitteredQuantile),
          allowed,
        );
      }
    },
    120_000,
  );

  it.each(["ten-units-k2", "ten-units-k3", "ten-units-k4", "all-units-k3"])(
    "binomialMixture: %s",
    async (name) => {
      const { data, formula, options, expected } = open(name);
      const { trials, components, starts } = options;
      const fit = await binomialMixture(data, formula, { trials, components, starts });
      expectNear(fit.logLikelihood, expected.logLikelihood, 1e-10);
      expectNear(fit.bic, expected.bic, 1e-10);
      expect(fit.tidy().rowCount).toBe(expected.parameters);
      expectNear(
        [...fit.classes.column("successProbability")],
        expected.successProbabilities,
        1e-6,
      );
      expectNear([...fit.classes.column("standardError")], expected.successProbabilityErrors, 1e-5);
      expectNear([...fit.classes.column("share")], expected.meanShares, 1e-6);
      const ofClass = (values, k) =>
        Object.fromEntries(fit.terms.map((term) => [term, values[`class[${k + 2}]:${term}`]]));
      expected.shareCoefficients.forEach((want, k) =>
        expectNear(ofClass(fit.coefficients, k), want, 1e-6),
      );
      expected.shareStandardErrors.forEach((want, k) =>
        expectNear(ofClass(fit.standardErrors, k), want, 1e-5),
      );
      expect(fit.notes).toEqual([]);
    },
    60_000,
  );
});
