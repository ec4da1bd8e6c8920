/** The labels `prefix1` to `prefixN`. */
export function numbered(prefix: string, count: number): string[] {
  const labels = new Array<string>(count);
  for (let i = 0; i < count; i++) labels[i] = prefix + (i + 1);
  return labels;
}

export function rounded(value: number, decimals: number): number {
  const scale = 10 ** decimals;
  return Math.round(value * scale) / scale;
}

/** A standard score as a mark from `least` to `most`, on an S-curve so that none pile up at the ends. */
export function mark(z: number, least: number, most: number, median: number, decimals = 2): number {
  const odds = ((median - least) / (most - median)) * Math.exp(0.75 * z);
  return rounded(least + ((most - least) * odds) / (1 + odds), decimals);
}

/** Running totals, which `Random.fromCumulative` draws from. */
export function runningTotals(weights: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(weights.length);
  for (let i = 0, total = 0; i < totals.length; i++) totals[i] = total += weights[i];
  return totals;
}
