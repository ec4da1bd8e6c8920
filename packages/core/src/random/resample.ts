import type { Random } from "./random";

/**
 * How often each of `size` units is drawn in `draws` draws with replacement. The counts serve as
 * the weights of a refit, so that no resample need be copied.
 *
 * @example
 * drawCounts(createRandom(seed, "bootstrap", replicate), table.rowCount);
 */
export function drawCounts(random: Random, size: number, draws = size): Float64Array {
  const counts = new Float64Array(size);
  for (let i = 0; i < draws; i++) counts[random.integer(size)]++;
  return counts;
}

/** The resample that some counts stand for: each unit's number, as often as it was drawn, in rising order. */
export function repeatByCounts(counts: ArrayLike<number>): Int32Array {
  let total = 0;
  for (let unit = 0; unit < counts.length; unit++) total += counts[unit];
  const units = new Int32Array(total);
  for (let unit = 0, next = 0; unit < counts.length; unit++)
    for (let left = counts[unit]; left > 0; left--) units[next++] = unit;
  return units;
}

/** Each row's count, given its cluster's. A row with the code −1 is in no cluster, and gets 0. */
export function rowCounts(
  codes: Int32Array,
  counts: Float64Array,
  out: Float64Array = new Float64Array(codes.length),
): Float64Array {
  for (let row = 0; row < codes.length; row++) out[row] = codes[row] < 0 ? 0 : counts[codes[row]];
  return out;
}
