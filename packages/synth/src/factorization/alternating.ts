// Alternating least squares for a factorization machine, after Rendle, Gantner, Freudenthaler and
// Schmidt-Thieme, "Fast Context-aware Recommendations with Factorization Machines". The prediction is
// linear in each parameter θ with slope h, so its best value has a closed form and no step size.
// e is the residual, and q the sum of a row's vectors in one factor.
import type { Random } from "@adm/core";
import { dot, sum } from "@adm/core/numeric";
import type { Term } from "./features";
import { type Machine, sideOf } from "./machine";

const SLIGHT_PENALTY = 1e-6;
const START_SPREAD = 0.02;

/** A machine in training, for an outcome with mean 0 and variance 1. */
export class Alternating {
  machine: Machine;
  /** The weight of each row; rows at 0 are held out, and their residuals are still kept. */
  weights: Float64Array;
  readonly e: Float64Array;
  private readonly q: Float64Array[];
  /** The penalty on each term's weights, set by MacKay's evidence rule. */
  private readonly penalties: number[];
  private variance = 1;

  constructor(
    private readonly terms: readonly Term[],
    private readonly y: Float64Array,
    weights: Float64Array,
    factors: number,
  ) {
    const zeros = terms.map(({ width }) => ({
      weights: new Float64Array(width),
      vectors: new Float64Array(width * factors),
    }));
    this.machine = { intercept: 0, factors, terms: zeros };
    this.weights = weights;
    this.e = y.slice();
    this.q = Array.from({ length: factors }, () => new Float64Array(y.length));
    this.penalties = terms.map(({ codes }) => (codes ? 5 : SLIGHT_PENALTY));
  }

  /** Goes on from other parameters. */
  restart(machine: Machine): void {
    this.machine = machine;
    const { effect, vector } = sideOf(machine, this.terms, this.y.length);
    for (let row = 0; row < effect.length; row++) {
      this.e[row] = this.y[row] - machine.intercept - effect[row];
      for (let f = 0; f < machine.factors; f++) this.q[f][row] = vector[row * machine.factors + f];
    }
  }

  /** Moves the vectors a little, since at 0 they would stay there. */
  shake(random: Random): void {
    const spread = START_SPREAD * this.variance ** 0.25;
    for (const { vectors } of this.machine.terms)
      for (let at = 0; at < vectors.length; at++) vectors[at] += spread * random.normal();
    this.restart(this.machine);
  }

  /** Updates the intercept and the weights, and with a `strength` of penalty the vectors too. */
  sweep(strength?: number): void {
    const { e, weights, terms, machine } = this;
    const total = sum(weights);
    const shift = dot(e, weights) / total;
    for (let row = 0; row < e.length; row++) e[row] -= shift;
    this.machine = { ...machine, intercept: machine.intercept + shift };
    let used = 1;
    terms.forEach((term, t) => {
      const own = machine.terms[t].weights;
      const determined = term.codes
        ? this.updateLevels(term.codes, own, 0, 1, this.penalties[t])
        : this.updateSlope(term.values, own, 0, this.penalties[t]);
      if (term.codes)
        this.penalties[t] = Math.min(
          Math.max((this.variance * determined) / (dot(own, own) + 1e-300), 1e-3),
          100 * total,
        );
      used += determined;
    });
    for (let f = 0; f < machine.factors && strength !== undefined; f++) {
      terms.forEach(({ width, codes, values }, t) => {
        // Noise alone gives a level's vector a pull that grows with the root of its rows.
        const penalty = strength * Math.sqrt((this.variance * total) / width);
        if (codes)
          this.updateLevels(
            codes,
            machine.terms[t].vectors,
            f,
            machine.factors,
            penalty,
            this.q[f],
          );
        else this.updateSlope(values, machine.terms[t].vectors, f, penalty, this.q[f]);
      });
    }
    this.variance = Math.max(
      this.squaredError(weights) / Math.max(total - used, total / 10),
      1e-12,
    );
  }

  squaredError(weights: Float64Array): number {
    const { e } = this;
    let total = 0;
    for (let row = 0; row < e.length; row++) total += weights[row] * e[row] * e[row];
    return total;
  }

  /** Updates `theta[at]` of a number: its weight, or with `q` one factor of its vector. */
  private updateSlope(
    x: Float64Array,
    theta: Float64Array,
    at: number,
    penalty: number,
    q?: Float64Array,
  ): number {
    const { e, weights } = this;
    const old = theta[at];
    let pull = 0;
    let curvature = 0;
    for (let row = 0; row < e.length; row++) {
      const h = q ? x[row] * (q[row] - old * x[row]) : x[row];
      pull += weights[row] * h * e[row];
      curvature += weights[row] * h * h;
    }
    const step = (pull - penalty * old) / (curvature + penalty);
    theta[at] += step;
    for (let row = 0; row < e.length; row++) {
      e[row] -= step * x[row] * (q ? q[row] - old * x[row] : 1);
      if (q) q[row] += step * x[row];
    }
    return 1;
  }

  /** Updates `theta[level × stride + at]` for all levels at once. Returns how many the data determine. */
  private updateLevels(
    codes: Int32Array,
    theta: Float64Array,
    at: number,
    stride: number,
    penalty: number,
    q?: Float64Array,
  ): number {
    const { e, weights } = this;
    const width = theta.length / stride;
    const [old, step, curvature] = [
      new Float64Array(width),
      new Float64Array(width),
      new Float64Array(width),
    ];
    for (let level = 0; level < width; level++) old[level] = theta[level * stride + at];
    for (let row = 0; row < e.length; row++) {
      const level = codes[row];
      if (level < 0) continue;
      const h = q ? q[row] - old[level] : 1;
      step[level] += weights[row] * h * e[row];
      curvature[level] += weights[row] * h * h;
    }
    let determined = 0;
    for (let level = 0; level < width; level++) {
      step[level] = (step[level] - penalty * old[level]) / (curvature[level] + penalty);
      theta[level * stride + at] += step[level];
      determined += curvature[level] / (curvature[level] + penalty);
    }
    for (let row = 0; row < e.length; row++) {
      const level = codes[row];
      if (level < 0) continue;
      e[row] -= step[level] * (q ? q[row] - old[level] : 1);
      if (q) q[row] += step[level];
    }
    return determined;
  }
}
