// The EM algorithm of Dempster, Laird and Rubin for Gaussians with full covariances.
import type { Random } from "@adm/core";
import { addScaled, crossProduct } from "@adm/core/numeric";
import { type Component, Gaussian } from "./component";

const BLOCK = 1024;
/** A share below `exp(NEGLIGIBLE)` of a point's largest counts as none, which spares most of the work. */
const NEGLIGIBLE = -18;

/** A point with less than this share in a component is left out of its moments. */
const SLIGHT = 1e-4;

/** What keeps a component from collapsing onto a few points. */
export interface Floors {
  /** Added to each variance. */
  readonly ridge: Float64Array;
  /** A component that holds fewer points is removed. */
  readonly leastSize: number;
}

/** Turns the log densities of `count` points into shares that add to 1, and returns their log-likelihood. */
function normalize(shares: readonly Float64Array[], count: number): number {
  let logLikelihood = 0;
  for (let i = 0; i < count; i++) {
    let most = -Infinity;
    for (let k = 0; k < shares.length; k++) if (shares[k][i] > most) most = shares[k][i];
    let total = 0;
    for (let k = 0; k < shares.length; k++) {
      const gap = shares[k][i] - most;
      shares[k][i] = gap < NEGLIGIBLE ? 0 : Math.exp(gap);
      total += shares[k][i];
    }
    for (let k = 0; k < shares.length; k++) shares[k][i] /= total;
    logLikelihood += most + Math.log(total);
  }
  return logLikelihood;
}

/**
 * The E step, a block of points at a time: `visit` gets each component's share in the points from
 * `from` up to `from + count`. Returns the log-likelihood.
 */
export function visitShares(
  columns: readonly Float64Array[],
  components: readonly Component[],
  visit: (shares: readonly Float64Array[], from: number, count: number) => void,
): number {
  const size = columns.length;
  const gaussians = components.map((component) => new Gaussian(component));
  const block = new Float64Array(BLOCK * size);
  const shares = components.map(() => new Float64Array(BLOCK));
  let logLikelihood = 0;
  for (let from = 0; from < columns[0].length; from += BLOCK) {
    const count = Math.min(BLOCK, columns[0].length - from);
    for (let j = 0; j < size; j++)
      for (let i = 0; i < count; i++) block[i * size + j] = columns[j][from + i];
    for (let k = 0; k < gaussians.length; k++) gaussians[k].logDensities(block, count, shares[k]);
    logLikelihood += normalize(shares, count);
    visit(shares, from, count);
  }
  return logLikelihood;
}

/** Components from the cross-products of `(x − center, 1)`, one for each center. */
export function fromMoments(
  moments: readonly Float64Array[],
  centers: readonly Float64Array[],
  { ridge, leastSize }: Floors,
): Component[] {
  const size = ridge.length;
  const counts = moments.map((sums) => sums[sums.length - 1]);
  const least = Math.min(leastSize, Math.max(...counts));
  const total = counts.reduce((sum, count) => (count < least ? sum : sum + count), 0);
  return moments.flatMap((sums, k) => {
    if (counts[k] < least) return [];
    const step = ridge.map((_, j) => sums[size * (size + 1) + j] / counts[k]);
    const covariance = new Float64Array(size * size);
    for (let j = 0; j < size; j++) {
      for (let m = 0; m < size; m++)
        covariance[j * size + m] = sums[j * (size + 1) + m] / counts[k] - step[j] * step[m];
      covariance[j * size + j] += ridge[j];
    }
    return {
      weight: counts[k] / total,
      mean: step.map((move, j) => centers[k][j] + move),
      covariance,
    };
  });
}

/** The least that the log-likelihood per point rises from `before` to `after`, an M step's result. */
export function assuredGain(before: readonly Component[], after: readonly Component[]): number {
  if (after.length < before.length) return Infinity;
  return after.reduce(
    (gain, next, k) =>
      gain +
      next.weight *
        (new Gaussian(next).meanLogDensity(next) - new Gaussian(before[k]).meanLogDensity(next)),
    0,
  );
}

/** One iteration: the log-likelihood of `components`, and the components that improve on them. */
export function emStep(
  columns: readonly Float64Array[],
  components: readonly Component[],
  floors: Floors,
): { logLikelihood: number; next: Component[] } {
  const moments = components.map(() => new Float64Array((columns.length + 1) ** 2));
  const centers = components.map(({ mean }) => [...mean, 0]);
  const ones = new Float64Array(BLOCK).fill(1);
  const held = new Int32Array(BLOCK);
  const logLikelihood = visitShares(columns, components, (shares, from, count) => {
    const block = [...columns.map((column) => column.subarray(from, from + count)), ones];
    for (let k = 0; k < shares.length; k++) {
      let found = 0;
      for (let i = 0; i < count; i++) if (shares[k][i] > SLIGHT) held[found++] = i;
      const options = { weights: shares[k], centers: centers[k], rows: held.subarray(0, found) };
      addScaled(moments[k], crossProduct(block, options), 1);
    }
  });
  return {
    logLikelihood,
    next: fromMoments(
      moments,
      components.map(({ mean }) => mean),
      floors,
    ),
  };
}

/** Each point's component, drawn by its share. */
export function assignComponents(
  columns: readonly Float64Array[],
  components: readonly Component[],
  random: Random,
): Int32Array {
  const assigned = new Int32Array(columns[0].length);
  visitShares(columns, components, (shares, from, count) => {
    for (let i = 0; i < count; i++) {
      let k = 0;
      for (let left = random.uniform(); k < shares.length - 1 && left > shares[k][i]; k++)
        left -= shares[k][i];
      assigned[from + i] = k;
    }
  });
  return assigned;
}
