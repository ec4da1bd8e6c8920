// Jittering with the noise integrated out. With η = x·β and q = τ + exp(η), the chance that the
// jittered count y + U lies under q is F = clamp(q − y, 0, 1). The estimate solves Σ w x (F − τ) = 0,
// the gradient of a convex loss with Hessian Σ w x xᵀ exp(η) 1{y ≤ q < y + 1}.
import { AdmError } from "@adm/core";
import { addScaled, cholesky, clamp, dot, solveCholesky } from "@adm/core/numeric";
import type { Problem } from "../solver/problem";
import { QuantileSolver } from "../solver/quantile-solver";
import { addOuterProducts, addRows, multiply, norm } from "../solver/rows";

/** F: the chance that `y` plus uniform noise is below `q`. */
export function chanceBelow(q: number, y: number): number {
  return clamp(q - y, 0, 1);
}

/** Newton's method on the noise-free loss, with buffers that serve any number of levels. */
export class NoiseFreeSolver {
  private readonly eta: Float64Array;
  /** The change in η for a whole step. */
  private readonly z: Float64Array;
  /** w (F − τ) and w dF/dη at the last point tried. */
  private readonly scores: Float64Array;
  private readonly curvatures: Float64Array;

  constructor(private readonly problem: Problem) {
    const { n } = problem.rows;
    this.eta = new Float64Array(n);
    this.z = new Float64Array(n);
    this.scores = new Float64Array(n);
    this.curvatures = new Float64Array(n);
  }

  /** The coefficients at τ, from `start` if those of a level nearby are known. */
  solve(tau: number, start: Float64Array = this.middleFit(tau)): Float64Array {
    const { rows } = this.problem;
    const { n, p } = rows;
    const beta = start.slice();
    multiply(rows, beta, this.eta);
    this.slopeAt(0, tau);
    const most = 200 + 100 * p;
    for (let iteration = 0; iteration < most; iteration++) {
      const gradient = addRows(rows, this.scores, new Float64Array(p));
      if (norm(gradient) < 1e-9 * Math.sqrt(n * tau * (1 - tau))) return beta;
      const direction = this.newtonDirection(gradient);
      multiply(rows, direction, this.z);
      const step = this.lineSearch(tau, dot(gradient, direction), norm(direction));
      addScaled(beta, direction, step);
      addScaled(this.eta, this.z, step);
      // With counts in the millions, rounding in q keeps the gradient from getting any smaller.
      if (step * norm(direction) < 1e-15 * norm(beta)) return beta;
    }
    throw new AdmError(
      "not-converged",
      `The fit at tau = ${tau} did not converge in ${most} steps.`,
    );
  }

  /** The plain quantile regression of each count's middle. It passes through p rows, so the Hessian has full rank. */
  private middleFit(tau: number): Float64Array {
    const { rows, y, w } = this.problem;
    const middles = y.map((count) => Math.log(count === 0 ? (1 - tau) / 2 : count + 0.5 - tau));
    return new QuantileSolver(rows).solve(middles, w, tau).beta;
  }

  /** Where few rows have y ≤ q < y + 1 the loss is linear in some directions, and a small ridge follows those. */
  private newtonDirection(gradient: Float64Array): Float64Array {
    const { p } = this.problem.rows;
    const hessian = addOuterProducts(this.problem.rows, this.curvatures);
    let trace = 0;
    for (let j = 0; j < p; j++) trace += hessian[j * p + j];
    for (let j = 0; j < p; j++) hessian[j * p + j] += 1e-11 * trace || 1;
    return solveCholesky(cholesky(hessian, p, 0), gradient).map((value) => -value);
  }

  /** The root of the rising slope along z, by Newton's steps kept inside a bracket. */
  private lineSearch(tau: number, firstSlope: number, length: number): number {
    let low = 0;
    let high = Infinity;
    let step = Math.min(1, 0.5 / length);
    for (let tries = 0; ; tries++) {
      const slope = this.slopeAt(step, tau);
      const enough = (step === 1 ? 0.2 : 1e-3) * -firstSlope;
      if (Math.abs(slope) <= enough || tries === 80) return step;
      if (slope < 0) low = step;
      else high = step;
      let curvature = 0;
      for (let i = 0; i < this.z.length; i++)
        curvature += this.curvatures[i] * this.z[i] * this.z[i];
      const newton = step - slope / curvature;
      const limit = Math.min(high, 4 * step);
      step = newton > low && newton < limit ? newton : high === Infinity ? limit : (low + high) / 2;
    }
  }

  private slopeAt(step: number, tau: number): number {
    const { eta, z, scores, curvatures } = this;
    const { y, w } = this.problem;
    let slope = 0;
    for (let i = 0; i < y.length; i++) {
      const scale = Math.exp(eta[i] + step * z[i]);
      const below = chanceBelow(tau + scale, y[i]);
      scores[i] = w[i] * (below - tau);
      curvatures[i] = below * (1 - below) > 0 ? w[i] * scale : 0;
      slope += scores[i] * z[i];
    }
    return slope;
  }
}
