// How often 95% intervals cover known coefficients, in 1,000 seeded cohorts of the paper's size and terms.
// Usage: tsx coverage.slow.ts [PATTERN], where PATTERN selects among the names printed.
import { createRandom, derive, type Estimates, type Random, type Table } from "@adm/core";
import { buildDesign, linearPredictor } from "@adm/core/formula";
import { logistic, mean, normalQuantile } from "@adm/core/numeric";
import {
  binomialMixture,
  bootstrapQuantiles,
  countQuantiles,
  hurdleQuantiles,
  quantileRegression,
} from "@adm/quantile-counts";
import { generateCreditCohort } from "@adm/synth";
import { record } from "../../../scripts/bench/harness";
import { articles, countsWithQuantile, credits } from "./known-quantiles";

const SIMULATIONS = 1000;
const TAUS = [0.1, 0.25, 0.5, 0.75, 0.9];
const FORMULA =
  "y ~ gender + farAway + school + irregular + I(grade - 80) + logic + reading + math";
const SLOPES = [0.02, -0.1, -0.1, 0.1, 0, -0.15, 0.012, 0, 0.02, 0.12];

const cohort = derive(generateCreditCohort(), { y: () => 0 });
const design = buildDesign(cohort, FORMULA, { caller: "coverage" });
const coefficients = (intercept: number, scale: number): number[] => [
  intercept,
  ...SLOPES.map((slope) => slope * scale),
];

async function measure(
  name: string,
  truth: readonly number[],
  draw: (random: Random) => Float64Array,
  fit: (data: Table, seed: number) => Promise<Estimates> | Estimates,
): Promise<void> {
  if (!new RegExp(process.argv[2] ?? "").test(name)) return;
  const hits = new Float64Array(truth.length);
  for (let seed = 0; seed < SIMULATIONS; seed++) {
    const estimates = await fit(derive(cohort, { y: draw(createRandom(seed, "coverage")) }), seed);
    estimates
      .tidy()
      .toRows()
      .forEach(
        ({ lower, upper }, j) =>
          (hits[j] += +(lower !== null && Number(lower) <= truth[j] && truth[j] <= Number(upper))),
      );
  }
  const percents = hits.map((count) => (100 * count) / SIMULATIONS);
  const value = Number(mean(percents).toFixed(1));
  const input = `${name}; terms from ${Math.min(...percents)} to ${Math.max(...percents)}`;
  record({
    feature: "Coverage of 95% intervals",
    input,
    value,
    unit: "%",
    target: { aim: "93 to 97%", met: value >= 93 && value <= 97 },
  });
}

// About 23% of the cohort stop at the hurdle.
const hurdle = coefficients(1.35, 4);
const chances = linearPredictor(design, hurdle).map(logistic);
const behindHurdle = (draw: (random: Random) => Float64Array) => (random: Random) =>
  draw(random).map((count, row) => (random.uniform() < chances[row] ? 3 * count : 0));

for (const [k, tau] of TAUS.entries()) {
  const large = coefficients([1, 1.6, 2.1, 2.45, 2.6][k], [1.2, 1.1, 0.8, 0.4, 0.25][k]);
  const drawCredits = behindHurdle(
    countsWithQuantile(credits, tau, linearPredictor(design, large)),
  );
  const small = coefficients([-1, -0.2, 0.5, 1, 1.4][k], [1.5, 1.3, 1, 1, 1][k]);
  const drawArticles = countsWithQuantile(articles, tau, linearPredictor(design, small));
  for (const [method, jitters] of [
    ["noise-free", undefined],
    ["50 jitters", 50],
  ] as const) {
    await measure(
      `hurdleQuantiles, credits, ${method}, tau ${tau}`,
      large,
      drawCredits,
      async (data, seed) =>
        (await hurdleQuantiles(data, FORMULA, { tau, unit: 3, jitters, seed })).at(tau),
    );
    await measure(
      `countQuantiles, small counts, ${method}, tau ${tau}`,
      small,
      drawArticles,
      async (data, seed) => (await countQuantiles(data, FORMULA, { tau, jitters, seed })).at(tau),
    );
  }
  if (tau === 0.5)
    await measure(
      "hurdleQuantiles, the logit",
      hurdle,
      drawCredits,
      async (data) => (await hurdleQuantiles(data, FORMULA, { unit: 3 })).zero,
    );

  const [center, spread] = [coefficients(20, 20), coefficients(1, 1)];
  const [centers, spreads] = [linearPredictor(design, center), linearPredictor(design, spread)];
  const line = center.map((value, j) => value + normalQuantile(tau) * spread[j]);
  const drawNormal = (random: Random): Float64Array =>
    centers.map((value, row) => value + spreads[row] * random.normal());
  for (const vcov of ["nid", "kernel"] as const)
    await measure(`quantileRegression, ${vcov}, tau ${tau}`, line, drawNormal, (data) =>
      quantileRegression(data, FORMULA, { tau, vcov }).at(tau),
    );
  await measure(
    `bootstrapQuantiles, 100 replicates, tau ${tau}`,
    line,
    drawNormal,
    async (data, seed) =>
      (await bootstrapQuantiles(data, FORMULA, { tau, replicates: 100, seed })).at(tau),
  );
}

const shares = coefficients(0.5, 4);
const upper = linearPredictor(design, shares).map(logistic);
const drawMixture = (random: Random): Float64Array =>
  upper.map((share) => {
    const success = logistic(random.uniform() < share ? 0.5 : -1.5);
    return Array.from({ length: 20 }).filter(() => random.uniform() < success).length;
  });
await measure("binomialMixture, 2 classes", [-1.5, 0.5, ...shares], drawMixture, (data) =>
  binomialMixture(data, FORMULA, { trials: 20, components: 2, starts: 1 }),
);
