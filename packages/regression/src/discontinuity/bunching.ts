import { AdmError, type Bunching } from "@adm/core";
import { clamp, countBelow, dot, normalCdf, quantiles } from "@adm/core/numeric";
import { chooseBandwidths, type LocalDesign, spreadOf } from "./bandwidths";
import { gridOf } from "./bins";
import { type Limit, limitsOf } from "./jump";
import type { Side, Sides } from "./sides";
import { neighborResiduals } from "./variance";

const LINEAR: LocalDesign = { degree: 1, kernel: "triangular", fuzzy: false };
const MOST_BINS = 2000;
/** The median of a chi-square variable with one degree of freedom. */
const MEDIAN_SQUARE = 0.455;

/** A side whose rows are the whole bins of a fine histogram, and whose outcome is their counts. */
function histogram({ sign, distances }: Side, start: number, width: number): Side {
  const range = distances[distances.length - 1];
  const length = clamp(Math.floor((range - start) / width), 1, MOST_BINS);
  const upTo = (bin: number): number => (bin ? countBelow(distances, start + bin * width) : 0);
  const middles = Float64Array.from({ length }, (_, bin) => start + (bin + 0.5) * width);
  const counts = middles.map((_, bin) => upTo(bin + 1) - upTo(bin));
  return { sign, distances: middles, scores: middles.map((at) => sign * at), columns: [counts] };
}

/**
 * The variance of a limit of counts. It is Poisson's, scaled up where the counts are rougher than
 * that all through the window, as when scores heap at round numbers. The scale is a median, so that
 * a heap at the cutoff itself cannot hide behind it.
 */
function countVariance({ fit: { side }, corrected }: Limit): number {
  const [counts] = side.columns;
  const residuals = neighborResiduals(side.scores, counts, corrected.length);
  const roughness = residuals.map((residual, bin) => residual ** 2 / Math.max(1, counts[bin]));
  const dispersion = Math.max(1, quantiles(roughness, [0.5])[0] / MEDIAN_SQUARE);
  const squares = corrected.map((weight) => weight * weight);
  return dispersion * dot(squares, counts);
}

/**
 * Tests whether the density of the scores jumps at the cutoff, as it does where people can push
 * their score across. It smooths a fine histogram on each side (McCrary, "Manipulation of the
 * Running Variable in the Regression Discontinuity Design"), with the bandwidth and the bias
 * correction of any other jump. Undefined where the scores take too few values for that.
 */
export function testBunching(sides: Sides): Bunching | undefined {
  const rowCount = sides[0].scores.length + sides[1].scores.length;
  const { width, starts } = gridOf(sides, (2 * spreadOf(sides)) / Math.sqrt(rowCount));
  const bins: Sides = [
    histogram(sides[0], starts[0], width),
    histogram(sides[1], starts[1], width),
  ];
  let limits: Limit[];
  try {
    limits = limitsOf(bins, chooseBandwidths(bins, LINEAR), LINEAR);
  } catch (error) {
    if (error instanceof AdmError && error.code === "not-identified") return undefined;
    throw error;
  }
  const [below, above] = limits.map(({ fit, corrected }) => dot(corrected, fit.side.columns[0]));
  const error = Math.sqrt(countVariance(limits[0]) + countVariance(limits[1]));
  const statistic = error > 0 ? (above - below) / error : 0;
  return {
    below: Math.max(0, below) / (rowCount * width),
    above: Math.max(0, above) / (rowCount * width),
    statistic,
    pValue: 2 * normalCdf(-Math.abs(statistic)),
  };
}
