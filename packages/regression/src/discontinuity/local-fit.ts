import { AdmError } from "@adm/core";
import { formatNumber } from "@adm/core/authoring";
import { type Cholesky, cholesky, countBelow, dot, solveCholesky } from "@adm/core/numeric";
import type { Side } from "./sides";

/** How a row's weight falls with its distance from the cutoff. */
export type DiscontinuityKernel = "triangular" | "epanechnikov" | "uniform";

/** The kernel weight of each row inside the window, up to a constant, times the row's own weight. */
function windowWeights(side: Side, bandwidth: number, kernel: DiscontinuityKernel): Float64Array {
  const { distances, weights } = side;
  const out = new Float64Array(countBelow(distances, bandwidth, kernel === "uniform"));
  const squared = kernel === "epanechnikov";
  if (kernel === "uniform") out.fill(1);
  else {
    for (let i = 0; i < out.length; i++) {
      const u = distances[i] / bandwidth;
      out[i] = 1 - (squared ? u * u : u);
    }
  }
  if (weights) for (let i = 0; i < out.length; i++) out[i] *= weights[i];
  return out;
}

/**
 * A weighted polynomial regression on one side of the cutoff, in u = (score − cutoff) / bandwidth.
 * With r(u) = (1, u, …, uᵈ) and kernel weights w, Γ = Σ w r r′, and the coefficients of a column y
 * are Γ⁻¹ Σ w r y. Each is thus a weighted sum of y, from which its variance follows.
 */
export class LocalFit {
  /** The number of rows in the window. */
  readonly count: number;
  readonly weights: Float64Array;
  /** Turns a distance into u. */
  private readonly scale: number;
  /** Σ w uᵏ for k up to 2d + 1. */
  private readonly moments: Float64Array;
  private readonly gamma: Cholesky;

  constructor(
    readonly side: Side,
    readonly bandwidth: number,
    readonly degree: number,
    kernel: DiscontinuityKernel,
  ) {
    this.weights = windowWeights(side, bandwidth, kernel);
    this.count = this.weights.length;
    this.scale = side.sign / bandwidth;
    this.moments = this.powerSums(2 * degree + 2);
    const size = degree + 1;
    const matrix = new Float64Array(size * size).map(
      (_, at) => this.moments[Math.floor(at / size) + (at % size)],
    );
    this.gamma = cholesky(matrix, size, 1e-13);
    if (this.gamma.dropped.length === 0 && this.count > size) return;
    const where = `within ${formatNumber(bandwidth, 3)} ${side.sign < 0 ? "below" : "above"} the cutoff`;
    const message = `too few distinct scores lie ${where} to fit a polynomial of degree ${degree}`;
    const advice = 'Give a wider "bandwidth" or a lower "degree".';
    throw new AdmError("not-identified", `discontinuity: ${message}. ${advice}`);
  }

  /** Σ w uᵏ y for each k below `length`, where y is 1 if no values are given. */
  powerSums(length: number, values?: Float64Array): Float64Array {
    const { weights, scale, count } = this;
    const { distances } = this.side;
    const sums = new Float64Array(length);
    // Rows with the same score share their powers.
    for (let i = 0; i < count;) {
      const distance = distances[i];
      let term = 0;
      for (; i < count && distances[i] === distance; i++)
        term += values ? weights[i] * values[i] : weights[i];
      const u = distance * scale;
      for (let k = 0; k < length; k++) {
        sums[k] += term;
        term *= u;
      }
    }
    return sums;
  }

  /** The coefficients of the powers of u. */
  coefficients(values: Float64Array): Float64Array {
    return solveCholesky(this.gamma, this.powerSums(this.degree + 1, values));
  }

  /** The weight of each row of the window in the coefficient of uᵏ. */
  influence(k: number): Float64Array {
    const out = this.polynomial(this.inverseRow(k), this.count);
    for (let i = 0; i < out.length; i++) out[i] *= this.weights[i];
    return out;
  }

  /** The bias in the coefficient of uᵏ for each unit of the first omitted term, uᵈ⁺¹. */
  biasFactor(k: number): number {
    return dot(this.inverseRow(k), this.moments.subarray(this.degree + 1));
  }

  /** The values less their fitted polynomial, on the nearest `count` rows. */
  residuals(values: Float64Array, count = this.count): Float64Array {
    const out = this.polynomial(this.coefficients(values), count);
    for (let i = 0; i < count; i++) out[i] = values[i] - out[i];
    return out;
  }

  private inverseRow(k: number): Float64Array {
    const unit = new Float64Array(this.degree + 1);
    unit[k] = 1;
    return solveCholesky(this.gamma, unit);
  }

  private polynomial(coefficients: Float64Array, count: number): Float64Array {
    const { degree, scale } = this;
    const { distances } = this.side;
    const out = new Float64Array(count);
    for (let i = 0; i < out.length; i++) {
      const u = distances[i] * scale;
      let value = coefficients[degree];
      for (let k = degree - 1; k >= 0; k--) value = value * u + coefficients[k];
      out[i] = value;
    }
    return out;
  }
}
