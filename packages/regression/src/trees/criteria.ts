// A criterion scores the splits of one node. With W a side's weight, and S its weighted sum of the
// outcome (or S_k its weight in class k), a split scores Σ S² / W over both sides. Raising that
// score is the same as lowering the squared error, or the Gini impurity.
import { RankSorter } from "./rank-sorter";

/** The rows in a tree's sample, which the grower reorders so that each node is one stretch. */
export interface Sample {
  readonly rows: Int32Array;
  readonly weight: Float64Array;
  /** The outcome less a typical value, or the class, which `| 0` turns into an index. */
  readonly outcome: Float64Array;
}

/** The best split found so far: ranks up to `below` go left, and `above` is the next that occurs. */
export interface Split {
  score: number;
  below: number;
  above: number;
}

/** The least that a leaf may hold. */
export interface LeafLimits {
  /** The sum of its rows' weights. */
  readonly minLeafSize: number;
  /** The number of different rows, however often each was drawn. Only regression trees heed it. */
  readonly minLeafRows: number;
}

/** Finds splits in the stretch of a sample that was last opened. */
export abstract class Criterion {
  /** The open node's weight. */
  weight = 0;
  /** Its score if it is not split. */
  score = 0;
  /** Its mean, or its commonest class. */
  prediction = 0;
  /** Its squared error, or its Gini impurity times its weight; exactly 0 if all outcomes are equal. */
  impurity = 0;
  protected from = 0;
  protected to = 0;
  protected readonly present: Int32Array;
  protected readonly sorter: RankSorter;

  constructor(
    protected readonly sample: Sample,
    mostRanks: number,
    protected readonly least: LeafLimits,
  ) {
    this.present = new Int32Array(mostRanks + 1);
    this.sorter = new RankSorter(mostRanks);
  }

  abstract open(from: number, to: number): void;

  /** Tries every split of an input, given as each row's rank below `bound`; true if one beat `best`. */
  abstract improve(best: Split, ranks: Int32Array, bound: number): boolean;
}

/**
 * Writes Σw, Σw·d and Σw·d² to `out`, where d is the outcome less `center`. They are stored within the loop,
 * since V8 compiles it during the first long call, and would throw that code away at any step after it.
 */
function sumMoments(
  { weight, outcome }: Sample,
  from: number,
  to: number,
  center: number,
  out: Float64Array,
): void {
  for (let i = from, total = 0, shifted = 0, squares = 0; i < to; i++) {
    const gap = outcome[i] - center;
    total += weight[i];
    shifted += weight[i] * gap;
    squares += weight[i] * gap * gap;
    out[0] = total;
    out[1] = shifted;
    out[2] = squares;
  }
}

export class SquaredError extends Criterion {
  private sum = 0;
  /** W, S and the number of rows of each rank in the open node, side by side in the order first met. */
  private readonly tally = new Float64Array(3 * this.present.length);
  /** Where each of those ranks is in the tally. */
  private readonly slots = new Int32Array(this.present.length);

  /** The rank at each place of the sample. */
  private readonly keys = new Int32Array(this.sample.rows.length);
  private readonly moments = new Float64Array(3);

  open(from: number, to: number): void {
    const { moments } = this;
    const first = this.sample.outcome[from];
    sumMoments(this.sample, from, to, first, moments);
    const total = moments[0];
    const shifted = moments[1];
    const squares = moments[2];
    this.from = from;
    this.to = to;
    this.weight = total;
    this.prediction = first + shifted / total;
    this.sum = this.prediction * total;
    this.score = this.sum * this.prediction;
    this.impurity = squares - (shifted * shifted) / total;
  }

  improve(best: Split, ranks: Int32Array, bound: number): boolean {
    this.tallyRanks(ranks);
    const found = this.scan(best, this.sorter.readInOrder(this.present, bound));
    return accept(best, best.score, this.present, found);
  }

  private tallyRanks(ranks: Int32Array): void {
    const { tally, slots, sorter, keys, from, to } = this;
    const { rows, weight, outcome } = this.sample;
    // On their own, these scattered reads overlap in time.
    for (let i = from; i < to; i++) keys[i] = ranks[rows[i]];
    for (let i = from, free = 0; i < to; i++) {
      const rank = keys[i];
      const rowWeight = weight[i];
      if (sorter.add(rank)) {
        slots[rank] = free;
        tally[free] = rowWeight;
        tally[free + 1] = rowWeight * outcome[i];
        tally[free + 2] = 1;
        free += 3;
      } else {
        const slot = slots[rank];
        tally[slot] += rowWeight;
        tally[slot + 1] += rowWeight * outcome[i];
        tally[slot + 2]++;
      }
    }
  }

  /** Tries the split after each of the `count` ranks in `present` but the last. It raises `best.score`, and gives that split's position or −1. */
  private scan(best: Split, count: number): number {
    const { tally, slots, present, sum, weight: total } = this;
    const { minLeafSize, minLeafRows } = this.least;
    const mostLeftRows = this.to - this.from - minLeafRows;
    let score = best.score;
    let found = -1;
    let leftWeight = 0;
    let leftSum = 0;
    let leftRows = 0;
    for (let k = 0; k < count - 1; k++) {
      const slot = slots[present[k]];
      leftWeight += tally[slot];
      leftSum += tally[slot + 1];
      leftRows += tally[slot + 2];
      if (leftRows < minLeafRows) continue;
      if (leftRows > mostLeftRows) break;
      const rightWeight = total - leftWeight;
      const rightSum = sum - leftSum;
      // The score times both weights, which spares a division for each candidate.
      const scaled = leftSum * leftSum * rightWeight + rightSum * rightSum * leftWeight;
      if (scaled <= score * leftWeight * rightWeight) continue;
      if (leftWeight < minLeafSize || rightWeight < minLeafSize) continue;
      score = scaled / (leftWeight * rightWeight);
      best.score = score;
      found = k;
    }
    return found;
  }
}

function accept(best: Split, score: number, present: Int32Array, found: number): boolean {
  if (found < 0) return false;
  best.score = score;
  best.below = present[found];
  best.above = present[found + 1];
  return true;
}

/** Σ S_k² is kept up to date row by row, so the time does not grow with the number of classes. */
export class Gini extends Criterion {
  private readonly totals: Float64Array;
  private readonly left: Float64Array;
  /** The rows of each rank as linked lists of sample positions plus 1; 0 ends a list. */
  private readonly head = new Int32Array(this.present.length);
  private readonly link = new Int32Array(this.sample.rows.length);

  constructor(sample: Sample, mostRanks: number, least: LeafLimits, classes: number) {
    super(sample, mostRanks, least);
    this.totals = new Float64Array(classes);
    this.left = new Float64Array(classes);
  }

  open(from: number, to: number): void {
    const { weight, outcome } = this.sample;
    const { totals } = this;
    let total = 0;
    let squares = 0;
    let commonest = outcome[from] | 0;
    for (let i = from; i < to; i++) totals[outcome[i] | 0] = 0;
    for (let i = from; i < to; i++) {
      const k = outcome[i] | 0;
      squares += weight[i] * (2 * totals[k] + weight[i]);
      total += weight[i];
      totals[k] += weight[i];
      if (totals[k] > totals[commonest]) commonest = k;
    }
    this.from = from;
    this.to = to;
    this.weight = total;
    this.prediction = commonest;
    this.score = squares / total;
    this.impurity = totals[commonest] === total ? 0 : total - this.score;
  }

  improve(best: Split, ranks: Int32Array, bound: number): boolean {
    const { head, link, left, totals, present, weight: total } = this;
    const { minLeafSize } = this.least;
    const { rows, weight, outcome } = this.sample;
    for (let i = this.from; i < this.to; i++) {
      const rank = ranks[rows[i]];
      this.sorter.add(rank);
      link[i] = head[rank];
      head[rank] = i + 1;
      left[outcome[i] | 0] = 0;
    }
    const count = this.sorter.readInOrder(present, bound);
    let score = best.score;
    let found = -1;
    let leftWeight = 0;
    let leftSquares = 0;
    let rightSquares = this.score * total;
    for (let position = 0; position < count; position++) {
      for (let i = head[present[position]] - 1; i >= 0; i = link[i] - 1) {
        const k = outcome[i] | 0;
        leftSquares += weight[i] * (2 * left[k] + weight[i]);
        rightSquares -= weight[i] * (2 * (totals[k] - left[k]) - weight[i]);
        left[k] += weight[i];
        leftWeight += weight[i];
      }
      head[present[position]] = 0;
      const rightWeight = total - leftWeight;
      if (position === count - 1 || leftWeight < minLeafSize || rightWeight < minLeafSize) continue;
      const candidate = leftSquares / leftWeight + rightSquares / rightWeight;
      if (candidate <= score) continue;
      score = candidate;
      found = position;
    }
    return accept(best, score, present, found);
  }
}
