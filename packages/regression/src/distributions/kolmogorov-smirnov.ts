import { sortedOrder } from "@adm/core/numeric";

/** Which way the first sample's distribution function may lie from the second's. */
export type Alternative = "two-sided" | "greater" | "less";

/** Below this product of the sample sizes the p-value is exact, as in R. */
const EXACT_BELOW = 10_000;

function directed(gap: number, alternative: Alternative): number {
  return alternative === "two-sided" ? Math.abs(gap) : alternative === "greater" ? gap : -gap;
}

/**
 * The two-sample test. With sizes m and n, gaps between the distribution functions are kept as whole
 * multiples of 1 / mn, and count only at the end of a run of tied values.
 */
export function kolmogorovSmirnov(
  x: Float64Array,
  y: Float64Array,
  alternative: Alternative = "two-sided",
  exact = x.length * y.length < EXACT_BELOW,
): { statistic: number; pValue: number; exact: boolean } {
  const [m, n] = [x.length, y.length];
  const pooled = new Float64Array(m + n);
  pooled.set(x);
  pooled.set(y, m);
  const order = sortedOrder(pooled);
  const endsRun = new Uint8Array(m + n + 1);
  let gap = 0;
  let largest = 0;
  for (let k = 0; k < m + n; k++) {
    gap += order[k] < m ? n : -m;
    if (k + 1 < m + n && pooled[order[k + 1]] === pooled[order[k]]) continue;
    endsRun[k + 1] = 1;
    largest = Math.max(largest, directed(gap, alternative));
  }
  const statistic = largest / (m * n);
  const scaled = statistic * Math.sqrt((m * n) / (m + n));
  const pValue = exact
    ? exactTail(m, n, largest, endsRun, alternative)
    : alternative === "two-sided"
      ? kolmogorovTail(scaled)
      : Math.exp(-2 * scaled * scaled);
  return { statistic, pValue: Math.min(1, pValue), exact };
}

/**
 * The share of the lattice paths from (0, 0) to (m, n) that reach the gap, with ties as in Schröer
 * and Trenkler, "Exact and randomization distributions of Kolmogorov-Smirnov tests two or three samples".
 */
function exactTail(
  m: number,
  n: number,
  gap: number,
  endsRun: Uint8Array,
  alternative: Alternative,
): number {
  const reached = new Float64Array(n + 1);
  for (let i = 0; i <= m; i++) {
    for (let j = i === 0 ? 1 : 0; j <= n; j++) {
      reached[j] =
        endsRun[i + j] && directed(i * n - j * m, alternative) >= gap
          ? 1
          : (i * reached[j] + (j > 0 ? j * reached[j - 1] : 0)) / (i + j);
    }
  }
  return reached[n];
}

/** The upper tail of Kolmogorov's distribution, by whichever of its two series converges fast. */
function kolmogorovTail(z: number): number {
  if (z <= 0) return 1;
  let sum = 0;
  for (let k = 1; k <= 8; k++) {
    sum +=
      z < 1
        ? Math.exp(-(((2 * k - 1) * Math.PI) ** 2) / (8 * z * z))
        : (k % 2 ? 2 : -2) * Math.exp(-2 * k * k * z * z);
  }
  return z < 1 ? 1 - (Math.sqrt(2 * Math.PI) / z) * sum : sum;
}
