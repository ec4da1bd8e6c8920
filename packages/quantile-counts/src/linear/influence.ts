// Standard errors for linear quantiles, after Koenker's "Quantile Regression", chapter 3. They are
// sandwiches H⁻¹ J H⁻¹, where H = Σ w f x xᵀ and f is each residual's density at 0. With weights,
// they are those of the rows multiplied by their weights.
import type { Vcov } from "@adm/core/model";
import {
  cholesky,
  invertCholesky,
  multiply as product,
  normalDensity,
  normalQuantile,
  quantiles,
  standardDeviation,
} from "@adm/core/numeric";
import { tooFewRows } from "../fitting/level";
import { asRows } from "../fitting/quantile-fit";
import { hallSheather, innerBandwidth } from "../solver/bandwidth";
import { clusterScores, type Problem, roundingOf } from "../solver/problem";
import { QuantileSolver, samplingBand } from "../solver/quantile-solver";
import { addOuterProducts, multiply, norm } from "../solver/rows";

/** How the residuals' density is estimated. */
type Density = "nid" | "kernel" | "iid";

/**
 * The joint uncertainty of several levels. Level k has a matrix Aₖ with a row for each term, and the
 * covariance of levels k and l is `scale(τₖ, τₗ) Aₖ Aₗᵀ`.
 */
export interface Influence {
  /** Aₖ, or why there is none. */
  readonly at: (level: number) => Float64Array | string;
  readonly scale: (tau: number, other: number) => number;
  readonly degreesOfFreedom: number;
}

/** A level's solution, with its weighted residuals; those that are 0 but for rounding are 0. */
interface Solved {
  readonly problem: Problem;
  readonly tau: number;
  readonly beta: Float64Array;
  readonly residuals: Float64Array;
  readonly zeros: number;
}

function solvedAt(problem: Problem, tau: number, beta: Float64Array): Solved {
  const { rows, y, w } = problem;
  const residuals = multiply(rows, beta, new Float64Array(rows.n));
  const rounding = roundingOf(problem, beta);
  let zeros = 0;
  for (let i = 0; i < rows.n; i++) {
    const residual = y[i] - residuals[i];
    residuals[i] = Math.abs(residual) > rounding ? w[i] * residual : 0;
    if (residuals[i] === 0) zeros++;
  }
  return { problem, tau, beta, residuals, zeros };
}

/** Hendricks and Koenker's difference quotient between the fits at τ − h and τ + h. */
function localDensities({ problem, tau, beta }: Solved): Float64Array {
  const { rows, y, w } = problem;
  const h = innerBandwidth(tau, rows.n);
  const solver = new QuantileSolver(rows);
  const start = { beta, band: 3 * h * rows.n + samplingBand(rows, tau) };
  const below = solver.solve(y, w, tau - h, start).beta;
  const change = solver.solve(y, w, tau + h, start).beta.map((value, j) => value - below[j]);
  const least = 1e-8 * norm(change) + roundingOf(problem, beta);
  return multiply(rows, change, new Float64Array(rows.n)).map((gap, i) =>
    gap > least ? (2 * h) / (w[i] * gap) : 0,
  );
}

/** Powell's normal kernel. */
function kernelDensities({ tau, residuals }: Solved): Float64Array {
  const h = innerBandwidth(tau, residuals.length);
  const [lower, upper] = quantiles(residuals, [0.25, 0.75]);
  const spread = Math.min(standardDeviation(residuals), (upper - lower) / 1.34);
  const width = (normalQuantile(tau + h) - normalQuantile(tau - h)) * spread;
  return residuals.map((residual) => normalDensity(residual / width) / width);
}

/** One density for all rows: the inverse slope of the residuals nearest 0 against their ranks. */
function commonDensity({ problem, tau, residuals, zeros }: Solved): Float64Array {
  const { n, p } = problem.rows;
  const m = Math.min(n - zeros, 1 + Math.max(p + 1, Math.ceil(n * hallSheather(tau, n))));
  const nearest = residuals
    .toSorted((a, b) => Math.abs(a) - Math.abs(b))
    .slice(zeros, zeros + m)
    .sort();
  const x = new Float64Array(2 * m).map((_, at) => (at % 2 === 0 ? 1 : (at - m) / m));
  const { beta } = new QuantileSolver({ x, n: m, p: 2 }).solve(
    nearest,
    new Float64Array(m).fill(1),
    0.5,
  );
  const slope = beta[1] > 1e-12 * norm(beta) ? (beta[1] * 2 * (n - p)) / m : 0;
  return new Float64Array(n).fill(1 / slope);
}

function influenceAt(solved: Solved, density: Density): Float64Array | string {
  const { problem, tau, residuals, zeros } = solved;
  const { rows, w, cluster } = problem;
  if (2 * zeros > rows.n)
    return `${zeros} of the ${rows.n} residuals are 0, which hides their density`;
  const densities = { nid: localDensities, kernel: kernelDensities, iid: commonDensity }[density](
    solved,
  );
  const bread = cholesky(
    addOuterProducts(
      rows,
      densities.map((f, i) => f * w[i] * w[i]),
    ),
    rows.p,
  );
  if (bread.dropped.length > 0)
    return "ties or too few rows near the quantile hide the residuals' density. Try bootstrapQuantiles, or countQuantiles for counts";
  const scores =
    cluster && residuals.map((residual, i) => w[i] * (tau - (1 - Math.sign(residual)) / 2));
  const root = scores
    ? asRows(clusterScores(rows, scores, cluster)).x
    : cholesky(
        addOuterProducts(
          rows,
          w.map((weight) => weight * weight),
        ),
        rows.p,
        0,
      ).lower;
  return product(invertCholesky(bread), root, rows.p);
}

/** The sandwich, in whitened coordinates. Clusters follow Parente and Santos Silva, "Quantile Regression with Clustered Data". */
export function sandwichInfluence(
  problem: Problem,
  taus: readonly number[],
  betas: readonly Float64Array[],
  vcov: Vcov | Density,
): Influence {
  const { rows, cluster } = problem;
  const density = vcov === "robust" || vcov === "hc1" ? "kernel" : vcov;
  const factor = vcov === "hc1" ? rows.n / (rows.n - rows.p) : 1;
  return {
    at: (k) => tooFewRows(problem) ?? influenceAt(solvedAt(problem, taus[k], betas[k]), density),
    scale: (tau, other) => factor * (cluster ? 1 : Math.min(tau, other) - tau * other),
    degreesOfFreedom: cluster ? cluster.count - 1 : rows.n - rows.p,
  };
}

/** `scale A Bᵀ`, for matrices with `p` rows. */
export function covarianceOf(
  a: Float64Array,
  b: Float64Array,
  p: number,
  scale: number,
): Float64Array {
  const width = a.length / p;
  const out = new Float64Array(p * p);
  for (let j = 0; j < p; j++)
    multiply(
      { x: b, n: p, p: width },
      a.subarray(j * width, (j + 1) * width),
      out.subarray(j * p, (j + 1) * p),
    );
  return out.map((value) => scale * value);
}
