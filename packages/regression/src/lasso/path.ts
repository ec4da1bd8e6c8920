// The penalty follows glmnet, so that a λ means the same here and there:
//   λ Σ ω_j (α s_j |β_j| + (1 − α) s_j² β_j² / 2 s_y),
// with ω the loadings, s_j a column's standard deviation (or 1), and s_y the outcome's.
import { clamp } from "@adm/core/numeric";
import { Descent } from "./descent";
import { diagonalAt, FIRST_TERM, type Gram, ONES, OUTCOME, quadraticForm } from "./gram";

/** A column is constant if this is all that centering leaves of its mean square. */
const CONSTANT = 1e-11;
/** Ridge has no largest useful penalty, so its grid starts where this mix's would. */
const LEAST_ALPHA = 1e-3;

/** What all fits of one lasso share. */
export interface Penalty {
  /** ω for each column of the Gram matrix. */
  readonly loadings: Float64Array;
  readonly alpha: number;
  readonly standardize: boolean;
  readonly intercept: boolean;
  readonly postLasso: boolean;
  readonly tolerance: number;
  readonly maxIterations: number;
}

/** Solves at one penalty after another, each from a guess that the last two solutions give. */
export class Path {
  private readonly descent: Descent;
  private readonly mean: Float64Array;
  private readonly variance: Float64Array;
  private readonly scale: Float64Array;
  private readonly spread: number;
  private readonly solved: { lambda: number; beta: Float64Array }[] = [];

  /** `whole` is the matrix that `gram` was subtracted from, which sets the size of its rounding errors. */
  constructor(
    private readonly gram: Gram,
    private readonly penalty: Penalty,
    whole = gram,
  ) {
    const total = gram.block[ONES];
    [this.mean, this.variance, this.scale] = [0, 1, 2].map(() => new Float64Array(gram.size));
    for (let j = OUTCOME; j < gram.size; j++) {
      const mean = gram.block[j * gram.dense + ONES] / total;
      const square = diagonalAt(gram, j) / total;
      const varies = square - mean * mean > (CONSTANT * diagonalAt(whole, j)) / total;
      if (penalty.intercept) this.mean[j] = mean;
      if (varies || (j === OUTCOME && !penalty.intercept))
        this.variance[j] = square - this.mean[j] ** 2;
      this.scale[j] = penalty.standardize && varies ? Math.sqrt(square - mean * mean) : 1;
    }
    this.spread = Math.sqrt(this.variance[OUTCOME]);
    if (this.spread === 0) this.variance.fill(0);
    this.descent = new Descent(gram, this.mean, this.variance);
  }

  /** The least penalty that keeps every penalized term at 0; 0 if none of them can help. */
  largestLambda(): number {
    const { descent, scale, variance, penalty } = this;
    descent.l1.set(penalty.loadings.map((loading) => (loading > 0 ? Infinity : 0)));
    descent.solve(penalty.tolerance * this.spread, penalty.maxIterations);
    let largest = 0;
    for (let j = FIRST_TERM; j < scale.length; j++) {
      const pull = Math.abs(descent.gradient(j));
      if (
        penalty.loadings[j] > 0 &&
        variance[j] > 0 &&
        pull > penalty.tolerance * this.spread * Math.sqrt(variance[j])
      )
        largest = Math.max(largest, pull / (scale[j] * penalty.loadings[j]));
    }
    return largest / Math.max(penalty.alpha, LEAST_ALPHA);
  }

  /**
   * The coefficients at the next penalty, with the intercept at `ONES` and −1 at `OUTCOME`. The
   * tolerance may be up to `looser` times as wide, as long as it is small beside the penalty.
   */
  solve(lambda: number, looser = 1): Float64Array {
    const { descent, scale, solved } = this;
    const { loadings, alpha, tolerance, maxIterations } = this.penalty;
    for (let j = FIRST_TERM; j < scale.length; j++) {
      descent.l1[j] = lambda * loadings[j] * scale[j] * alpha;
      descent.l2[j] = (lambda * loadings[j] * scale[j] * scale[j] * (1 - alpha)) / this.spread;
    }
    if (solved.length === 2) descent.moveTo(this.extrapolate(lambda));
    const precision = tolerance * this.spread;
    descent.solve(Math.max(precision, Math.min(looser * precision, 1e-4 * lambda)), maxIterations);
    if (solved.push({ lambda, beta: descent.beta.slice() }) > 2) solved.shift();
    return this.withIntercept(descent);
  }

  /** Least squares on the terms that the last solution kept. */
  refit(): Float64Array {
    const { beta } = this.descent;
    const kept = this.variance.map((variance, j) => (beta[j] === 0 ? 0 : variance));
    const unpenalized = new Descent(this.gram, this.mean, kept);
    unpenalized.moveTo(beta);
    unpenalized.solve(this.penalty.tolerance * this.spread, this.penalty.maxIterations);
    return this.withIntercept(unpenalized);
  }

  /** The share of the outcome's variance that some coefficients explain. */
  r2(beta: Float64Array): number {
    const mse = quadraticForm(this.gram, beta) / this.gram.block[ONES];
    return this.spread > 0 ? clamp(1 - mse / this.spread ** 2, 0, 1) : 0;
  }

  /** A lasso's path is straight until a term enters or leaves. */
  private extrapolate(lambda: number): Float64Array {
    const [before, last] = this.solved;
    const reach = Math.min(2, (lambda - last.lambda) / (last.lambda - before.lambda));
    const guess = new Float64Array(last.beta.length);
    for (let j = FIRST_TERM; j < guess.length; j++) {
      const next = last.beta[j] + reach * (last.beta[j] - before.beta[j]);
      if (next * last.beta[j] > 0) guess[j] = next;
    }
    return guess;
  }

  private withIntercept(descent: Descent): Float64Array {
    const beta = descent.beta.slice();
    if (this.penalty.intercept) beta[ONES] = descent.meanResidual();
    return beta;
  }
}
