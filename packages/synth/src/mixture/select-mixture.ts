import { AdmError, type LongCallOptions, type Random } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { mean, standardDeviation } from "@adm/core/numeric";
import type { Component } from "./component";
import { assuredGain, emStep, type Floors } from "./em";
import { kMeansStart } from "./k-means";

/** Each variance gets this share of its column's, so that a spike has a finite density. */
const RIDGE = 1e-6;
/** EM begins on this many points for each component and dimension, and on no fewer than the second. */
const TRIAL_POINTS = 20;
const FEWEST_TRIAL_POINTS = 1000;
const TRIAL_ITERATIONS = 3;
/** k-means runs on at least this many points for each component. */
const START_POINTS = 100;

/** How {@link selectMixture} searches. */
export interface MixtureSearch extends LongCallOptions {
  /** The numbers of components to try. */
  readonly components: readonly number[];
  readonly random: Random;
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
  readonly next: readonly Component[];
}

/** Runs EM for up to `iterations` steps. The likelihood belongs to the components returned. */
async function climb(
  columns: readonly Float64Array[],
  components: readonly Component[],
  iterations: number,
  { floors, tolerance, pause }: { floors: Floors; tolerance: number; pause: () => Promise<void> },
): Promise<Climb> {
  for (let iteration = 0; ; iteration++) {
    const { logLikelihood, next } = emStep(columns, components, floors);
    const converged = assuredGain(components, next) < tolerance / 2;
    if (converged || iteration >= iterations) return { components, logLikelihood, converged, next };
    components = next;
    await pause();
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
 * Fits a mixture for each number of components and keeps the one with the lowest BIC. EM begins
 * on a subsample, which then grows sixfold at a time, so few steps read all the points.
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
    leastSize: Math.max(5, size + 1),
  };
  const order = random.permutation(points);
  const step = pacer(search, "mixture", search.components.length);
  const tried: MixtureFit[] = [];
  const settings = { floors, tolerance, pause: () => step(tried.length) };
  for (const count of search.components) {
    const few = subsample(scaled, order, count * Math.max(START_POINTS, 15 * size));
    const first = Math.max(FEWEST_TRIAL_POINTS, TRIAL_POINTS * count * (size + 1));
    const start = (): Component[] =>
      kMeansStart(few, Math.min(count, points), starts, floors, random);
    // With many points, comparing starts by their likelihood costs little beside one full step.
    const trials: Climb[] = [];
    while (trials.length < Math.min(starts, Math.floor(points / (10 * first))))
      trials.push(
        await climb(subsample(scaled, order, first), start(), TRIAL_ITERATIONS, settings),
      );
    let components = trials.sort((a, b) => b.logLikelihood - a.logLikelihood)[0]?.next ?? start();
    for (let used = first; 2 * used <= points; used *= 6)
      components = (
        await climb(subsample(scaled, order, used), components, maxIterations, settings)
      ).next;
    const fit = await climb(scaled, components, maxIterations, settings);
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
