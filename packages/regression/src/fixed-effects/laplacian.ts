import { createRandom, type Random } from "@adm/core";
import { argsort } from "@adm/core/numeric";
import { addProduct, LANES, scaleLevels, addTransposedProduct, type Sparse } from "./lanes";

/** A node with at most this many neighbors is eliminated exactly. */
const EXACT_DEGREE = 12;

/** A weighted graph whose nodes are eliminated in order. Each edge is listed under its earlier end. */
class Graph {
  private readonly head: Int32Array;
  private readonly next: number[] = [];
  private readonly ends: number[] = [];
  private readonly weights: number[] = [];
  private free = -1;

  constructor(size: number) {
    this.head = new Int32Array(size).fill(-1);
  }

  join(a: number, b: number, weight: number): void {
    const owner = Math.min(a, b);
    const edge = this.free < 0 ? this.next.length : this.free;
    if (this.free >= 0) this.free = this.next[edge];
    this.next[edge] = this.head[owner];
    this.ends[edge] = a + b - owner;
    this.weights[edge] = weight;
    this.head[owner] = edge;
  }

  /** Removes a node's edges. It returns the neighbors, and adds the weight of each to `merged`. */
  remove(node: number, merged: Float64Array): number[] {
    const neighbors: number[] = [];
    for (let edge = this.head[node]; edge >= 0;) {
      if (merged[this.ends[edge]] === 0 && this.weights[edge] > 0) neighbors.push(this.ends[edge]);
      merged[this.ends[edge]] += this.weights[edge];
      const following = this.next[edge];
      this.next[edge] = this.free;
      this.free = edge;
      edge = following;
    }
    return neighbors;
  }
}

/**
 * A sparse factor of the normal equations of two fixed effects, which are a graph's Laplacian once
 * the second effect's sign is flipped. Eliminating a level joins all its neighbors; where they are
 * many, a random tree with the same expected weights stands in, so the factor never fills up (Gao,
 * Kyng and Spielman, "Robust and Practical Solution of Laplacian Equations by Approximate Elimination").
 */
export class LaplacianFactor {
  /** When each level is eliminated: the first effect's levels, and then the second's. */
  private readonly turns: Int32Array;
  private readonly inversePivots: Float64Array;
  private readonly factor: Sparse;

  constructor({ start, target, weights }: Sparse, secondCount: number) {
    const firstCount = start.length - 1;
    const size = firstCount + secondCount;
    const random = createRandom(0, "elimination");
    const degrees = new Float64Array(size).map(() => random.uniform());
    for (let a = 0; a < firstCount; a++) degrees[a] += start[a + 1] - start[a];
    for (let at = 0; at < weights.length; at++) degrees[firstCount + target[at]]++;
    const turns = argsort(argsort(degrees));
    this.turns = turns;
    const graph = new Graph(size);
    for (let a = 0; a < firstCount; a++)
      for (let at = start[a]; at < start[a + 1]; at++)
        graph.join(turns[a], turns[firstCount + target[at]], weights[at]);

    this.inversePivots = new Float64Array(size);
    const rows = {
      start: new Int32Array(size + 1),
      target: [] as number[],
      weights: [] as number[],
    };
    const merged = new Float64Array(size);
    for (let node = 0; node < size; node++) {
      const around = graph.remove(node, merged);
      const pivot = joinNeighbors(graph, around, merged, random);
      // The last node of each connected set has no pivot, and is held at 0.
      this.inversePivots[node] = pivot > 0 ? 1 / pivot : 0;
      for (const other of around) {
        rows.target.push(other);
        rows.weights.push(merged[other] / pivot);
        merged[other] = 0;
      }
      rows.start[node + 1] = rows.target.length;
    }
    this.factor = {
      ...rows,
      target: new Int32Array(rows.target),
      weights: new Float64Array(rows.weights),
    };
  }

  /** Adds the solution to `out`. It and `sums` hold a vector of lanes for each of the two effects. */
  addSolution(sums: readonly Float64Array[], out: readonly Float64Array[]): void {
    const x = new Float64Array(this.turns.length * LANES);
    const split = sums[0].length / LANES;
    const sides = [this.turns.subarray(0, split), this.turns.subarray(split)];
    sides.forEach((turns, side) => addMoved(x, turns, sums[side], undefined, side ? -1 : 1));
    addTransposedProduct(this.factor, x, x);
    addProduct(this.factor, scaleLevels(x, this.inversePivots, x), x);
    sides.forEach((turns, side) => addMoved(out[side], undefined, x, turns, side ? -1 : 1));
  }
}

/** Adds each level's lanes, times a sign, reading at `from[level]` or writing at `to[level]`. */
function addMoved(
  out: Float64Array,
  to: Int32Array | undefined,
  x: Float64Array,
  from: Int32Array | undefined,
  sign: number,
): void {
  for (let level = 0, count = (to ?? from ?? []).length; level < count; level++) {
    const target = LANES * (to ? to[level] : level);
    const source = LANES * (from ? from[level] : level);
    for (let lane = 0; lane < LANES; lane++) out[target + lane] += sign * x[source + lane];
  }
}

/** Adds the edges that eliminating a node leaves among its neighbors, and returns its total weight. */
function joinNeighbors(
  graph: Graph,
  around: number[],
  weights: Float64Array,
  random: Random,
): number {
  const exact = around.length <= EXACT_DEGREE;
  if (!exact) around.sort((a, b) => weights[a] - weights[b]);
  const totals = [0];
  for (let j = 0; j < around.length; j++) totals.push(totals[j] + weights[around[j]]);
  const pivot = totals[around.length];
  for (let j = 0; j + 1 < around.length; j++) {
    const share = weights[around[j]] / pivot;
    for (let k = j + 1; exact && k < around.length; k++)
      graph.join(around[j], around[k], share * weights[around[k]]);
    if (exact) continue;
    const rest = pivot - totals[j + 1];
    const drawn = stepAt(totals, j + 1, totals[j + 1] + random.uniform() * rest);
    graph.join(around[j], around[drawn], share * rest);
  }
  return pivot;
}

/** The step of the running totals, from `low` on, in which a point falls. */
function stepAt(totals: readonly number[], low: number, point: number): number {
  for (let high = totals.length - 2; low < high;) {
    const middle = (low + high) >>> 1;
    if (totals[middle + 1] > point) high = middle;
    else low = middle + 1;
  }
  return low;
}
