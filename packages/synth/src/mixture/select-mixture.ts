import { AdmError, type LongCallOptions, type Random } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { mean, standardDeviation } from "@adm/core/numeric";
import type { Component } from "./component";
import { emStep, type Floors } from "./em";
import { kMeansStart } from "./k-means";

/** Each variance gets this share of its column's, so that a spike has a finite density. */
const RIDGE = 1e-6;
/** Starts are compared on this many points for each component and dimension, and on no fewer than the second. */
const TRIAL_POINTS = 20;
const FEWEST_TRIAL_POINTS = 2000;
const TRIAL_ITERATIONS = 4;

/** How {@link selectMixture} searches. */
export interface MixtureSearch extends LongCallOptions {
  /** The numbers of components to try. */
  readonly components: readonly number[];
  readonly random: Random;
  /** A component that holds fewer points is removed; by default 5, or the dimension plus one if more. */
  readonly leastSize?: number;
  /** Starts for each number of components; 4 by default. */
  readonly starts?: number;
  /** EM stops when the log-likelihood per point gains less; 0.0005 by default. */
  readonly tolerance?: number;
  readonly maxIterations?: number;
}

/** A fitted mixture, heaviest component first. */
export interface MixtureFit {
  readonly components: readonly Component[];
  readonly logLikelihood: number;
  readonly bic: number;
}

interface Climb {
  readonly components: readonly Component[];
  readonly logLikelihood: number;
  readonly converged: boolean;
}

/** Runs EM for up to `iterations` steps. The likelihood belongs to the components returned. */
async function climb(
  columns: readonly Float64Array[],
  components: readonly Component[],
  iterations: number,
  { floors, tolerance, rest }: { floors: Floors; tolerance: number; rest: () => Promise<void> },
): Promise<Climb> {
  let before = -Infinity;
  for (let iteration = 0; ; iteration++) {
    const { logLikelihood, next } = emStep(columns, components, floors);
    const removed = next.length < components.length;
    const converged = !removed && logLikelihood - before < tolerance * columns[0].length;
    if (converged || iteration >= iterations) return { components, logLikelihood, converged };
    before = removed ? -Infinity : logLikelihood;
    components = next;
    await rest();
  }
}

function subsample(
  columns: readonly Float64Array[],
  order: Int32Array,
  count: number,
): readonly Float64Array[] {
  if (2 * count > order.length) return columns;
  return columns.map((column) => new Float64Array(count).map((_, i) => column[order[i]]));
}

/**
 * Fits a mixture for each number of components and keeps the one with the lowest BIC. Starts are
 * compared on a subsample, which then grows fourfold at a time, so few steps read all the points.
 * The columns must be finite and not empty.
 */
export async function selectMixture(
  columns: readonly Float64Array[],
  search: MixtureSearch,
): Promise<{ best: MixtureFit; tried: MixtureFit[] }> {
  const { random, starts = 4, tolerance = 5e-4, maxIterations = 1000 } = search;
  const [size, points] = [columns.length, columns[0].length];
  const centers = Float64Array.from(columns, (column) => mean(column));
  const scales = Float64Array.from(columns, (column) => standardDeviation(column) || 1);
  const scaled = columns.map((column, j) =>
    column.map((value) => (value - centers[j]) / scales[j]),
  );
  const floors = {
    ridge: scales.map(() => RIDGE),
    leastSize: search.leastSize ?? Math.max(5, size + 1),
  };
  const order = random.permutation(points);
  const step = pacer(search, "mixture", search.components.length);
  const tried: MixtureFit[] = [];
  const settings = { floors, tolerance, rest: () => step(tried.length) };
  for (const count of search.components) {
    let used = Math.max(FEWEST_TRIAL_POINTS, TRIAL_POINTS * count * (size + 1));
    let part = subsample(scaled, order, used);
    const trials: Climb[] = [];
    while (trials.length < (count === 1 ? 1 : starts))
      trials.push(
        await climb(
          part,
          kMeansStart(part, Math.min(count, points), floors, random),
          TRIAL_ITERATIONS,
          settings,
        ),
      );
    let fit = trials.reduce((a, b) => (b.logLikelihood > a.logLikelihood ? b : a));
    for (; part !== scaled; part = subsample(scaled, order, (used *= 4)))
      fit = await climb(part, fit.components, maxIterations, settings);
    fit = await climb(scaled, fit.components, maxIterations, settings);
    if (!fit.converged)
      throw new AdmError(
        "not-converged",
        `The mixture of ${count} components did not converge in ${maxIterations} iterations. Raise "maxIterations" or "tolerance".`,
      );
    tried.push(unscaled(fit, centers, scales, points));
    await step(tried.length);
  }
  return { best: tried.reduce((a, b) => (b.bic < a.bic ? b : a)), tried };
}

function unscaled(
  fit: Climb,
  centers: Float64Array,
  scales: Float64Array,
  points: number,
): MixtureFit {
  const size = scales.length;
  const logLikelihood =
    fit.logLikelihood - points * scales.reduce((sum, scale) => sum + Math.log(scale), 0);
  const parameters = (fit.components.length * (size + 1) * (size + 2)) / 2 - 1;
  const components = fit.components.map(({ weight, mean, covariance }) => ({
    weight,
    mean: mean.map((value, j) => centers[j] + scales[j] * value),
    covariance: covariance.map(
      (value, at) => value * scales[at % size] * scales[Math.floor(at / size)],
    ),
  }));
  components.sort((a, b) => b.weight - a.weight);
  return { components, logLikelihood, bic: parameters * Math.log(points) - 2 * logLikelihood };
}
