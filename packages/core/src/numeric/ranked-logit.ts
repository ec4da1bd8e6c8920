/**
 * The rank-ordered logit of one list (Beggs, Cardell and Hausman, "Assessing the Potential Demand for
 * Electric Cars"). Place t, with utility vₜ and odds eₜ = exp(vₜ), is chosen from itself, the later
 * places and the unlisted options, whose odds add up to Dₜ. The log-likelihood is Σₜ (vₜ − log Dₜ).
 * Place t is among the options of each stage up to its own, so its slope is 1 − eₜaₜ with aₜ = Σₛ≤ₜ 1/Dₛ.
 */
export class RankedLogit {
  /** vₜ, which the caller writes before each call of `logLikelihood`. */
  readonly utilities: Float64Array;
  /** eₜ, Dₜ and aₜ of the last list. */
  readonly odds: Float64Array;
  readonly totals: Float64Array;
  readonly exposures: Float64Array;

  constructor(longestList: number) {
    this.utilities = new Float64Array(longestList);
    this.odds = new Float64Array(longestList);
    this.totals = new Float64Array(longestList);
    this.exposures = new Float64Array(longestList);
  }

  /** That of the first `length` utilities, in order, above unlisted options whose odds add up to `unlisted`. */
  logLikelihood(length: number, unlisted = 0): number {
    const { utilities, odds, totals, exposures } = this;
    let total = unlisted;
    for (let t = length - 1; t >= 0; t--) {
      odds[t] = Math.exp(utilities[t]);
      total += odds[t];
      totals[t] = total;
    }
    let value = 0;
    let exposure = 0;
    for (let t = 0; t < length; t++) {
      value += utilities[t] - Math.log(totals[t]);
      exposure += 1 / totals[t];
      exposures[t] = exposure;
    }
    return value;
  }

  /** The derivative of the last log-likelihood in the utility of place `t`. */
  slope(t: number): number {
    return 1 - this.odds[t] * this.exposures[t];
  }
}
