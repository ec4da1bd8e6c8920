import { ranks } from "./order";

/** Each value's band from 0, among `count` bands of equal size. Ties share a band, and NaN gets −1. */
export function quantileBands(values: Float64Array, count: number): Int32Array {
  const known = values.filter((value) => !Number.isNaN(value)).length;
  return Int32Array.from(ranks(values), (rank) => (rank > 0 ? ((rank - 0.5) * count) / known : -1));
}
