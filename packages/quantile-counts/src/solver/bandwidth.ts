import { normalDensity, normalQuantile } from "@adm/core/numeric";

/**
 * How far on each side of τ to look when estimating a density from `n` rows, by Hall and Sheather
 * ("On the Distribution of a Studentized Quantile").
 */
export function hallSheather(tau: number, n: number): number {
  const z = normalQuantile(tau);
  return Math.cbrt(
    (normalQuantile(0.975) ** 2 * 1.5 * normalDensity(z) ** 2) / (2 * z * z + 1) / n,
  );
}

/** The same, halved until τ − h and τ + h are both levels. */
export function innerBandwidth(tau: number, n: number): number {
  let h = hallSheather(tau, n);
  while (tau - h <= 0 || tau + h >= 1) h /= 2;
  return h;
}
