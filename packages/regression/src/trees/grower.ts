import type { Column, Random } from "@adm/core";
import { sortedOrder } from "@adm/core/numeric";
import {
  type Criterion,
  Gini,
  type LeafLimits,
  type Sample,
  type Split,
  SquaredError,
} from "./criteria";
import { placeLevels } from "./level-order";
import type { Tree } from "./tree";

/** When a tree stops growing. Sizes are sums of row weights. */
export interface TreeLimits extends LeafLimits {
  /** A node of this size or less is not split. */
  readonly minNodeSize: number;
  readonly maxDepth: number;
  /** The share of the root's impurity that a split must remove. */
  readonly minGain: number;
  /** How many inputs, drawn afresh at each node, may split it. */
  readonly inputsPerSplit: number;
  /** Rounds thresholds and leaves to single precision wherever that changes no split, so that they save in half the space. */
  readonly compact?: boolean;
}

/** An input as the search sees it: each row's rank among the distinct values, 0 for missing. */
interface Ranked {
  readonly ranks: Int32Array;
  readonly bound: number;
  /** The value of each rank, for numbers. */
  readonly values?: Float64Array;
  /** Each row's code plus 1, for factors, whose ranks change from tree to tree. */
  readonly slots?: Int32Array;
}

function rankInput(column: Column): Ranked {
  if (column.kind === "text") {
    const slots = column.codes.map((code) => code + 1);
    const bound = column.labels.length + 1;
    return { ranks: new Int32Array(slots.length), bound, values: undefined, slots };
  }
  const cells = new Float64Array(column.values);
  const ranks = new Int32Array(cells.length);
  const values = new Float64Array(cells.length + 1).fill(NaN);
  let rank = 0;
  for (const row of sortedOrder(cells)) {
    if (cells[row] !== values[rank]) values[++rank] = cells[row];
    ranks[row] = rank;
  }
  return { ranks, bound: rank + 1, values, slots: undefined };
}

/** Halfway between the two values that a split parts. */
function thresholdOf({ values }: Ranked, { below, above }: Split, compact = false): number {
  if (!values) return (below + above) / 2;
  if (below === 0) return -Infinity;
  const middle = values[below] / 2 + values[above] / 2;
  const short = Math.fround(middle);
  if (compact && short >= values[below] && short < values[above]) return short;
  return middle < values[above] ? middle : values[below];
}

/**
 * Grows trees on one set of rows by exact search (Breiman, Friedman, Olshen and Stone,
 * "Classification and Regression Trees"). It ranks the inputs once and reuses its working arrays.
 */
export class TreeGrower {
  private readonly inputs: Ranked[];
  private readonly outcome: Float64Array;
  private readonly center: number;
  private readonly classes: number;
  private readonly sample: Sample;
  private readonly criterion: Criterion;
  private readonly candidates: Int32Array;
  private readonly best: Split = { score: -0.5, below: 0, above: 0 };
  private readonly nodes: { input: Int32Array; next: Int32Array; value: Float64Array };

  constructor(
    inputs: readonly Column[],
    outcome: Column,
    private readonly limits: TreeLimits,
  ) {
    this.inputs = inputs.map(rankInput);
    const cells = new Float64Array(outcome.kind === "text" ? outcome.codes : outcome.values);
    const n = cells.length;
    this.classes = outcome.kind === "text" ? outcome.labels.length : 0;
    this.center = this.classes > 0 ? 0 : (cells.find(Number.isFinite) ?? 0);
    this.outcome = cells.map((cell) => cell - this.center);
    this.sample = {
      rows: new Int32Array(n),
      weight: new Float64Array(n),
      outcome: new Float64Array(n),
    };
    const mostRanks = this.inputs.reduce((most, input) => Math.max(most, input.bound), 1);
    this.criterion =
      this.classes > 0
        ? new Gini(this.sample, mostRanks, limits, this.classes)
        : new SquaredError(this.sample, mostRanks, limits);
    this.candidates = new Int32Array(inputs.length);
    this.nodes = {
      input: new Int32Array(2 * n),
      next: new Int32Array(2 * n),
      value: new Float64Array(2 * n),
    };
  }

  /** A tree on the rows of positive weight, of which there must be at least one. */
  grow(weights: Float64Array, random: Random): Tree {
    const size = this.loadSample(weights);
    const places = this.inputs.map((input) => this.orderLevels(input, size, random));
    for (let j = 0; j < this.candidates.length; j++) this.candidates[j] = j;
    const leafCount = this.growNodes(size, random);
    const { input, next, value } = this.nodes;
    const count = 2 * leafCount - 1;
    return {
      input: input.slice(0, count),
      next: next.slice(0, count),
      value: value.slice(0, count),
      places,
      leafCount,
    };
  }

  private loadSample(weights: Float64Array): number {
    const { rows, weight, outcome } = this.sample;
    let size = 0;
    for (let row = 0; row < weights.length; row++) {
      rows[size] = row;
      weight[size] = weights[row];
      outcome[size] = this.outcome[row];
      size += +(weights[row] > 0);
    }
    return size;
  }

  private orderLevels({ slots, ranks, bound }: Ranked, size: number, random: Random): Int32Array {
    if (!slots) return new Int32Array(0);
    const places = placeLevels(slots, bound, this.sample, size, this.classes, random);
    for (let row = 0; row < slots.length; row++) ranks[row] = places[slots[row]];
    return places;
  }

  /** Fills in the nodes, depth first, and returns the number of leaves. */
  private growNodes(size: number, random: Random): number {
    const { criterion, limits, best } = this;
    const { input, next, value } = this.nodes;
    criterion.open(0, size);
    const leastGain = limits.minGain > 0 ? limits.minGain * criterion.impurity : -Infinity;
    const spread = Math.sqrt(criterion.impurity / criterion.weight);
    const negligible = limits.compact ? 1e-5 * spread : 0;
    const waiting = [0, 0, size, 0];
    let nodeCount = 1;
    let leafCount = 0;
    while (waiting.length > 0) {
      const depth = waiting.pop() as number;
      const to = waiting.pop() as number;
      const from = waiting.pop() as number;
      const node = waiting.pop() as number;
      criterion.open(from, to);
      const splittable =
        criterion.weight > limits.minNodeSize &&
        criterion.weight >= 2 * limits.minLeafSize &&
        to - from >= 2 * limits.minLeafRows &&
        criterion.impurity > 0 &&
        depth < limits.maxDepth;
      best.score = Math.max(-1, criterion.score + leastGain);
      const chosen = splittable ? this.search(random) : -1;
      input[node] = chosen;
      if (chosen < 0) {
        next[node] = leafCount++;
        const exact = criterion.prediction + this.center;
        const isClose = node > 0 && Math.abs(Math.fround(exact) - exact) < negligible;
        value[node] = isClose ? Math.fround(exact) : exact;
        continue;
      }
      const middle = this.partition(from, to, this.inputs[chosen].ranks, best.below);
      next[node] = nodeCount;
      value[node] = thresholdOf(this.inputs[chosen], best, limits.compact);
      waiting.push(nodeCount + 1, middle, to, depth + 1, nodeCount, from, middle, depth + 1);
      nodeCount += 2;
    }
    return leafCount;
  }

  /** The input with the best split of the open node, or −1 if none has one. */
  private search(random: Random): number {
    const { candidates } = this;
    const tries = Math.min(this.limits.inputsPerSplit, candidates.length);
    let chosen = -1;
    for (let k = 0; k < tries; k++) {
      // A partial shuffle; dropping the sign bit makes the random bits a positive number.
      const pick =
        tries < candidates.length ? k + ((random.bits() >>> 1) % (candidates.length - k)) : k;
      const j = candidates[pick];
      candidates[pick] = candidates[k];
      candidates[k] = j;
      if (this.criterion.improve(this.best, this.inputs[j].ranks, this.inputs[j].bound)) chosen = j;
    }
    return chosen;
  }

  /** Moves the rows that go left to the front, with no branch to mispredict, and returns their end. */
  private partition(from: number, to: number, ranks: Int32Array, below: number): number {
    const { rows, weight, outcome } = this.sample;
    let middle = from;
    for (let i = from; i < to; i++) {
      const row = rows[i];
      const rowWeight = weight[i];
      const rowOutcome = outcome[i];
      rows[i] = rows[middle];
      weight[i] = weight[middle];
      outcome[i] = outcome[middle];
      rows[middle] = row;
      weight[middle] = rowWeight;
      outcome[middle] = rowOutcome;
      // The sign bit of the difference is 1 just where the rank is at most `below`.
      middle += (ranks[row] - below - 1) >>> 31;
    }
    return middle;
  }
}
