import { incompleteBeta, logBeta, upperGamma } from "./special";

/** Past this many degrees of freedom, t and F equal their limits to the digits that they keep. */
const LARGE_DF = 1e9;

/** The standard normal density. */
export function normalDensity(x: number): number {
  return 0.3989422804014327 * Math.exp(-0.5 * x * x);
}

/** The standard normal distribution function. Its lower tail keeps 13 digits however small. */
export function normalCdf(x: number): number {
  const size = Math.abs(x);
  if (size < 2.5) {
    let sum = size;
    for (let n = 3, term = size; term > 1e-17; n += 2) {
      term *= (x * x) / n;
      sum += term;
    }
    return 0.5 + Math.sign(x) * sum * normalDensity(x);
  }
  // Laplace's continued fraction for Mills' ratio.
  let fraction = size;
  for (let n = Math.ceil(12 + 400 / (x * x)); n > 0; n--) fraction = size + n / fraction;
  const tail = normalDensity(x) / fraction;
  return x < 0 ? tail : 1 - tail;
}

/** The standard normal quantile: Hastings' approximation, then two of Halley's steps. */
export function normalQuantile(p: number): number {
  if (p >= 0.5) return p === 0.5 ? 0 : -normalQuantile(1 - p);
  if (p === 0) return -Infinity;
  const t = Math.sqrt(-2 * Math.log(p));
  let x =
    (2.515517 + t * (0.802853 + t * 0.010328)) /
      (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
    t;
  for (let round = 0; round < 2; round++) {
    const step = (normalCdf(x) - p) / normalDensity(x);
    x -= step / (1 + (x * step) / 2);
  }
  return x;
}

/** Student's t distribution function; `df` may be `Infinity`. */
export function tCdf(t: number, df: number): number {
  if (df > LARGE_DF) return normalCdf(t);
  if (df > 1e5) {
    // The continued fraction loses digits here, where Hill's normalizing transformation is exact enough.
    const y = (df - 0.5) * Math.log1p((t * t) / df);
    return normalCdf(Math.sign(t) * Math.sqrt(y) * (1 + (y + 3) / (48 * (df - 0.5) ** 2)));
  }
  const tail = 0.5 * incompleteBeta(df / 2, 0.5, df / (df + t * t), 1 / (1 + df / (t * t)));
  return t < 0 ? tail : 1 - tail;
}

/** Student's t quantile; `df` may be `Infinity`. */
export function tQuantile(p: number, df: number): number {
  if (p > 0.5) return -tQuantile(1 - p, df);
  let t = normalQuantile(p);
  if (df > LARGE_DF || !Number.isFinite(t)) return t;
  // The lower tail is convex, so Newton's steps from the normal quantile never overshoot.
  const logScale = -logBeta(df / 2, 0.5) - 0.5 * Math.log(df);
  for (let step = Infinity; step > 1e-13 * -t; t -= step)
    step = (tCdf(t, df) - p) / Math.exp(logScale - ((df + 1) / 2) * Math.log1p((t * t) / df));
  return t;
}

/** The chance that a chi-square variable exceeds `x`. */
export function chiSquareTail(x: number, df: number): number {
  return upperGamma(df / 2, x / 2);
}

/** The chance that an F variable exceeds `f`; `df2` may be `Infinity`. */
export function fTail(f: number, df1: number, df2: number): number {
  if (df2 > LARGE_DF) return chiSquareTail(f * df1, df1);
  return incompleteBeta(df2 / 2, df1 / 2, df2 / (df2 + df1 * f), 1 / (1 + df2 / (df1 * f)));
}

/** The logistic function, `1 / (1 + e⁻ˣ)`. */
export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}
