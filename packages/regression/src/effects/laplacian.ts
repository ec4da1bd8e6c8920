import { createRandom } from "@adm/core";
import { argsort } from "@adm/core/numeric";
import type { Links } from "./links";

/** A node with at most this many neighbors is eliminated exactly. */
const EXACT_DEGREE = 12;

/** A weighted graph in which each edge is listed under the end that is eliminated first. */
class Graph {
  private readonly head: Int32Array;
  private readonly next: number[] = [];
  private readonly ends: number[] = [];
  private readonly weights: number[] = [];
  private free = -1;

  constructor(private readonly turn: Int32Array) {
    this.head = new Int32Array(turn.length).fill(-1);
  }

  join(a: number, b: number, weight: number): void {
    const owner = this.turn[a] < this.turn[b] ? a : b;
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
  private readonly order: Int32Array;
  private readonly pivots: Float64Array;
  private readonly start: Int32Array;
  private readonly neighbors: number[] = [];
  private readonly shares: number[] = [];

  /** The nodes are the first effect's levels, and then the second's. */
  constructor(links: Links, weights: Float64Array, secondCount: number) {
    const firstCount = links.start.length - 1;
    const size = firstCount + secondCount;
    const random = createRandom(0, "elimination");
    const degrees = new Float64Array(size).map(() => random.uniform());
    for (let a = 0; a < firstCount; a++) degrees[a] += links.start[a + 1] - links.start[a];
    for (let at = 0; at < links.count; at++) degrees[firstCount + links.target[at]]++;
    this.order = argsort(degrees);
    const turn = new Int32Array(size);
    this.order.forEach((node, at) => (turn[node] = at));
    const graph = new Graph(turn);
    for (let a = 0; a < firstCount; a++)
      for (let at = links.start[a]; at < links.start[a + 1]; at++)
        graph.join(a, firstCount + links.target[at], weights[at]);

    this.pivots = new Float64Array(size);
    this.start = new Int32Array(size + 1);
    const merged = new Float64Array(size);
    const lightestFirst = (a: number, b: number): number => merged[a] - merged[b];
    for (let at = 0; at < size; at++) {
      const around = graph.remove(this.order[at], merged);
      if (around.length > EXACT_DEGREE) around.sort(lightestFirst);
      const totals = new Float64Array(around.length + 1);
      for (let j = 0; j < around.length; j++) totals[j + 1] = totals[j] + merged[around[j]];
      const pivot = (this.pivots[at] = totals[around.length]);
      for (let j = 0; j < around.length; j++) {
        const share = merged[around[j]] / pivot;
        this.neighbors.push(around[j]);
        this.shares.push(share);
        if (around.length <= EXACT_DEGREE) {
          for (let k = j + 1; k < around.length; k++)
            graph.join(around[j], around[k], share * merged[around[k]]);
        } else if (j + 1 < around.length) {
          const rest = pivot - totals[j + 1];
          const drawn = stepAt(totals, j + 1, totals[j + 1] + random.uniform() * rest);
          graph.join(around[j], around[drawn], share * rest);
        }
        merged[around[j]] = 0;
      }
      this.start[at + 1] = this.neighbors.length;
    }
  }

  /** Solves in place. The last node of each connected set is held at 0. */
  solve(x: Float64Array): void {
    const { order, pivots, start, neighbors, shares } = this;
    for (let at = 0; at < order.length; at++) {
      const value = x[order[at]];
      for (let k = start[at]; k < start[at + 1]; k++) x[neighbors[k]] += shares[k] * value;
    }
    for (let at = order.length - 1; at >= 0; at--) {
      let value = pivots[at] > 0 ? x[order[at]] / pivots[at] : 0;
      for (let k = start[at]; k < start[at + 1]; k++) value += shares[k] * x[neighbors[k]];
      x[order[at]] = value;
    }
  }
}

/** The step of the running totals, from `low` on, in which a point falls. */
function stepAt(totals: Float64Array, low: number, point: number): number {
  for (let high = totals.length - 2; low < high;) {
    const middle = (low + high) >>> 1;
    if (totals[middle + 1] > point) high = middle;
    else low = middle + 1;
  }
  return low;
}
