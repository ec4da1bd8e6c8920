import { SparseVector } from "@adm/core/numeric";
import type { Block, Features } from "../design/features";
import type { HalfMatrix } from "./half-matrix";

/** These sums cancel others in the matrix. Over many more menus, their rounding could pass for a term's variation. */
const MOST_MENUS = 1024;

/**
 * Adds `Σ w zz′` over the options of one menu after another. Most features are the same on every menu,
 * so their weights are summed by option, and multiplied out once.
 */
export class OptionSquares {
  /** The diagonal of the sum, against which a feature's variation is judged. */
  readonly diagonal: Float64Array;
  private readonly fixed: readonly Block[];
  private readonly moving: readonly Block[];
  private readonly totals: SparseVector;
  private menus = 0;
  /** For a moving block of one feature: each option's weights times its values, summed. */
  private readonly carried = new Map<Block, Float64Array>();
  /** The options that have a feature of one block, and their weight times its value. */
  private readonly active: Int32Array;
  private readonly weighted: Float64Array;

  constructor(
    { blocks, featureCount, optionCount }: Features,
    private readonly matrix: HalfMatrix,
  ) {
    this.diagonal = new Float64Array(featureCount);
    this.fixed = blocks.filter(({ moves }) => !moves);
    this.moving = blocks.filter(({ moves }) => moves);
    this.totals = new SparseVector(optionCount);
    for (const block of this.moving)
      if (block.width === 1) this.carried.set(block, new Float64Array(optionCount));
    this.active = new Int32Array(optionCount);
    this.weighted = new Float64Array(optionCount);
  }

  /** Adds a menu whose features are loaded. */
  add(menu: Int32Array, weights: Float64Array): void {
    const { totals, moving, active, weighted } = this;
    for (let k = 0; k < menu.length; k++) totals.add(menu[k], weights[menu[k]]);
    for (const [b, block] of moving.entries()) {
      const count = this.addOwn(block, menu, weights);
      const carried = this.carried.get(block);
      this.cross(block, moving.slice(0, b), count);
      if (carried) for (let k = 0; k < count; k++) carried[active[k]] += weighted[k];
      else this.cross(block, this.fixed, count);
    }
    if (++this.menus === MOST_MENUS) this.settle();
  }

  /** Completes the sum of the menus so far. */
  settle(): void {
    const { totals, fixed, weighted, matrix } = this;
    const options = totals.used.subarray(0, totals.count);
    for (const [b, block] of fixed.entries())
      this.cross(block, fixed.slice(0, b), this.addOwn(block, options, totals.values));
    for (const [{ offset }, carried] of this.carried) {
      for (let k = 0; k < options.length; k++) {
        weighted[k] = carried[options[k]];
        carried[options[k]] = 0;
      }
      for (const block of fixed)
        matrix.addCrossed(offset, undefined, block, options, weighted, options.length);
    }
    totals.clear();
    this.menus = 0;
  }

  /** Adds a block's own squares, and lists and counts the options that have one. */
  private addOwn(
    { offset, codes, values }: Block,
    options: Int32Array,
    weights: Float64Array,
  ): number {
    const { active, weighted, diagonal, matrix } = this;
    let count = 0;
    let total = 0;
    for (let k = 0; k < options.length; k++) {
      const j = options[k];
      const product = weights[j] * values[j];
      if (product === 0 || (codes && codes[j] < 0)) continue;
      active[count] = j;
      weighted[count++] = product;
      if (!codes) total += product * values[j];
      else {
        diagonal[offset + codes[j]] += product * values[j];
        matrix.addCell(offset + codes[j], offset + codes[j], (product * values[j]) / 2);
      }
    }
    diagonal[offset] += total;
    matrix.addCell(offset, offset, total / 2);
    return count;
  }

  private cross({ offset, codes }: Block, others: readonly Block[], count: number): void {
    for (const other of others)
      this.matrix.addCrossed(offset, codes, other, this.active, this.weighted, count);
  }
}
