// Ranking is nearly all of the simulation's work, and noisy scores need no sorting: they spread
// evenly, so most are alone in a narrow bucket, and a rank is the count of the buckets below plus a
// comparison or two. Ranks are doubled here, so that the average rank of ties stays whole.
// `| 0` keeps a value in a 32-bit integer, which the compiler then holds in a register.
import { mean, Sorter } from "@adm/core/numeric";

const BUCKETS_PER_VALUE = 3;
/** While filling, a bucket is one integer: its latest member's position × 2⁵, plus its number of members. */
const COUNT_BITS = 5;
const FULL = 2 ** COUNT_BITS - 1;

/** Values with their mean, and their greatest distance from it. */
export interface Spread {
  readonly values: Float64Array;
  readonly center: number;
  readonly reach: number;
}

export function spreadOf(values: Float64Array): Spread {
  const center = mean(values);
  let reach = 0;
  for (let i = 0; i < values.length; i++) reach = Math.max(reach, Math.abs(values[i] - center));
  return { values, center, reach };
}

/** Exact ranks of `base + sigma × noise`, with buffers that it keeps from call to call. */
export class Ranker {
  /** The scores of the last call. */
  readonly scores: Float64Array;
  /** Twice a score's rank from 0 is `below[bucket[i]] + within[i]`. */
  private readonly below: Int32Array;
  private readonly bucket: Int32Array;
  private readonly within: Int32Array;
  /** The word that each score found in its bucket, and the scores that found a member there. */
  private readonly earlier: Int32Array;
  private readonly crowded: Int32Array;
  private sorter?: Sorter;

  constructor(length: number) {
    this.scores = new Float64Array(length);
    this.below = new Int32Array(BUCKETS_PER_VALUE * length);
    this.bucket = new Int32Array(length);
    this.within = new Int32Array(length);
    this.earlier = new Int32Array(length);
    this.crowded = new Int32Array(length);
  }

  rank(base: Spread, noise: Spread, sigma: number): this {
    const crowded = this.fillBuckets(base, noise, sigma);
    if (crowded < 0) return this.sort(base, noise, sigma);
    this.compareWithinBuckets(crowded);
    const { below } = this;
    const mask = FULL | 0;
    // Each bucket's count, which the mask takes from its integer, gives way to twice the count below it.
    for (let b = 0, total = 0; b < below.length; b++) {
      const count = below[b] & mask;
      below[b] = total;
      total = (total + count + count) | 0;
    }
    return this;
  }

  /** Twice each score's rank, counted from 0. */
  doubledRanks(): Int32Array {
    return this.within.map((rank, i) => rank + this.below[this.bucket[i]]);
  }

  /** The sums of the changes from other doubled ranks and of their sizes, over `from` up to `to`. */
  changes(before: Int32Array, from: number, to: number): [shift: number, deviation: number] {
    const { below, bucket, within } = this;
    let shift = 0;
    let deviation = 0;
    for (let i = from; i < to; i++) {
      const change = (below[bucket[i]] + within[i] - before[i]) | 0;
      shift += change;
      // The absolute value without a branch: `sign` is −1 for a negative change, and flips its bits.
      const sign = change >> 31;
      deviation += ((change ^ sign) - sign) | 0;
    }
    return [shift / 2, deviation / 2];
  }

  /** Returns how many scores joined an occupied bucket, or −1 if ties or outliers fill one. */
  private fillBuckets(base: Spread, noise: Spread, sigma: number): number {
    const { scores, below, bucket, earlier, crowded } = this;
    const { values } = base;
    const draws = noise.values;
    const reach = Math.hypot(base.reach, sigma * noise.reach);
    const least = base.center + sigma * noise.center - reach;
    const last = below.length - 1;
    const scale = last / (2 * reach);
    const bits = COUNT_BITS | 0;
    const mask = FULL | 0;
    if (!(scale > 0 && scale < Infinity) || scores.length >= 2 ** (31 - bits)) return -1;
    below.fill(0);
    let count = 0;
    for (let i = 0; i < scores.length; i++) {
      const score = values[i] + sigma * draws[i];
      scores[i] = score;
      let position = (score - least) * scale;
      if (position < 0) position = 0;
      if (position > last) position = last;
      const b = position | 0;
      const word = below[b];
      bucket[i] = b;
      earlier[i] = word;
      const members = word & mask;
      if (members === mask) return -1;
      // A bucket's word holds its latest member in the high bits, and its count in the low ones.
      below[b] = (i << bits) | (members + 1);
      // Every score is written down, and only the crowded are kept: a branch here would be a coin toss.
      crowded[count] = i;
      // The top bit of −members is 1 just where the bucket had a member.
      count = (count + (-members >>> 31)) | 0;
    }
    return count;
  }

  private compareWithinBuckets(count: number): void {
    const { scores, within, earlier, crowded } = this;
    const bits = COUNT_BITS | 0;
    within.fill(0);
    for (let k = 0; k < count; k++) {
      const i = crowded[k];
      const score = scores[i];
      let rank = 0;
      // Each integer names the member before, down to the 0 of the empty bucket.
      let word = earlier[i];
      do {
        const other = word >> bits;
        // 2 if this score is the higher, 1 for a tie and 0 if it is the lower.
        const above = (1 + +(score > scores[other]) - +(score < scores[other])) | 0;
        rank = (rank + above) | 0;
        within[other] = (within[other] + 2 - above) | 0;
        word = earlier[other];
      } while (word !== 0);
      within[i] = rank;
    }
  }

  private sort(base: Spread, noise: Spread, sigma: number): this {
    const { scores, within } = this;
    for (let i = 0; i < scores.length; i++) scores[i] = base.values[i] + sigma * noise.values[i];
    this.sorter ??= new Sorter(scores.length);
    const ranks = this.sorter.ranks(scores, new Float64Array(scores.length));
    for (let i = 0; i < scores.length; i++) within[i] = 2 * ranks[i] - 2;
    this.bucket.fill(0);
    this.below[0] = 0;
    return this;
  }
}
