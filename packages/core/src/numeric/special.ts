// The libraries that reach this accuracy in the tails weigh more than all of `ols` may in a browser.

const LOG_ROOT_TWO_PI = 0.9189385332046728;
const MOST_TERMS = 1e6;

/** What Stirling's formula leaves out of log Γ(x), for x of 15 or more. */
function stirlingError(x: number): number {
  const s = 1 / (x * x);
  return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / x;
}

/** The logarithm of the gamma function, for positive `x`. */
export function logGamma(x: number): number {
  if (!(x > 0)) return x === 0 ? Infinity : NaN;
  let product = 1;
  for (; x < 15; x++) product *= x;
  return (x - 0.5) * Math.log(x) - x + LOG_ROOT_TWO_PI + stirlingError(x) - Math.log(product);
}

/** The logarithm of the beta function, without the cancellation of three log-gammas. */
export function logBeta(a: number, b: number): number {
  const [p, q] = a < b ? [a, b] : [b, a];
  if (q < 15) return logGamma(p) + logGamma(q) - logGamma(p + q);
  const errors = stirlingError(q) - stirlingError(p + q);
  return logGamma(p) + errors + p - p * Math.log(p + q) - (q - 0.5) * Math.log1p(p / q);
}

/** `b₀ + a₁ / (b₁ + a₂ / (b₂ + …))` by Lentz's method. */
function continuedFraction(a: (n: number) => number, b: (n: number) => number): number {
  const tiny = 1e-300;
  let value = b(0) || tiny;
  for (let n = 1, c = value, d = 0; n < MOST_TERMS; n++) {
    d = 1 / (b(n) + a(n) * d || tiny);
    c = b(n) + a(n) / c || tiny;
    value *= c * d;
    if (!(Math.abs(c * d - 1) > Number.EPSILON)) break;
  }
  return value;
}

/** The regularized incomplete beta function at `x`; `y` is `1 − x`, passed to keep its digits. */
export function incompleteBeta(a: number, b: number, x: number, y = 1 - x): number {
  if (x <= 0) return 0;
  if (y <= 0) return 1;
  const flipped = x * (b + 1) > y * (a + 1);
  if (flipped) [a, b, x, y] = [b, a, y, x];
  const logs =
    x < 0.5 ? a * Math.log(x) + b * Math.log1p(-x) : a * Math.log1p(-y) + b * Math.log(y);
  const numerator = (n: number): number => {
    const m = Math.floor(n / 2);
    return (x * (n % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + n - 1) * (a + n));
  };
  const value = Math.exp(logs - logBeta(a, b)) / (a * continuedFraction(numerator, () => 1));
  return flipped ? 1 - value : value;
}

/** The regularized upper incomplete gamma function. */
export function upperGamma(a: number, x: number): number {
  if (x <= 0) return 1;
  if (x === Infinity) return 0;
  const front = Math.exp(a * Math.log(x) - x - logGamma(a));
  if (x > a + 1) {
    const fraction = continuedFraction(
      (n) => n * (a - n),
      (n) => x + 2 * n + 1 - a,
    );
    return front / fraction;
  }
  let sum = 1 / a;
  for (let n = 1, term = sum; term > sum * Number.EPSILON; n++) {
    term *= x / (a + n);
    sum += term;
  }
  return 1 - front * sum;
}
