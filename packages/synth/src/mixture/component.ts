import type { Random } from "@adm/core";
import { finiteArray } from "@adm/core/authoring";
import { cholesky, dot, multiply, solveLower } from "@adm/core/numeric";
import * as v from "valibot";

/** One Gaussian of a mixture. */
export interface Component {
  readonly weight: number;
  readonly mean: Float64Array;
  /** Row-major and positive definite. */
  readonly covariance: Float64Array;
}

/** A component prepared for densities and draws, where `covariance = LL′`. */
export class Gaussian {
  private readonly mean: Float64Array;
  private readonly lower: Float64Array;
  /** `L⁻¹`, and `−L⁻¹ mean`, which together turn a point into independent standard normals. */
  private readonly whitening: Float64Array;
  private readonly shift: Float64Array;
  /** The log of the weight times the density at the mean. */
  private readonly peak: number;

  constructor({ weight, mean, covariance }: Component) {
    const size = mean.length;
    const factor = cholesky(covariance, size, 0);
    this.mean = mean;
    this.lower = factor.lower;
    this.shift = solveLower(factor, mean).map((value) => -value);
    this.whitening = new Float64Array(size * size);
    this.peak = Math.log(weight) - 0.5 * size * Math.log(2 * Math.PI);
    for (let m = 0; m < size; m++) {
      const column = solveLower(
        factor,
        mean.map((_, j) => (j === m ? 1 : 0)),
      );
      for (let j = m; j < size; j++) this.whitening[j * size + m] = column[j];
      this.peak -= Math.log(factor.lower[m * size + m]);
    }
  }

  /**
   * The log of weight × density for `count` points, written to `out`. The points lie row by row in
   * `block`; both arrays have room for `count` rounded up to a multiple of four.
   */
  logDensities(block: Float64Array, count: number, out: Float64Array): void {
    const { whitening, shift, peak } = this;
    const size = shift.length;
    for (let i = 0; i < count; i += 4) {
      // prettier-ignore
      let sumA = 0, sumB = 0, sumC = 0, sumD = 0;
      for (let j = 0; j < size; j++) {
        // prettier-ignore
        let a = shift[j], b = a, c = a, d = a;
        for (let w = j * size, end = w + j, at = i * size; w <= end; w++, at++) {
          const scale = whitening[w];
          a += scale * block[at];
          b += scale * block[at + size];
          c += scale * block[at + 2 * size];
          d += scale * block[at + 3 * size];
        }
        sumA += a * a;
        sumB += b * b;
        sumC += c * c;
        sumD += d * d;
      }
      out[i] = peak - 0.5 * sumA;
      out[i + 1] = peak - 0.5 * sumB;
      out[i + 2] = peak - 0.5 * sumC;
      out[i + 3] = peak - 0.5 * sumD;
    }
  }

  /** The mean log of weight × density at points whose mean and covariance are those of another component. */
  meanLogDensity({ mean, covariance }: Component): number {
    const size = mean.length;
    const centers = multiply(this.whitening, mean, size).map((value, j) => value + this.shift[j]);
    const spread = dot(multiply(this.whitening, covariance, size), this.whitening);
    return this.peak - 0.5 * (dot(centers, centers) + spread);
  }

  /** Writes one draw to `out`. */
  draw(random: Random, out: Float64Array): void {
    const { lower, mean } = this;
    const size = mean.length;
    out.set(mean);
    for (let m = 0; m < size; m++) {
      const z = random.normal();
      for (let j = m; j < size; j++) out[j] += lower[j * size + m] * z;
    }
  }
}

function isGaussian({ weight, mean, covariance }: Component, size: number): boolean {
  const fits =
    weight > 0 && weight <= 1 && mean.length === size && covariance.length === size * size;
  return fits && cholesky(covariance, size, 0).dropped.length === 0;
}

/** The schema of a mixture's saved components, which all have one dimension. */
export function componentsSchema(): v.GenericSchema<Component[]> {
  return v.pipe(
    v.array(v.object({ weight: v.number(), mean: finiteArray(), covariance: finiteArray() })),
    v.minLength(1),
    v.check(
      (components) => components.every((each) => isGaussian(each, components[0].mean.length)),
      "a component is damaged.",
    ),
  );
}
