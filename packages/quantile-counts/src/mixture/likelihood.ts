// Grilli, Rampichini and Varriale, "Binomial Mixture Modeling of University Credits". Row i has y
// successes in m trials. It is in class k with chance πₖ ∝ exp(x·γₖ), where γ₁ = 0, and there each
// trial succeeds with chance θₖ. rₖ is the chance of class k given y too. The parameters are the K
// logits of θ, then γ₂ to γ_K.
import { logistic } from "@adm/core/numeric";
import { addOuterProducts, addRows, multiply, type Rows } from "../solver/rows";

/** A mixture's data. For fitting, the rows are whitened and the weights average 1. */
export interface MixtureData {
  readonly rows: Rows;
  readonly y: Float64Array;
  readonly trials: Float64Array;
  readonly w: Float64Array;
}

function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** The log-likelihood, without its binomial coefficients, and its derivatives. */
export class MixtureLikelihood {
  /** π and r at the parameters last given to `weigh`, a column for each class. */
  readonly priors: Float64Array[];
  readonly posteriors: Float64Array[];
  private readonly scratch: Float64Array;

  constructor(
    private readonly data: MixtureData,
    private readonly classes: number,
  ) {
    const column = (): Float64Array => new Float64Array(data.rows.n);
    this.priors = Array.from({ length: classes }, column);
    this.posteriors = Array.from({ length: classes }, column);
    this.scratch = column();
  }

  /** Sets π and r, and returns the log-likelihood. */
  weigh(parameters: Float64Array): number {
    const { classes, priors, posteriors } = this;
    const { rows, y, trials, w } = this.data;
    priors[0].fill(0);
    for (let k = 1; k < classes; k++) multiply(rows, this.gamma(parameters, k), priors[k]);
    const penalties = parameters.subarray(0, classes).map(softplus);
    const prior = new Float64Array(classes);
    const joint = new Float64Array(classes);
    let total = 0;
    for (let i = 0; i < rows.n; i++) {
      for (let k = 0; k < classes; k++) {
        prior[k] = priors[k][i];
        joint[k] = prior[k] + y[i] * parameters[k] - trials[i] * penalties[k];
      }
      total += w[i] * (normalize(joint, posteriors, i) - normalize(prior, priors, i));
    }
    return total;
  }

  /** One step of EM that cannot lower the likelihood: θ exactly, and γ by Böhning's bound on the Hessian. */
  improve(parameters: Float64Array): void {
    const { rows, y, trials, w } = this.data;
    this.weigh(parameters);
    const sum = new Float64Array(rows.p);
    for (let k = 0; k < this.classes; k++) {
      const r = this.posteriors[k];
      let successes = 1e-6;
      let failures = 1e-6;
      for (let i = 0; i < rows.n; i++) {
        successes += w[i] * r[i] * y[i];
        failures += w[i] * r[i] * (trials[i] - y[i]);
      }
      parameters[k] = Math.log(successes / failures);
      if (k === 0) continue;
      const pull = this.shareGradient(k);
      const gamma = this.gamma(parameters, k);
      for (let j = 0; j < rows.p; j++) {
        gamma[j] += (2 * pull[j]) / rows.n;
        sum[j] += (2 * pull[j]) / rows.n;
      }
    }
    for (let at = this.classes; at < parameters.length; at++)
      parameters[at] += sum[(at - this.classes) % rows.p];
  }

  /** Minus the log-likelihood, with its gradient and the lower triangle of the observed information. */
  objective(parameters: Float64Array, gradient: Float64Array, hessian: Float64Array): number {
    const value = -this.weigh(parameters);
    if (!Number.isFinite(value)) return value;
    const theta = parameters.subarray(0, this.classes).map(logistic);
    for (let k = 0; k < this.classes; k++) {
      this.successDerivatives(k, theta, gradient, hessian);
      if (k > 0) this.shareDerivatives(k, gradient, hessian);
    }
    return value;
  }

  /** Where γₖ begins among the parameters. */
  private offset(k: number): number {
    return this.classes + (k - 1) * this.data.rows.p;
  }

  private gamma(parameters: Float64Array, k: number): Float64Array {
    return parameters.subarray(this.offset(k), this.offset(k + 1));
  }

  /** Σ w (rₖ − πₖ) x. */
  private shareGradient(k: number): Float64Array {
    const { rows, w } = this.data;
    const [r, pi, v] = [this.posteriors[k], this.priors[k], this.scratch];
    for (let i = 0; i < rows.n; i++) v[i] = w[i] * (r[i] - pi[i]);
    return addRows(rows, v, new Float64Array(rows.p));
  }

  /** The derivatives in the logit of θₖ, whose score in its class is sₖ = y − m θₖ. */
  private successDerivatives(
    k: number,
    theta: Float64Array,
    gradient: Float64Array,
    hessian: Float64Array,
  ): void {
    const { rows, y, trials, w } = this.data;
    const size = gradient.length;
    const [r, v] = [this.posteriors[k], this.scratch];
    for (let l = 0; l < this.classes; l++) {
      const other = this.posteriors[l];
      const same = +(k === l);
      let score = 0;
      let information = 0;
      for (let i = 0; i < rows.n; i++) {
        const weight = w[i] * r[i];
        const s = y[i] - trials[i] * theta[k];
        score += weight * s;
        v[i] = weight * s * (other[i] - same);
        information +=
          v[i] * (y[i] - trials[i] * theta[l]) +
          same * weight * trials[i] * theta[k] * (1 - theta[k]);
      }
      gradient[k] = -score;
      hessian[k * size + l] = information;
      if (l === 0) continue;
      const cross = addRows(rows, v, new Float64Array(rows.p));
      for (let j = 0; j < rows.p; j++) hessian[(this.offset(l) + j) * size + k] = cross[j];
    }
  }

  private shareDerivatives(k: number, gradient: Float64Array, hessian: Float64Array): void {
    const { rows, w } = this.data;
    const [r, pi, v] = [this.posteriors[k], this.priors[k], this.scratch];
    gradient.set(
      this.shareGradient(k).map((value) => -value),
      this.offset(k),
    );
    for (let l = 1; l <= k; l++) {
      const [rOther, piOther, same] = [this.posteriors[l], this.priors[l], +(k === l)];
      for (let i = 0; i < rows.n; i++)
        v[i] = w[i] * (pi[i] * (same - piOther[i]) - r[i] * (same - rOther[i]));
      const block = addOuterProducts(rows, v);
      for (let j = 0; j < rows.p; j++)
        hessian.set(
          block.subarray(j * rows.p, (j + 1) * rows.p),
          (this.offset(k) + j) * gradient.length + this.offset(l),
        );
    }
  }
}

/** Writes the softmax of `logs` to row `i` of `columns`, and returns log Σ exp. */
function normalize(logs: Float64Array, columns: readonly Float64Array[], i: number): number {
  let top = -Infinity;
  for (let k = 0; k < logs.length; k++) top = Math.max(top, logs[k]);
  let total = 0;
  for (let k = 0; k < logs.length; k++) {
    logs[k] = Math.exp(logs[k] - top);
    total += logs[k];
  }
  for (let k = 0; k < logs.length; k++) columns[k][i] = logs[k] / total;
  return top + Math.log(total);
}
