// Machado and Santos Silva, "Quantiles for Counts". One jitter adds uniform noise to the counts,
// z = y + u, and fits a linear quantile to t = log(max(z − τ, ζ)). The average of m such fits has
// the covariance D⁻¹ (A / m + (1 − 1 / m) B) D⁻¹, where with η = x·β and q = τ + exp(η)
//
//   A = Σ x xᵀ (τ − 1{t ≤ η})²,   B = Σ x xᵀ (τ − clamp(q − y, 0, 1))²,
//   D = Σ x xᵀ exp(η) 1{⌊q⌋ ≤ z < ⌊q + 1⌋}, with a floor that is smoothed near whole numbers.
import { createRandom, type Seed, type Task } from "@adm/core";
import { cholesky, invertCholesky, sandwich } from "@adm/core/numeric";
import { clusterMeat, type Problem } from "../solver/problem";
import type { Start } from "../solver/gradient-start";
import { QuantileSolver, samplingBand } from "../solver/quantile-solver";
import { addOuterProducts, multiply } from "../solver/rows";
import { chanceBelow } from "./noise-free";

/** ζ, which keeps the logarithm finite. */
const ZETA = 1e-5;

export interface JitterInput {
  readonly problem: Problem;
  readonly taus: readonly number[];
  /** The noise-free coefficients at each level, around which the jitters scatter. */
  readonly centers: readonly Float64Array[];
  readonly jitters: number;
  readonly seed: Seed;
  readonly noise?: Float64Array;
}

/** One jitter at one level. There is no covariance where D is singular. */
export interface Jittered {
  readonly beta: Float64Array;
  readonly covariance?: Float64Array;
}

/** What all jitters at one level share. */
interface Level {
  readonly tau: number;
  readonly start: Start;
  /** Each row's weight in B at the center, and B there. A jitter changes only a few of them. */
  readonly shares: Float64Array;
  readonly meat: Float64Array;
}

function softFloor(q: number, width: number): number {
  const nearest = Math.floor(q + 0.5);
  return Math.abs(q - nearest) < width && nearest >= 1
    ? nearest - 0.5 + (q - nearest) / (2 * width)
    : Math.floor(q);
}

function prepareLevel({ rows, y, w }: Problem, tau: number, center: Float64Array): Level {
  const shares = multiply(rows, center, new Float64Array(rows.n));
  let noise = 0;
  for (let i = 0; i < rows.n; i++) {
    const below = chanceBelow(tau + Math.exp(shares[i]), y[i]);
    noise += below * (1 - below);
    shares[i] = (w[i] * (tau - below)) ** 2;
  }
  const band = samplingBand(rows, tau) * Math.sqrt(noise / (rows.n * tau * (1 - tau))) + 4 * rows.p;
  return { tau, start: { beta: center, band }, shares, meat: addOuterProducts(rows, shares) };
}

class Jitterer {
  readonly z: Float64Array;
  private readonly t: Float64Array;
  private readonly eta: Float64Array;
  /** Each row's score behind A and B, its weight in D, and the change in its weight in the meat. */
  private readonly a: Float64Array;
  private readonly b: Float64Array;
  private readonly d: Float64Array;
  private readonly changes: Float64Array;
  private readonly solver: QuantileSolver;

  constructor(
    private readonly problem: Problem,
    private readonly jitters: number,
  ) {
    const buffer = (): Float64Array => new Float64Array(problem.rows.n);
    [this.z, this.t, this.eta, this.a, this.b, this.d, this.changes] = Array.from(
      { length: 7 },
      buffer,
    );
    this.solver = new QuantileSolver(problem.rows);
  }

  fit(level: Level): Jittered {
    const { z, t } = this;
    const { rows, w } = this.problem;
    const { tau } = level;
    for (let i = 0; i < rows.n; i++) t[i] = Math.log(Math.max(z[i] - tau, ZETA));
    const { beta } = this.solver.solve(t, w, tau, level.start);
    multiply(rows, beta, this.eta);
    this.score(level);
    const factor = cholesky(addOuterProducts(rows, this.d), rows.p);
    if (factor.dropped.length > 0) return { beta };
    return { beta, covariance: sandwich(invertCholesky(factor), this.meat(level), rows.p) };
  }

  private score({ tau, shares }: Level): void {
    const { z, t, eta, a, b, d, changes, jitters } = this;
    const { y, w } = this.problem;
    const width = (0.5 * Math.log(Math.log(y.length))) / Math.sqrt(y.length);
    for (let i = 0; i < y.length; i++) {
      const scale = Math.exp(eta[i]);
      const q = tau + scale;
      a[i] = w[i] * (tau - +(t[i] <= eta[i] + 1e-9));
      b[i] = w[i] * (tau - chanceBelow(q, y[i]));
      changes[i] = b[i] * b[i] - shares[i] + (a[i] * a[i] - b[i] * b[i]) / jitters;
      const near =
        Math.abs(q - z[i]) < 1.5 && softFloor(q, width) <= z[i] && z[i] < softFloor(q + 1, width);
      d[i] = near ? w[i] * scale : 0;
    }
  }

  private meat(level: Level): Float64Array {
    const { rows, cluster } = this.problem;
    if (!cluster) return addOuterProducts(rows, this.changes, level.meat.slice());
    const A = clusterMeat(rows, this.a, cluster);
    return clusterMeat(rows, this.b, cluster).map((B, at) => B + (A[at] - B) / this.jitters);
  }
}

/** One jitter at every level. Each starts from the noise-free fit, so none depends on another. */
export const jitterTask: Task<JitterInput, Jittered[]> = ({
  problem,
  taus,
  centers,
  jitters,
  seed,
  noise,
}) => {
  const levels = taus.map((tau, k) => prepareLevel(problem, tau, centers[k]));
  const jitterer = new Jitterer(problem, jitters);
  const { y } = problem;
  return (jitter) => {
    const random = createRandom(seed, "jitter", jitter);
    for (let i = 0; i < y.length; i++)
      jitterer.z[i] = y[i] + (noise ? noise[jitter * y.length + i] : random.uniform());
    return levels.map((level) => jitterer.fit(level));
  };
};
