import { rounded } from "@adm/core/numeric";

/** A standard score as a mark from `least` to `most`, on an S-curve so that none pile up at the ends. */
export function mark(z: number, least: number, most: number, median: number, decimals = 2): number {
  const odds = ((median - least) / (most - median)) * Math.exp(0.75 * z);
  return rounded(least + ((most - least) * odds) / (1 + odds), decimals);
}
