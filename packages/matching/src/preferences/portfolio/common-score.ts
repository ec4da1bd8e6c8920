// Ali and Shorrer, "Hedging When Applying: Simultaneous Search with Correlation". One unknown
// score decides every admission, so whoever gets into a harder program gets into each easier one.
// A list with chances p₁ < p₂ < … and utilities u₁ > u₂ > … is then worth Σ (pₖ − pₖ₋₁) uₖ.
import { AdmError } from "@adm/core";
import type { Optima } from "./portfolio-kernel";

const MOST_STATES = 100_000_000;
const BUCKETS = 64;

/** The options that no other matches in both chance and utility, hardest first. */
function frontier(u: Float64Array, p: Float64Array): Int32Array {
  // Coarse bands of chance leave few options to sort.
  const floor = new Float64Array(BUCKETS + 2);
  for (let j = 0; j < u.length; j++) {
    const bucket = (p[j] * BUCKETS) | 0;
    if (u[j] > floor[bucket]) floor[bucket] = u[j];
  }
  for (let bucket = BUCKETS - 1; bucket >= 0; bucket--)
    floor[bucket] = Math.max(floor[bucket], floor[bucket + 1]);
  const candidates: number[] = [];
  for (let j = 0; j < u.length; j++)
    if (p[j] > 0 && u[j] > floor[((p[j] * BUCKETS) | 0) + 1]) candidates.push(j);
  candidates.sort((a, b) => u[b] - u[a] || p[b] - p[a]);
  const kept: number[] = [];
  for (const j of candidates)
    if (kept.length === 0 || p[j] > p[kept[kept.length - 1]]) kept.push(j);
  return Int32Array.from(kept);
}

/** One more place on the list, for the frontier's chances `p` and utilities `u`. */
class Layer {
  /** The most that a list of this length is worth if it ends in each option. */
  readonly worth: Float64Array;
  /** The option before it on that list. */
  readonly before: Int32Array;

  constructor(
    private readonly u: Float64Array,
    private readonly p: Float64Array,
    private readonly shorter: Float64Array,
  ) {
    this.worth = new Float64Array(u.length).fill(-Infinity);
    this.before = new Int32Array(u.length);
  }

  /** The best predecessor never moves back as the last option moves on, so halving finds them all. */
  fill(from: number, to: number, least: number, most: number): void {
    if (from > to) return;
    const { u, p, shorter, worth, before } = this;
    const last = (from + to) >> 1;
    for (let j = least; j <= most && j < last; j++) {
      const value = shorter[j] + (p[last] - p[j]) * u[last];
      if (value > worth[last]) {
        worth[last] = value;
        before[last] = j;
      }
    }
    this.fill(from, last - 1, least, before[last]);
    this.fill(last + 1, to, before[last], most);
  }
}

/** The exact best lists under a common score. They do not nest, but one pass gives every length. */
export function solveCommonScore(
  utilities: Float64Array,
  chances: Float64Array,
  cap: number,
  cost: number,
): Optima {
  const options = frontier(utilities, chances);
  const n = options.length;
  const u = Float64Array.from(options, (j) => utilities[j]);
  const p = Float64Array.from(options, (j) => chances[j]);
  const values = [0];
  const ends = [-1];
  const links: Int32Array[] = [];
  let worth: Float64Array = u.map((utility, j) => utility * p[j]);
  for (let length = 1; length <= Math.min(cap, n); length++) {
    if (length * n > MOST_STATES) {
      const message = `With ${n} undominated options under a common score, lists are limited to ${length - 1} choices. Give a lower cap.`;
      throw new AdmError("limit-exceeded", message);
    }
    if (length > 1) {
      const layer = new Layer(u, p, worth);
      layer.fill(length - 1, n - 1, length - 2, n - 2);
      links[length] = layer.before;
      worth = layer.worth;
    }
    let end = length - 1;
    for (let j = length; j < n; j++) if (worth[j] > worth[end]) end = j;
    // Each further application adds less than the one before, so the first that fails to pay ends it.
    if (!(worth[end] - values[length - 1] > cost)) break;
    values.push(worth[end]);
    ends.push(end);
  }
  return {
    longest: values.length - 1,
    value: (length) => values[length],
    choices(length) {
      const list = new Int32Array(length);
      for (let place = length, j = ends[length]; place > 0; place--) {
        list[place - 1] = options[j];
        if (place > 1) j = links[place][j];
      }
      return list;
    },
  };
}
