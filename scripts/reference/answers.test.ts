// Each estimator of @adm/regression and @adm/quantile-counts against R, on committed generated data.
import { readFileSync } from "node:fs";
import { filter, parseCsv, take } from "@adm/core";
import {
  binomialMixture,
  bootstrapQuantiles,
  countQuantiles,
  hurdleQuantiles,
  quantileRegression,
} from "@adm/quantile-counts";
import {
  bootstrap,
  crossValidate,
  kernelDensity,
  ksTest,
  lasso,
  logit,
  marginalEffects,
  ols,
  randomForest,
} from "@adm/regression";
import { expect, it } from "vitest";

const read = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const data = parseCsv(read("generated.csv"));
const R = JSON.parse(read("answers.json"));

/** The same keys in the same order, and each number within a share of R's. */
function expectLike(actual, expected, tolerance = 1e-8) {
  if (typeof expected === "number") return expectLike([actual], [expected], tolerance);
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const [key, value] of Object.entries(expected))
    expect(Math.abs(actual[key] - value), key).toBeLessThanOrEqual(tolerance * Math.abs(value));
}

function expectEstimates(fit, { coefficients, standardErrors }, tolerance) {
  expectLike(fit.coefficients, coefficients, tolerance);
  expectLike(fit.standardErrors, standardErrors, tolerance);
}

it.each(R.ols)("ols as fixest: $formula", ({ formula, options, firstStageF, ...expected }) => {
  const fit = ols(data, formula, options);
  expectEstimates(fit, expected);
  if (firstStageF) expectLike(fit.firstStageF, firstStageF);
});

it("overidentification as the textbook formulas", () => {
  const kinds = { iid: {}, hc1: { vcov: "hc1" }, clustered: { cluster: "school" } };
  for (const [kind, options] of Object.entries(kinds)) {
    const { statistic } = ols(
      data,
      "exam ~ gpa | hours ~ offer + near",
      options,
    ).overidentification;
    expectLike(statistic, R.overidentification[kind]);
  }
});

it.each(R.logit)("logit as glm and sandwich: $options", ({ options, ...expected }) =>
  expectEstimates(logit(data, "passed ~ gpa * track", options), expected, 1e-7),
);

it("logit with an absorbed effect as glm with dummies", () =>
  expectEstimates(logit(data, "passed ~ gpa | school"), R.absorbedLogit, 1e-7));

it("marginalEffects as the delta method on glm", () =>
  expectEstimates(
    marginalEffects(logit(data, "passed ~ gpa * track"), data),
    R.marginalEffects,
    1e-7,
  ));

it("lasso as glmnet", async () => {
  const { lambdas, mse, coefficients } = R.lasso;
  const fit = await lasso(data, "exam ~ gpa + age + near + hours + track", {
    grid: lambdas,
    folds: "fold",
  });
  expectLike(fit.path.column("mse"), mse, 1e-6);
  lambdas.forEach((lambda, k) => expectLike(fit.at(lambda).coefficients, coefficients[k], 1e-6));
});

it("a forest of one whole tree as ranger", async () => {
  const whole = { trees: 1, inputsPerSplit: 2, replace: false, sampleShare: 1 };
  const fit = await randomForest(data, "exam ~ gpa + age", {
    ...whole,
    minNodeSize: 40,
    minLeafSize: 1,
  });
  expectLike(fit.predict(take(data, [...R.tree.keys()])), R.tree, 1e-10);
});

it("bootstrap and crossValidate as lm refitted", async () => {
  const { draws, gpa } = R.bootstrap;
  const { replicates } = await bootstrap(ols(data, "exam ~ gpa | school"), data, {
    cluster: "school",
    draws,
  });
  expectLike(replicates.column("gpa"), gpa);
  const { rmse } = await crossValidate(ols(data, "exam ~ gpa"), data, { folds: "fold" });
  expectLike(rmse, R.crossValidatedRmse);
});

it("ksTest and kernelDensity as ks.test and the kernel sum on density's grid", () => {
  const { statistic, pValue } = ksTest(data, "exam", { by: "offer", exact: true });
  expectLike({ statistic, pValue }, R.ksTest);
  const { curves } = kernelDensity(data, "exam", { points: 8 });
  for (const column of ["x", "density"]) expectLike(curves.column(column), R.density[column]);
});

it.each(R.quantiles)(
  "quantileRegression as quantreg at $tau",
  async ({ tau, coefficients, standardErrors }) => {
    const formula = "exam ~ gpa + age";
    for (const [vcov, errors] of Object.entries(standardErrors)) {
      const fit = quantileRegression(data, formula, { tau, vcov }).at(tau);
      expectEstimates(fit, { coefficients, standardErrors: errors }, 1e-6);
    }
    const resampled = await bootstrapQuantiles(data, formula, { tau, replicates: 2 });
    expectLike(resampled.at(tau).coefficients, coefficients);
  },
);

it("countQuantiles as quantreg on one jitter, and as the root of its limit", async () => {
  const fit = async (options) =>
    (await countQuantiles(data, "credits ~ gpa", { tau: 0.7, ...options })).at(0.7);
  expectLike(
    (await fit({ jitters: 1, noise: data.column("noise") })).coefficients,
    R.counts.jittered,
  );
  expectLike((await fit({})).coefficients, R.counts.noiseFree, 1e-7);
});

it("hurdleQuantiles as glm, and the same on the positive counts", async () => {
  const noise = filter(data, (row) => row.credits > 0).column("noise");
  const jittered = await hurdleQuantiles(data, "credits ~ gpa", { tau: 0.4, jitters: 1, noise });
  expectEstimates(jittered.zero, R.hurdle.zero, 1e-7);
  expectLike(jittered.at(0.4).coefficients, R.hurdle.jittered);
  const noiseFree = await hurdleQuantiles(data, "credits ~ gpa", { tau: 0.4 });
  expectLike(noiseFree.at(0.4).coefficients, R.hurdle.noiseFree, 1e-7);
});

it("binomialMixture as flexmix", async () => {
  const fit = await binomialMixture(data, "units ~ gpa", { trials: 12, components: 2 });
  expectLike(fit.logLikelihood, R.mixture.logLikelihood);
  expectLike(fit.classes.column("successProbability"), R.mixture.success, 1e-5);
});
