import { DEFAULT_SEED, type Seed, streamKeys, unitInterval } from "./hash";

/**
 * A seeded stream of random numbers, from Blackman and Vigna's xoshiro128** ("Scrambled Linear
 * Pseudorandom Number Generators"). It is for simulation, never for privacy noise.
 */
export class Random {
  private readonly state: Int32Array;
  private spareNormal = NaN;

  constructor(seed: Seed, purpose: string, index: number) {
    this.state = streamKeys(seed, purpose, index);
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const s = this.state;
    const times5 = Math.imul(s[1], 5);
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = (s[3] << 11) | (s[3] >>> 21);
    return Math.imul((times5 << 7) | (times5 >>> 25), 9);
  }

  /** Uniform between 0 and 1, never either. */
  uniform(): number {
    return unitInterval(this.bits(), this.bits());
  }

  /** A whole number from 0 to `bound − 1`. */
  integer(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  /** Standard normal, by Marsaglia's polar method. */
  normal(): number {
    const spare = this.spareNormal;
    this.spareNormal = NaN;
    if (!Number.isNaN(spare)) return spare;
    for (;;) {
      const x = (this.bits() + 0.5) / 2_147_483_648;
      const y = (this.bits() + 0.5) / 2_147_483_648;
      const square = x * x + y * y;
      if (square >= 1) continue;
      const scale = Math.sqrt((-2 * Math.log(square)) / square);
      this.spareNormal = y * scale;
      return x * scale;
    }
  }

  /** Exponential with mean 1. */
  exponential(): number {
    return -Math.log(this.uniform());
  }

  /** Standard Gumbel, the noise of logit choice models. */
  gumbel(): number {
    return -Math.log(this.exponential());
  }

  /** An index drawn in proportion to its weight, given the running totals of the weights. */
  fromCumulative(totals: ArrayLike<number>): number {
    let low = 0;
    let high = totals.length - 1;
    const point = this.uniform() * totals[high];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (totals[middle] > point) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** The numbers 0 to `length − 1` in random order. */
  permutation(length: number): Int32Array {
    const order = new Int32Array(length);
    for (let i = 0; i < length; i++) {
      const j = this.integer(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}

/**
 * The random stream of a seed, a purpose and a replicate. Streams that differ in any of the three
 * are unrelated, so replicates give the same numbers in any order and on any thread.
 *
 * @example
 * createRandom(7, "bootstrap", 12).normal();
 */
export function createRandom(seed: Seed = DEFAULT_SEED, purpose = "", index = 0): Random {
  return new Random(seed, purpose, index);
}
