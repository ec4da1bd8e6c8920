import { multiply, transpose } from "./matrix";

/** The group of each row, from 0 to `count − 1`. */
export interface Grouping {
  readonly codes: Int32Array;
  readonly count: number;
}

/** The sum of `values`, each times its weight if there are any, in each group. */
export function groupSums(
  values: Float64Array,
  { codes, count }: Grouping,
  weights?: Float64Array,
): Float64Array {
  const sums = new Float64Array(count);
  if (weights) for (let i = 0; i < codes.length; i++) sums[codes[i]] += values[i] * weights[i];
  else for (let i = 0; i < codes.length; i++) sums[codes[i]] += values[i];
  return sums;
}

/** `B M B′`, where the meat `M` has `size` rows and the bread `B` has `size` columns. */
export function sandwich(bread: Float64Array, meat: Float64Array, size: number): Float64Array {
  if (size === 0) return new Float64Array(0);
  // The bread stands on the left of both products, where its zeros are skipped.
  const half = transpose(multiply(bread, meat, size), size);
  return transpose(multiply(bread, half, size), bread.length / size);
}
