import { clamp, countBelow, mean, sortedQuantile, standardDeviation } from "@adm/core/numeric";

/** Takes a prediction to the scale of the real score. */
export type Scale = (prediction: number) => number;

/**
 * The line that gives a reference year's predictions the mean and spread of its real scores, kept
 * within their range. Both arrays are sorted.
 */
export function matchSpread(predicted: Float64Array, real: Float64Array): Scale {
  const [from, to] = [mean(predicted), mean(real)];
  const stretch = standardDeviation(real) / standardDeviation(predicted);
  return (prediction) =>
    Math.min(real[real.length - 1], Math.max(real[0], to + stretch * (prediction - from)));
}

/**
 * Equipercentile equating: a prediction gets the real score that had its rank in the reference
 * year. Both arrays are sorted.
 */
export function matchDistribution(predicted: Float64Array, real: Float64Array): Scale {
  const last = predicted.length - 1;
  return (prediction) => {
    if (Number.isNaN(prediction)) return NaN;
    const below = countBelow(predicted, prediction);
    const upTo = countBelow(predicted, prediction, true);
    let position = (below + upTo - 1) / 2;
    if (below === upTo && below > 0 && below <= last) {
      const [lower, upper] = [predicted[below - 1], predicted[below]];
      position = below - 1 + (prediction - lower) / (upper - lower);
    }
    return sortedQuantile(real, clamp(position / last, 0, 1));
  };
}
