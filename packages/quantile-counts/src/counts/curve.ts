import { rearrange } from "../fitting/quantile-fit";
import { multiply } from "../solver/rows";

/** The count behind a quantile q of the jittered count: ⌈q − 1⌉, where a whole q stays whole under rounding. */
export function countAt(q: number): number {
  return Math.ceil(q - 1 - 1e-9) + 0;
}

/** Coefficients along rising levels, and the counts that are possible. */
export interface CurveParts {
  readonly taus: readonly number[];
  /** A row of coefficients for each level. */
  readonly coefficients: Float64Array;
  /** The size of one count on the outcome's scale. */
  readonly unit: number;
  /** The least and the greatest possible count, in units. */
  readonly lowest: number;
  readonly highest: number;
}

/**
 * One row's quantile function. Its values at the fitted levels are sorted, so that they never cross
 * (Chernozhukov, Fernández-Val and Galichon, "Quantile and Probability Curves Without Crossing"),
 * and are joined by straight lines.
 */
export class QuantileCurve {
  private readonly values: Float64Array;

  constructor(private readonly parts: CurveParts) {
    this.values = new Float64Array(parts.taus.length);
  }

  /** Turns to the row whose terms have the values `x`. */
  moveTo(x: Float64Array): this {
    const { values } = this;
    const { taus, coefficients, lowest, highest } = this.parts;
    multiply({ x: coefficients, n: taus.length, p: x.length }, x, values);
    for (let k = 0; k < values.length; k++)
      values[k] = Math.min(
        highest + 1,
        Math.max(lowest, taus[k] + Math.exp(Math.min(values[k], 700))),
      );
    rearrange(values);
    return this;
  }

  /** The quantile of the jittered count, in units. Past the outer levels it stays where it is. */
  jittered(tau: number): number {
    const { values } = this;
    const { taus } = this.parts;
    let k = 0;
    while (k < taus.length - 1 && taus[k] < tau) k++;
    if (k === 0 || taus[k] <= tau) return values[k];
    return (
      values[k - 1] + ((values[k] - values[k - 1]) * (tau - taus[k - 1])) / (taus[k] - taus[k - 1])
    );
  }

  /** The quantile on the outcome's scale, within the possible range. */
  outcome(tau: number): number {
    const { unit, lowest } = this.parts;
    return unit * Math.max(lowest, countAt(this.jittered(tau)));
  }
}
