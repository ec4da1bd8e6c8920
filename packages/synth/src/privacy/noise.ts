// Samplers in whole-number arithmetic, from Canonne, Kamath and Steinke, "The Discrete Gaussian for
// Differential Privacy". Noise made from floating-point logarithms leaks through its last bits.
import { SecureRandom } from "./secure-random";

/** A fraction with about 30 bits that is never less than `value`, whatever rounding led to that. */
function fractionAbove(value: number): [top: bigint, bottom: bigint] {
  const shift = Math.max(0, 30 - Math.ceil(Math.log2(value)));
  return [BigInt(Math.ceil(value * (1 + 1e-12) * 2 ** shift)), 1n << BigInt(shift)];
}

/** An integer `y` with chance in proportion to `exp(−|y| / scale)`, where `scale = top / bottom`. */
function discreteLaplace(random: SecureRandom, top: bigint, bottom: bigint): bigint {
  for (;;) {
    let geometric = random.below(top);
    if (!random.chanceOfExp(geometric, top)) continue;
    while (random.chanceOfExp(1n, 1n)) geometric += top;
    const size = geometric / bottom;
    // The last bit of a random word gives the sign. A negative zero is drawn again.
    if (random.word() & 1) return size;
    if (size > 0n) return -size;
  }
}

/** Adds discrete Laplace noise of the given scale to whole numbers. */
export function addLaplace(values: ArrayLike<number>, scale: number): Float64Array {
  const random = new SecureRandom();
  const [top, bottom] = fractionAbove(scale);
  return Float64Array.from(values, (value) =>
    Number(BigInt(value) + discreteLaplace(random, top, bottom)),
  );
}

/** The standard deviation of discrete Laplace noise. */
export function laplaceDeviation(scale: number): number {
  return Math.SQRT1_2 / Math.sinh(0.5 / scale);
}

/** Adds noise with chance in proportion to `exp(−y² / 2σ²)` to whole numbers. */
export function addGaussian(values: ArrayLike<number>, sigma: number): Float64Array {
  const random = new SecureRandom();
  const [top, bottom] = fractionAbove(sigma * sigma);
  const scale = BigInt(Math.floor(sigma) + 1);
  const step = bottom * scale;
  const spread = 2n * top * step * scale;
  return Float64Array.from(values, (value) => {
    for (;;) {
      const noise = discreteLaplace(random, scale, 1n);
      const gap = (noise < 0n ? -noise : noise) * step - top;
      if (random.chanceOfExp(gap * gap, spread)) return Number(BigInt(value) + noise);
    }
  });
}

/** An index with chance in proportion to `exp(score / scale)`. The scores are whole numbers. */
export function chooseExponentially(scores: ArrayLike<number>, scale: number): number {
  const random = new SecureRandom();
  const [top, bottom] = fractionAbove(scale);
  const best = Array.from(scores).reduce((most, score) => Math.max(most, score));
  for (;;) {
    const index = random.index(scores.length);
    if (random.chanceOfExp(BigInt(best - scores[index]) * bottom, top)) return index;
  }
}
