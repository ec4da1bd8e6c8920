// Chade and Smith, "Simultaneous Search": with independent chances, adding the option that raises
// expected utility most gives the best list of every length, so the optima nest.
import type { Optima, PortfolioSolver } from "./portfolio-kernel";

const BUCKETS = 64;

/** Puts a value in place of the least of a min-heap. */
function replaceLeast(heap: Float64Array, size: number, value: number): void {
  let at = 0;
  for (let child = 1; child < size; child = 2 * at + 1) {
    if (child + 1 < size && heap[child + 1] < heap[child]) child++;
    if (heap[child] >= value) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = value;
}

class MarginalImprovement implements Optima {
  longest = 0;
  private u: Float64Array = new Float64Array(0);
  private readonly next: Int32Array;
  private readonly head = new Int32Array(BUCKETS + 1);
  private readonly heap: Float64Array;
  private readonly option: Int32Array;
  private readonly chance: Float64Array;
  /** What an offer from each candidate would add to the list so far. */
  private readonly surplus: Float64Array;
  private readonly picked: Int32Array;
  private readonly values: Float64Array;

  constructor(options: number) {
    this.next = new Int32Array(options);
    this.heap = new Float64Array(options);
    this.option = new Int32Array(options);
    this.chance = new Float64Array(options);
    this.surplus = new Float64Array(options);
    this.picked = new Int32Array(options);
    this.values = new Float64Array(options + 1);
  }

  /**
   * Keeps the options that can be on a best list, and counts them. One that `cap` others beat in
   * both chance and utility cannot, and going down coarse bands of chance finds most of those.
   */
  private screen(u: Float64Array, p: Float64Array, cap: number): number {
    const { next, head, heap, option, chance, surplus } = this;
    head.fill(-1);
    for (let j = u.length - 1; j >= 0; j--) {
      if (!(u[j] > 0 && p[j] > 0)) continue;
      const bucket = (p[j] * BUCKETS) | 0;
      next[j] = head[bucket];
      head[bucket] = j;
    }
    heap.fill(0, 0, cap);
    let count = 0;
    for (let bucket = BUCKETS; bucket >= 0; bucket--) {
      let floor = heap[0];
      for (let j = head[bucket]; j >= 0; j = next[j]) {
        if (u[j] <= floor) continue;
        option[count] = j;
        chance[count] = p[j];
        surplus[count++] = u[j];
        if (u[j] > heap[0]) replaceLeast(heap, cap, u[j]);
        // Among sure options only the best matters, and nothing below it does.
        if (bucket === BUCKETS) floor = u[j];
      }
      if (bucket === BUCKETS) heap.fill(floor, 0, cap);
    }
    return count;
  }

  solve(u: Float64Array, p: Float64Array, cap: number, cost: number): this {
    const { option, chance, surplus, picked, values } = this;
    this.u = u;
    cap = Math.min(cap, u.length);
    let count = cap > 0 ? this.screen(u, p, cap) : 0;
    let length = 0;
    let lastChance = 0;
    let lastSurplus = 0;
    while (length < cap) {
      let best = -1;
      let gain = cost;
      for (let c = 0; c < count; c++) {
        // An offer now adds only what it gives over the last pick's, where that one comes too.
        const before = surplus[c];
        const left = before - lastChance * (before < lastSurplus ? before : lastSurplus);
        surplus[c] = left;
        if (left * chance[c] > gain) {
          gain = left * chance[c];
          best = c;
        }
      }
      if (best < 0) break;
      picked[length] = option[best];
      values[length + 1] = values[length] + gain;
      length++;
      lastChance = chance[best];
      lastSurplus = surplus[best];
      count--;
      option[best] = option[count];
      chance[best] = chance[count];
      surplus[best] = surplus[count];
    }
    this.longest = length;
    return this;
  }

  value(length: number): number {
    return this.values[length];
  }

  choices(length: number): Int32Array {
    const { u } = this;
    return this.picked.slice(0, length).sort((a, b) => u[b] - u[a] || a - b);
  }
}

/** A solver for up to `options` options whose admissions are independent. */
export function independentSolver(options: number): PortfolioSolver {
  const search = new MarginalImprovement(options);
  return (u, p, cap, cost) => search.solve(u, p, cap, cost);
}
