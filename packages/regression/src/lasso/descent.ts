// The elastic net on cross-products alone. It minimizes
//   β′Gβ / 2W + Σ l1_j |β_j| + Σ l2_j β_j² / 2,
// where G is the Gram matrix and W the total weight. The outcome is a column of G whose coefficient
// is held at −1, so Xβ is minus the residual, and the intercept is profiled out by centering.
import { AdmError } from "@adm/core";
import { FIRST_TERM, type Gram, multiply, ONES, OUTCOME, rowProduct } from "./gram";
import { Preconditioner } from "./preconditioner";

const MOST_GRADIENT_STEPS = 100;
/** Conjugate gradients stop early by this factor, as the next sweep may change the active set. */
const FORCING = 1e-3;
/** No step is more than this many times the size of the coefficients and the outcome. */
const LONGEST_STEP = 10;

/**
 * Coordinate descent (Friedman, Hastie and Tibshirani, "Regularization Paths for Generalized Linear
 * Models via Coordinate Descent") finds the terms that are not zero. Conjugate gradients then solve
 * for those, which spares the thousands of sweeps that dummies and correlated terms would take.
 */
export class Descent {
  readonly beta: Float64Array;
  readonly l1: Float64Array;
  readonly l2: Float64Array;
  /** The entries of Gβ that belong to dense columns. */
  private readonly fitted: Float64Array;
  private readonly total: number;
  private readonly active: Int32Array;
  /** The step, the slope, the direction, the residual, G times a vector, and the preconditioned residual. */
  private readonly work: Float64Array[];
  private readonly preconditioner: Preconditioner;

  /** `mean` is what centering takes from each column; `variance` is 0 for those that cannot enter. */
  constructor(
    private readonly gram: Gram,
    private readonly mean: Float64Array,
    private readonly variance: Float64Array,
  ) {
    const vector = (): Float64Array => new Float64Array(gram.size);
    [this.beta, this.l1, this.l2, this.fitted] = Array.from({ length: 4 }, vector);
    this.work = Array.from({ length: 6 }, vector);
    this.preconditioner = new Preconditioner(gram, mean, variance, this.l2);
    this.active = new Int32Array(gram.size);
    this.total = gram.block[ONES];
    this.moveTo(this.beta);
  }

  /** Starts from other coefficients. */
  moveTo(beta: Float64Array): void {
    this.beta.set(beta);
    this.beta[ONES] = 0;
    this.beta[OUTCOME] = -1;
    multiply(this.gram, this.beta, this.fitted);
  }

  /** The mean residual, which is the intercept where there is one. */
  meanResidual(): number {
    return -this.fitted[ONES] / this.total;
  }

  /** The covariance of column j with the residual. */
  gradient(j: number): number {
    const product = j < this.gram.dense ? this.fitted[j] : rowProduct(this.gram, j, this.beta);
    return (this.mean[j] * this.fitted[ONES] - product) / this.total;
  }

  /** Iterates until no coordinate moves the predictions by more than `precision`, as a root mean square. */
  solve(precision: number, maxIterations: number): void {
    for (let round = 0; round < maxIterations; round++) {
      const moved = this.sweep();
      if (!Number.isFinite(this.fitted[OUTCOME])) break;
      if (moved <= precision) return;
      while (!this.solveActive(Math.max(precision / 4, moved * FORCING)));
    }
    throw new AdmError(
      "not-converged",
      `The lasso did not converge in ${maxIterations} iterations. Drop unpenalized terms that nearly repeat others, or raise maxIterations or tolerance.`,
    );
  }

  private sweep(): number {
    const { beta, l1, l2, variance, fitted } = this;
    const { block, dense, size } = this.gram;
    let most = 0;
    for (let j = FIRST_TERM; j < size; j++) {
      if (variance[j] === 0) continue;
      const pull = this.gradient(j) + variance[j] * beta[j];
      // The margin keeps a term at exactly 0 at the penalty where it is about to enter.
      const excess = Math.abs(pull) > l1[j] * (1 + 1e-11) ? Math.abs(pull) - l1[j] : 0;
      const next = excess === 0 ? 0 : (Math.sign(pull) * excess) / (variance[j] + l2[j]);
      const change = next - beta[j];
      if (change === 0) continue;
      beta[j] = next;
      for (let k = 0, at = j * dense; k < dense; k++) fitted[k] += change * block[at + k];
      most = Math.max(most, change * change * variance[j]);
    }
    return Math.sqrt(most);
  }

  /** Minimizes over the terms that are not zero, keeping their signs; false if one reached 0 on the way. */
  private solveActive(precision: number): boolean {
    const { beta, active, l1, l2 } = this;
    const [step, slope] = this.work;
    let count = 0;
    for (let j = FIRST_TERM; j < beta.length; j++) {
      if (beta[j] === 0) continue;
      active[count++] = j;
      slope[j] = this.gradient(j) - Math.sign(beta[j]) * l1[j] - l2[j] * beta[j];
    }
    const { steps, isCut } = this.conjugateGradients(count, precision);
    this.preconditioner.record(steps, active.subarray(0, count));

    // Terms that would change sign stop at 0. If that is no gain, the step ends where the first does.
    const [, , trial, , product] = this.work;
    let reach = 1;
    let first = -1;
    let gain = 0;
    trial.fill(0);
    for (let i = 0; i < count; i++) {
      const j = active[i];
      const crosses = l1[j] > 0 && beta[j] * (beta[j] + step[j]) < 0;
      if (crosses && -beta[j] / step[j] < reach) [reach, first] = [-beta[j] / step[j], j];
      trial[j] = crosses ? -beta[j] : step[j];
      gain += slope[j] * trial[j];
    }
    multiply(this.gram, trial, product);
    const stopsShort = first >= 0 && (isCut || !(gain > this.curvature(trial, count) / 2));
    if (stopsShort) {
      for (let i = 0; i < count; i++) trial[active[i]] = reach * step[active[i]];
      trial[first] = -beta[first];
      multiply(this.gram, trial, product);
    }
    for (let i = 0; i < count; i++) beta[active[i]] += trial[active[i]];
    for (let k = 0; k < this.gram.dense; k++) this.fitted[k] += product[k];
    return !stopsShort;
  }

  /** The objective's curvature along a direction, given G times it in its work vector. */
  private curvature(direction: Float64Array, count: number): number {
    const { active, mean, l2, total } = this;
    const product = this.work[4];
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const j = active[i];
      sum += direction[j] * ((product[j] - mean[j] * product[ONES]) / total + l2[j] * direction[j]);
    }
    return sum;
  }

  /** The length of a vector of active terms, each in its own standard deviations. */
  private sizeOf(vector: Float64Array, count: number): number {
    const { active, variance } = this;
    let sum = 0;
    for (let i = 0; i < count; i++)
      sum += variance[active[i]] * vector[active[i]] * vector[active[i]];
    return Math.sqrt(sum);
  }

  /** Leaves the step in the first work vector, and says in how many iterations, and whether the last was cut. */
  private conjugateGradients(count: number, precision: number): { steps: number; isCut: boolean } {
    const { mean, variance, l2, total } = this;
    const active = this.active.subarray(0, count);
    const [step, slope, direction, residual, product, guide] = this.work;
    for (const vector of [step, direction, residual]) vector.fill(0);
    for (let i = 0; i < count; i++) residual[active[i]] = slope[active[i]];
    const mostSteps = Math.min(2 * count, MOST_GRADIENT_STEPS);
    const radius = LONGEST_STEP * (Math.sqrt(variance[OUTCOME]) + this.sizeOf(this.beta, count));
    let previous = Infinity;
    for (let steps = 0; steps < mostSteps; steps++) {
      let most = 0;
      for (let i = 0; i < count; i++) {
        const j = active[i];
        const square = (residual[j] * residual[j]) / (variance[j] + l2[j]);
        if (square > most) most = square;
      }
      if (most <= precision * precision) return { steps, isCut: false };
      this.preconditioner.apply(residual, active, guide);
      let norm = 0;
      for (let i = 0; i < count; i++) norm += residual[active[i]] * guide[active[i]];
      for (let i = 0; i < count; i++)
        direction[active[i]] = guide[active[i]] + (norm / previous) * direction[active[i]];
      multiply(this.gram, direction, product, this.beta);
      const curvature = this.curvature(direction, count);
      // Collinear terms have no minimum while their signs hold; a long step takes one of them to 0.
      const longest = radius / this.sizeOf(direction, count);
      const isCut = !(norm < curvature * longest);
      const length = isCut ? longest : norm / curvature;
      for (let i = 0; i < count; i++) {
        const j = active[i];
        step[j] += length * direction[j];
        residual[j] -=
          length * ((product[j] - mean[j] * product[ONES]) / total + l2[j] * direction[j]);
      }
      if (isCut) return { steps: steps + 1, isCut };
      previous = norm;
    }
    return { steps: mostSteps, isCut: false };
  }
}
