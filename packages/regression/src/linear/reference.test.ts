import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { hasShared } from "../../../../scripts/testing/shared";
import { reference, rowsOf } from "../reference.fixture";
import { logit } from "./logit";
import { ols } from "./ols";

const nist = hasShared ? JSON.parse(readShared("reference/nist-strd.json")).sets : [];

function expectNear(actual, expected, tolerance, label = "") {
  if (typeof expected === "number")
    return expect(Math.abs(actual - expected), label).toBeLessThanOrEqual(
      tolerance * Math.abs(expected) + 1e-300,
    );
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const key of Object.keys(expected))
    expectNear(actual[key], expected[key], tolerance, `${label} ${key}`);
}

const byTerm = (fit, column) =>
  Object.fromEntries(
    fit
      .tidy()
      .toRows()
      .map((row) => [row.term, row[column]]),
  );

/** Restates the three cases in which fixest's answer is not the plain one. */
function restated(each) {
  const { name, formula, expected } = each;
  // fixest keeps the absent level as the baseline, and then drops "mid" as collinear.
  if (name === "baseline level absent from the rows")
    return {
      ...each,
      formula: formula.replace("band", "factor(band, ref = 'mid')"),
      expected: { ...expected, dropped: [] },
    };
  if (name === "no intercept") {
    // Without an intercept, fixest multiplies the unexplained share by n / (n − 1).
    const plain = (r2) => 1 - ((1 - r2) * (expected.nobs - 1)) / expected.nobs;
    return {
      ...each,
      expected: { ...expected, r2: plain(expected.r2), adjR2: plain(expected.adjR2) },
    };
  }
  return JSON.parse(JSON.stringify(each).replaceAll("I(I(gcsescore^2))", "I(gcsescore^2)"));
}

const isChain = ({ name }) => name === "two effects, joined in a thin chain";

describeShared("against R", () => {
  it("ols: two effects, joined in a thin chain", () => {
    const { data, formula, options, expected } = reference.ols.find(isChain);
    const fit = ols(rowsOf(data), formula, options);
    // These are R's lm with a dummy for each level. fixest stops short of them, by 9e-8 and with a
    // larger sum of squares, so its standard errors are restated through the dummies too.
    expectNear(fit.coefficients, { ses: 2.16199460796069, "sx[Male]": 1.13055256787539 }, 1e-12);
    expect(fit.residualSumOfSquares).toBeLessThan(expected.ssr);
    const dummies = ols(rowsOf(data), "mAch ~ ses + sx + factor(feeder) | school", options);
    const counted = Math.sqrt(
      (expected.nobs - dummies.terms.length - 1) / (expected.nobs - expected.K),
    );
    for (const term of fit.terms)
      expectNear(fit.standardErrors[term], dummies.standardErrors[term] * counted, 1e-10);
    expectNear(fit.standardErrors, expected.standardErrors, 2e-8);
  });

  it.each((reference.ols ?? []).filter((each) => !isChain(each)).map(restated))(
    "ols: $name",
    ({ name, data, where, formula, options, expected }) => {
      const fit = ols(rowsOf(data, where), formula, options);
      const tolerance = name === "large offset" ? 1e-7 : 1e-8;
      expect(fit.rowCount).toBe(expected.nobs);
      expectNear(fit.coefficients, expected.coefficients, tolerance, "estimate");
      expectNear(fit.standardErrors, expected.standardErrors, tolerance, "error");
      if (!expected.vcov) return;
      expect(fit.collinear).toEqual(expected.dropped);
      expect(fit.degreesOfFreedom).toBe(expected.tDf);
      expect(fit.absorbed.map(({ levelCount }) => levelCount)).toEqual(
        Object.values(expected.fixedEffectLevels ?? {}),
      );
      expectNear(byTerm(fit, "pValue"), expected.pValues, 1e-7, "p");
      expectNear(byTerm(fit, "lower"), expected.lower95, 1e-8, "lower");
      expectNear(byTerm(fit, "upper"), expected.upper95, 1e-8, "upper");
      const errors = Object.values(expected.standardErrors);
      expected.vcov.forEach((row, j) =>
        row.forEach((value, k) =>
          expect(Math.abs(fit.covariance[j * row.length + k] - value)).toBeLessThan(
            1e-8 * errors[j] * errors[k],
          ),
        ),
      );
      expectNear(fit.residualSumOfSquares, expected.ssr, 1e-10);
      expectNear([fit.r2, fit.adjustedR2], [expected.r2, expected.adjR2], 1e-10, "r2");
      if (expected.withinR2) expectNear(fit.withinR2, expected.withinR2, 1e-9);
    },
  );

  it.each(reference.prediction ?? [])(
    "predict: $name",
    ({ data, where, predictWhere, formula, options, expected }) => {
      const fit = ols(rowsOf(data, where), formula, options);
      const rows = rowsOf(data, predictWhere);
      const predicted = fit.predict(rows);
      // R gives no prediction for an unseen level. Ours gets the average effect, and is counted.
      const unseen = new Set(fit.unseenLevels(rows).flatMap((each) => each.rows));
      const lacks = (row) => unseen.has(row) || Number.isNaN(predicted[row]);
      expect([...predicted.keys()].filter(lacks)).toHaveLength(expected.unpredictable);
      for (const row of unseen) expect(predicted[row]).not.toBeNaN();
      expected.first200.forEach((value, row) =>
        value === null
          ? expect(lacks(row)).toBe(true)
          : expect(predicted[row]).toBeCloseTo(value, 8),
      );
    },
  );

  it.each(reference.logit ?? [])("logit: $name", ({ data, formula, options, expected }) => {
    const table = rowsOf(data);
    const fit = logit(table, formula, options);
    expect(fit.rowCount).toBe(expected.nobs);
    expectNear(fit.coefficients, expected.coefficients, 1e-8, "estimate");
    expectNear(fit.standardErrors, expected.standardErrors, 1e-8, "error");
    expectNear(fit.deviance, expected.deviance, 1e-11);
    if (!expected.pValues) return;
    expectNear(fit.nullDeviance, expected.nullDeviance, 1e-11);
    expectNear(byTerm(fit, "pValue"), expected.pValues, 1e-6, "p");
    const predicted = fit.predict(table);
    expected.first20Probabilities.forEach((value, row) =>
      value === null ? expect(predicted[row]).toBeNaN() : expectNear(predicted[row], value, 1e-9),
    );
  });
});

describeShared("against NIST's certified values", () => {
  const digits = (actual, certified) =>
    Math.min(
      15,
      ...Object.entries(certified).map(
        ([term, value]) => -Math.log10(Math.abs((actual[term] - value) / (value || 1))),
      ),
    );

  it.each(nist)("$name", ({ formula, columns, coefficients, standardErrors, r2, peerDigits }) => {
    const fit = ols(columns, formula);
    expect(fit.collinear).toEqual([]);
    expect(digits(fit.coefficients, coefficients)).toBeGreaterThanOrEqual(
      (peerDigits.lm ?? peerDigits.lmTol1e10) - 1,
    );
    expect(digits(fit.standardErrors, standardErrors)).toBeGreaterThanOrEqual(7);
    expect(fit.r2).toBeCloseTo(r2, 9);
  });
});
