// The noise-free estimate is an M-estimator with scores s = w (F − τ), so its covariance is
// D⁻¹ B D⁻¹, with B = Σ s² x xᵀ and D = Σ w x xᵀ exp(η) f, where f is the density of the jittered
// count at q. The Hessian has f = 1{y ≤ q < y + 1}, but intervals built on it are too short in
// cohorts of hundreds: few rows meet that condition, and the fit moves toward each row. Two
// corrections, which vanish as n grows, repair that.
//
// 1. f is averaged over q ± c, a window that holds a share of the rows set by Hall and Sheather's rule.
// 2. B uses each row's score under the fit without that row, as HC3 does for least squares. D is
//    the mean slope between two fits, so it is taken half way there.
import { cholesky, clamp, dotAt, invertCholesky, sandwich } from "@adm/core/numeric";
import { hallSheather } from "../solver/bandwidth";
import { clusterMeat, type Problem } from "../solver/problem";
import { addOuterProducts, multiply } from "../solver/rows";
import { chanceBelow } from "./noise-free";

/** The half-width c within which a given share of the jittered counts lie around their q. */
function halfWidth({ y }: Problem, tau: number, scales: Float64Array, share: number): number {
  let low = 0;
  let high = Infinity;
  let c = 0.5;
  while (high - low > 0.01 * low && c < 1e15) {
    let inside = 0;
    for (let i = 0; i < y.length; i++)
      inside += chanceBelow(tau + scales[i] + c, y[i]) - chanceBelow(tau + scales[i] - c, y[i]);
    if (inside < share * y.length) low = c;
    else high = c;
    c = high === Infinity ? 4 * c : (low + high) / 2;
  }
  return c;
}

/** Each row's weight in D, given exp(η). */
function slopes(problem: Problem, tau: number, scales: Float64Array): Float64Array {
  const { y, w } = problem;
  const c = halfWidth(problem, tau, scales, Math.min(0.9, 3 * hallSheather(tau, y.length)));
  return scales.map(
    (scale, i) =>
      (w[i] * scale * (chanceBelow(tau + scale + c, y[i]) - chanceBelow(tau + scale - c, y[i]))) /
      (2 * c),
  );
}

function scores({ y, w }: Problem, tau: number, scales: Float64Array): Float64Array {
  return scales.map((scale, i) => w[i] * (chanceBelow(tau + scale, y[i]) - tau));
}

function inverseOf({ rows }: Problem, weights: Float64Array): Float64Array | undefined {
  const factor = cholesky(addOuterProducts(rows, weights), rows.p);
  return factor.dropped.length > 0 ? undefined : invertCholesky(factor);
}

/** The covariance of whitened noise-free coefficients, or undefined where D is singular. */
export function noiseFreeCovariance(
  problem: Problem,
  tau: number,
  beta: Float64Array,
): Float64Array | undefined {
  const { rows, cluster } = problem;
  const { x, n, p } = rows;
  const scales = multiply(rows, beta, new Float64Array(n)).map(Math.exp);
  const d = slopes(problem, tau, scales);
  const inverse = inverseOf(problem, d);
  if (!inverse) return undefined;

  // One Newton step gives the change in a row's η when that row is left out.
  const square = { x: inverse, n: p, p };
  const solved = new Float64Array(p);
  const shifts = scores(problem, tau, scales).map((score, i) => {
    const leverage = dotAt(
      multiply(square, x.subarray(i * p, (i + 1) * p), solved),
      0,
      x,
      i * p,
      p,
    );
    return clamp((leverage * score) / Math.max(0.1, 1 - leverage * d[i]), -1, 1);
  });
  const shifted = (part: number): Float64Array =>
    scales.map((scale, i) => scale * Math.exp(part * shifts[i]));
  const bread = inverseOf(problem, slopes(problem, tau, shifted(0.5)));
  const s = scores(problem, tau, shifted(1));
  return (
    bread &&
    sandwich(
      bread,
      cluster
        ? clusterMeat(rows, s, cluster)
        : addOuterProducts(
            rows,
            s.map((score) => score * score),
          ),
      p,
    )
  );
}
