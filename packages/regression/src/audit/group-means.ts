import type { ErrorMeasure } from "@adm/core";
import type { Strata } from "../preparation/strata";

export const MEASURES: readonly ErrorMeasure[] = [
  "error",
  "absoluteError",
  "rankShift",
  "absoluteRankShift",
];

/** A column that divides the scored rows into groups, of which one is the baseline. */
export interface GroupVariable extends Strata {
  readonly name: string;
  readonly baseline: number;
}

/** Each scored row's values and ranks. */
export interface Rankings {
  readonly actual: Float64Array;
  readonly predicted: Float64Array;
  readonly actualRanks: Float64Array;
  readonly predictedRanks: Float64Array;
}

/** Each row's value of each of `MEASURES`. */
export function measureColumns({
  actual,
  predicted,
  actualRanks,
  predictedRanks,
}: Rankings): Float64Array[] {
  const errors = predicted.map((value, i) => value - actual[i]);
  const shifts = predictedRanks.map((rank, i) => rank - actualRanks[i]);
  return [errors, errors.map(Math.abs), shifts, shifts.map(Math.abs)];
}

/** The weighted mean of measure m in group g, at `4g + m`; NaN for a group with no weight. */
export function groupMeans(
  { actual, predicted, actualRanks, predictedRanks }: Rankings,
  { codes, labels }: Strata,
  weights: Float64Array,
): Float64Array {
  const sums = new Float64Array(MEASURES.length * labels.length);
  const totals = new Float64Array(labels.length);
  for (let i = 0; i < codes.length; i++) {
    if (weights[i] === 0 || codes[i] < 0) continue;
    const error = weights[i] * (predicted[i] - actual[i]);
    const shift = weights[i] * (predictedRanks[i] - actualRanks[i]);
    const at = 4 * codes[i];
    totals[codes[i]] += weights[i];
    sums[at] += error;
    sums[at + 1] += Math.abs(error);
    sums[at + 2] += shift;
    sums[at + 3] += Math.abs(shift);
  }
  return sums.map((sum, at) => sum / totals[Math.floor(at / 4)]);
}

/** Each group's means less the baseline's, which are the slopes of a regression on the groups' dummies. */
export function gapsOf(means: Float64Array, baseline: number): Float64Array {
  return means.map((mean, at) => mean - means[4 * baseline + (at % 4)]);
}
