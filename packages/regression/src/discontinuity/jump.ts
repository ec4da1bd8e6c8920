import { addScaled, dot } from "@adm/core/numeric";
import { adjustForCovariates, combined, linearizedRatio } from "./adjustment";
import type { Bandwidths, LocalDesign } from "./bandwidths";
import { LocalFit } from "./local-fit";
import type { Sides } from "./sides";
import { sumVariance } from "./variance";

/** A jump at the cutoff, with and without the correction for the bias of its local polynomial. */
export interface Jump {
  /** The conventional estimate: the limit from above less the limit from below. */
  readonly estimate: number;
  /** Of `estimate`. It ignores the bias, so an interval built on it covers too rarely. */
  readonly standardError: number;
  /** `estimate` less its estimated bias. */
  readonly biasCorrected: number;
  /** Of `biasCorrected`, with the error in the estimated bias. */
  readonly robustStandardError: number;
}

/** One side's limit at the cutoff as a weighted sum of its rows, with and without the bias correction. */
export interface Limit {
  readonly fit: LocalFit;
  /** The fit of one more degree, which estimates the bias. */
  readonly higher: LocalFit;
  readonly plain: Float64Array;
  readonly corrected: Float64Array;
}

/** The limits from below and from above. */
export function limitsOf(sides: Sides, { main, bias }: Bandwidths, design: LocalDesign): Limit[] {
  const { degree, kernel } = design;
  return sides.map((side) => {
    const fit = new LocalFit(side, main, degree, kernel);
    const higher = new LocalFit(side, bias, degree + 1, kernel);
    const plain = fit.influence(0);
    const corrected = new Float64Array(Math.max(fit.count, higher.count));
    corrected.set(plain);
    const factor = fit.biasFactor(0) * (main / bias) ** (degree + 1);
    addScaled(corrected.subarray(0, higher.count), higher.influence(degree + 1), -factor);
    return { fit, higher, plain, corrected };
  });
}

/** The jump in the sum of the columns, each times its multiple. */
function jumpIn(limits: readonly Limit[], multiples: Float64Array): Jump {
  let [estimate, biasCorrected, variance, robustVariance] = [0, 0, 0, 0];
  for (const { fit, higher, plain, corrected } of limits) {
    const values = combined(fit.side, multiples, corrected.length);
    estimate += fit.side.sign * dot(plain, values);
    biasCorrected += fit.side.sign * dot(corrected, values);
    variance += sumVariance(fit, plain, values, corrected.length);
    robustVariance += sumVariance(higher, corrected, values);
  }
  const [standardError, robustStandardError] = [variance, robustVariance].map(Math.sqrt);
  return { estimate, standardError, biasCorrected, robustStandardError };
}

/** The jump in the outcome, over the jump in the treatment if the design is fuzzy. */
export function estimateJump(
  limits: readonly Limit[],
  fuzzy: boolean,
): { effect: Jump; firstStage?: Jump; dropped: readonly number[] } {
  const fits = limits.map(({ fit }) => fit);
  const { responses, dropped } = adjustForCovariates(fits, fuzzy ? 2 : 1);
  const [outcome, firstStage] = responses.map((response) => jumpIn(limits, response));
  if (!fuzzy) return { effect: outcome, dropped };
  const error = jumpIn(limits, linearizedRatio(responses, [outcome.estimate, firstStage.estimate]));
  const estimate = outcome.estimate / firstStage.estimate;
  const bias = error.estimate - error.biasCorrected;
  return { effect: { ...error, estimate, biasCorrected: estimate - bias }, firstStage, dropped };
}
