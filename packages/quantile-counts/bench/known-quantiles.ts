// Counts whose jittered τ-quantile is exactly τ + exp(x·β). No common distribution has that form, so
// each row takes the member of a family whose quantile is the one wanted.
import type { Random } from "@adm/core";
import { logBeta, logGamma } from "@adm/core/numeric";

/** The chance of each count from 0 up, for a location between 0 and 1. */
export type Family = (location: number) => number[];

/** 1 to 20, as widely spread as Florence's credits: one plus a beta-binomial. */
export const credits: Family = (location) => {
  const [a, b] = [4 * location, 4 * (1 - location)];
  const chance = (k: number): number =>
    Math.exp(logBeta(k + a, 19 - k + b) - logBeta(a, b) - logBeta(k + 1, 20 - k)) / 20;
  return [0, ...Array.from({ length: 20 }, (_, k) => chance(k))];
};

/** Small counts with many zeros: a negative binomial of size 3. */
export const articles: Family = (location) =>
  Array.from(
    { length: 400 },
    (_, k) =>
      Math.exp(logGamma(k + 3) - logGamma(3) - logGamma(k + 1)) *
      (1 - location) ** 3 *
      location ** k,
  );

function jitteredQuantile(chances: readonly number[], tau: number): number {
  for (let count = 0, left = tau; count < chances.length; left -= chances[count++])
    if (left < chances[count]) return count + left / chances[count];
  return Infinity;
}

/** A function that draws a count for each linear predictor. */
export function countsWithQuantile(
  family: Family,
  tau: number,
  etas: Float64Array,
): (random: Random) => Float64Array {
  const totals = Array.from(etas, (eta) => {
    const wanted = tau + Math.exp(eta);
    let [low, high] = [0, 1];
    while (high - low > 1e-9) {
      const middle = (low + high) / 2;
      if (jitteredQuantile(family(middle), tau) < wanted) low = middle;
      else high = middle;
    }
    const chances = family(high);
    if (!(Math.abs(jitteredQuantile(chances, tau) - wanted) < 1e-4))
      throw new Error(`No member has the quantile ${wanted}.`);
    let total = 0;
    return chances.map((chance) => (total += chance));
  });
  return (random) => Float64Array.from(totals, (each) => random.fromCumulative(each));
}
