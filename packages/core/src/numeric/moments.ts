import { dot } from "./matrix";

/** The sum of the values. */
export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** The sum of the values up to each position, as `Random.fromCumulative` takes them. */
export function runningTotals(values: ArrayLike<number>): Float64Array {
  const totals = Float64Array.from(values);
  for (let i = 1; i < totals.length; i++) totals[i] += totals[i - 1];
  return totals;
}

/** The mean, weighted if there are weights. NaN among the values gives NaN. */
export function mean(values: Float64Array, weights?: Float64Array): number {
  return weights ? dot(values, weights) / sum(weights) : sum(values) / values.length;
}

/** The sum of squared distances from `center`, weighted if there are weights. */
export function sumOfSquares(values: Float64Array, center: number, weights?: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    const distance = values[i] - center;
    total += weights ? weights[i] * distance * distance : distance * distance;
  }
  return total;
}

/** The sample standard deviation, with `n − 1` below the line. */
export function standardDeviation(values: Float64Array): number {
  if (values.length < 2) return NaN;
  return Math.sqrt(sumOfSquares(values, mean(values)) / (values.length - 1));
}

/** How many of the codes are 0, 1 and so on, or the sum of their weights. Code −1 counts nowhere. */
export function tally(codes: Int32Array, size: number, weights?: Float64Array): Float64Array {
  const counts = new Float64Array(size);
  for (let row = 0; row < codes.length; row++)
    if (codes[row] >= 0) counts[codes[row]] += weights ? weights[row] : 1;
  return counts;
}
