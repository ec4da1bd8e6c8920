import { AdmError } from "@adm/core";
import { sum, sumOfSquares } from "@adm/core/numeric";
import { adjustForCovariates, combined, linearizedRatio } from "./adjustment";
import { type DiscontinuityKernel, LocalFit } from "./local-fit";
import { distinctScores, hasMassPoints, type Side, type Sides } from "./sides";
import { sumVariance } from "./variance";

/** The local regressions of a discontinuity. */
export interface LocalDesign {
  readonly degree: number;
  readonly kernel: DiscontinuityKernel;
  /** Whether the second column is a treatment. */
  readonly fuzzy: boolean;
}

/** The window of the estimate, and that of the estimate of its bias. */
export interface Bandwidths {
  readonly main: number;
  readonly bias: number;
}

/** Silverman's constant for each kernel. */
const RULE_OF_THUMB = { triangular: 2.576, epanechnikov: 2.34, uniform: 1.843 };
/** Where scores repeat, a preliminary window holds at least this many distinct ones on each side. */
const LEAST_DISTINCT = 10;
/** Widens a window that ends on a score, so that the score keeps a weight. */
const JUST_PAST = 1 + 1.5e-8;

/** The lesser of the scores' standard deviation and their interquartile range over 1.349. */
export function spreadOf([below, above]: Sides): number {
  const split = below.scores.length;
  const count = split + above.scores.length;
  const sorted = (at: number): number =>
    at < split ? below.scores[split - 1 - at] : above.scores[at - split];
  // The empirical quantile, averaged where the distribution function is flat.
  const quantile = (share: number): number =>
    (sorted(Math.ceil(share * count) - 1) + sorted(Math.floor(share * count))) / 2;
  const center = (sum(below.scores) + sum(above.scores)) / count;
  const squares = sumOfSquares(below.scores, center) + sumOfSquares(above.scores, center);
  const deviation = Math.sqrt(squares / (count - 1));
  return Math.min(deviation, (quantile(0.75) - quantile(0.25)) / 1.349 || deviation);
}

/** What one side adds to the mean squared error of a coefficient, at the pilot's bandwidth. */
interface ErrorParts {
  readonly variance: number;
  readonly bias: number;
  readonly biasVariance: number;
}

/** The error in the coefficient of uᵏ in `pilot`. `higher` has one more degree, and gives its bias. */
function errorParts(
  pilot: LocalFit,
  higher: LocalFit,
  k: number,
  { fuzzy }: LocalDesign,
  regularized: boolean,
): ErrorParts {
  const { side } = pilot;
  const { responses } = adjustForCovariates([pilot], fuzzy ? 2 : 1);
  // A derivative is its coefficient times k! / bandwidthᵏ. Both sides share that factor, so it is left out.
  const derivative = (response: Float64Array): number =>
    pilot.coefficients(combined(side, response, pilot.count))[k];
  const multiples = fuzzy ? linearizedRatio(responses, responses.map(derivative)) : responses[0];
  const values = combined(side, multiples, Math.max(pilot.count, higher.count));
  const omitted = higher.degree;
  const factor = pilot.biasFactor(k) * (pilot.bandwidth / higher.bandwidth) ** omitted;
  return {
    variance: sumVariance(pilot, pilot.influence(k), values),
    bias: factor * higher.coefficients(values)[omitted],
    biasVariance: regularized
      ? factor ** 2 * sumVariance(higher, higher.influence(omitted), values)
      : 0,
  };
}

/** Whether all rows of a side have the same treatment. */
function compliesFully({ columns: [, treatment] }: Side): boolean {
  return treatment.every((value) => value === treatment[0]);
}

/**
 * The bandwidths, common to both sides, that minimize the mean squared error of the jump and of its
 * estimated bias: Calonico, Cattaneo and Titiunik, "Robust Nonparametric Confidence Intervals for
 * Regression-Discontinuity Designs", with the pilot of their and Farrell's "rdrobust: Software for
 * Regression-Discontinuity Designs".
 *
 * For the coefficient k of a fit of degree d, the squared bias grows as h^(2(d + 1 − k)) and the
 * variance falls as h^−(2k + 1). Both are measured at the pilot bandwidth c, which gives
 * h = c [(2k + 1) V / (2(d + 1 − k)(B² + R))]^(1 / (2d + 3)). R is three times the variance of the
 * estimate of B, and keeps h finite where B is near 0. Each of three steps gives the next its window for B.
 */
export function chooseBandwidths(sides: Sides, design: LocalDesign): Bandwidths {
  if (design.fuzzy && sides.some(compliesFully)) {
    // The ratio is undefined on that side, so the bandwidths are those of the outcome's own jump.
    const sharp = (side: Side): Side => ({ ...side, columns: side.columns.toSpliced(1, 1) });
    return chooseBandwidths([sharp(sides[0]), sharp(sides[1])], { ...design, fuzzy: false });
  }
  const { degree, kernel } = design;
  const distinct = sides.map((side) => distinctScores(side, LEAST_DISTINCT));
  const ranges = sides.map(({ distances }) => distances[distances.length - 1]);
  const widest = Math.max(...ranges);
  const narrowest = hasMassPoints(sides)
    ? JUST_PAST * Math.max(...distinct.flatMap(({ nearest }) => nearest))
    : 0;
  const preliminary = (bandwidth: number): number =>
    Math.max(Math.min(bandwidth, widest), narrowest);
  const pilotBandwidth = preliminary(
    RULE_OF_THUMB[kernel] * spreadOf(sides) * (distinct[0].count + distinct[1].count) ** -0.2,
  );

  const step = (d: number, k: number, windows: readonly number[], regularized: boolean): number => {
    const [below, above] = sides.map((side, s) => {
      const pilot = new LocalFit(side, pilotBandwidth, d, kernel);
      const higher = new LocalFit(side, windows[s], d + 1, kernel);
      return errorParts(pilot, higher, k, design, regularized);
    });
    const variance = (2 * k + 1) * (below.variance + above.variance);
    const bias = (above.bias - below.bias) ** 2 + 3 * (below.biasVariance + above.biasVariance);
    const bandwidth = pilotBandwidth * (variance / (2 * (d + 1 - k) * bias)) ** (1 / (2 * d + 3));
    if (bandwidth > 0) return Math.min(bandwidth, widest);
    const cause = `the outcome${design.fuzzy ? " or the treatment" : ""} does not vary near the cutoff`;
    const message = `no bandwidth can be chosen, because ${cause}. Give one as "bandwidth".`;
    throw new AdmError("not-identified", `discontinuity: ${message}`);
  };
  const wholeSides = ranges.map((range) => range * JUST_PAST);
  const curvature = preliminary(step(degree + 2, degree + 2, wholeSides, false));
  const bias = step(degree + 1, degree + 1, [curvature, curvature], true);
  return { main: step(degree, 0, [bias, bias], true), bias };
}
