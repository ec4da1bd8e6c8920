import { dotAt } from "@adm/core/numeric";
import { type Block, type Features, FeatureSum } from "../design/features";
import type { HalfMatrix } from "./half-matrix";

/** Pairs of places on a list, the higher first, each with a weight. */
export interface PlacePairs {
  readonly higher: Int32Array;
  readonly lower: Int32Array;
  readonly weight: Float64Array;
  readonly count: number;
}

/**
 * Subtracts `Σ Aₜᵤ (zₜzᵤ′ + zᵤzₜ′)` over the places t < u of a list. For a feature x that has a block of
 * its own, one pass gives `y = (A + A′)x`, and x's row of the matrix is then `Σ yₜzₜ`.
 */
export class ListProducts {
  /** The blocks of one feature, and those of several. */
  private readonly plain: readonly Block[];
  private readonly coded: readonly Block[];
  /** The plain features of the list, one after another. */
  private x = new Float64Array(0);
  private readonly y: Float64Array;
  private readonly laterSum: FeatureSum;

  constructor(
    { blocks, featureCount }: Features,
    longestList: number,
    private readonly matrix: HalfMatrix,
  ) {
    this.plain = blocks.filter(({ width }) => width === 1);
    this.coded = blocks.filter(({ width }) => width > 1);
    this.y = new Float64Array(longestList);
    this.laterSum = new FeatureSum(featureCount);
  }

  /** Where `Aₜᵤ` is `left[j] × right[k]`, for the options j at t and k at u. */
  subtractOrdered(list: Int32Array, left: Float64Array, right: Float64Array): void {
    const { plain, coded, y, laterSum, matrix } = this;
    const { length } = list;
    for (let p = 0; p < plain.length; p++) {
      const x = this.gather(p, list);
      const from = p * length;
      for (let t = length - 1, later = 0; t >= 0; t--) {
        y[t] = -left[list[t]] * later;
        later += right[list[t]] * x[from + t];
      }
      for (let t = 0, earlier = 0; t < length; t++) {
        y[t] -= right[list[t]] * earlier;
        earlier += left[list[t]] * x[from + t];
      }
      this.addRow(p, list);
    }
    laterSum.clear();
    for (let t = length - 1; t >= 0 && coded.length > 0; t--) {
      matrix.addOptionProduct(coded, list[t], laterSum, -left[list[t]]);
      laterSum.addOption(coded, list[t], right[list[t]]);
    }
  }

  /** Where `A` is 0 but for these pairs. */
  subtractPairs(list: Int32Array, pairs: PlacePairs): void {
    const { plain, coded, y } = this;
    const { higher, lower, weight, count } = pairs;
    for (let p = 0; p < plain.length; p++) {
      const x = this.gather(p, list);
      const from = p * list.length;
      y.fill(0, 0, list.length);
      for (let i = 0; i < count; i++) {
        y[higher[i]] -= weight[i] * x[from + lower[i]];
        y[lower[i]] -= weight[i] * x[from + higher[i]];
      }
      this.addRow(p, list);
    }
    for (const a of coded) for (const b of coded) this.subtractCoded(a, b, list, pairs);
  }

  private subtractCoded(a: Block, b: Block, list: Int32Array, pairs: PlacePairs): void {
    const { higher, lower, weight, count } = pairs;
    const [rows, columns] = [a.codes as Int32Array, b.codes as Int32Array];
    for (let i = 0; i < count; i++) {
      const j = list[higher[i]];
      const k = list[lower[i]];
      if (rows[j] < 0 || columns[k] < 0) continue;
      const product = weight[i] * a.values[j] * b.values[k];
      this.matrix.addCell(a.offset + rows[j], b.offset + columns[k], -product);
    }
  }

  /** Copies plain feature `p` of the list into `x`, after those before it. */
  private gather(p: number, list: Int32Array): Float64Array {
    const { length } = list;
    if (this.x.length < this.plain.length * length)
      this.x = new Float64Array(2 * this.plain.length * length);
    const { x } = this;
    const { codes, values } = this.plain[p];
    for (let t = 0; t < length; t++)
      x[p * length + t] = codes && codes[list[t]] < 0 ? 0 : values[list[t]];
    return x;
  }

  /** Adds the products of `y` with the plain features up to `p`, and with the coded ones. */
  private addRow(p: number, list: Int32Array): void {
    const { plain, coded, x, y, matrix } = this;
    const { length } = list;
    const row = plain[p].offset;
    for (let q = 0; q <= p; q++)
      matrix.addCell(row, plain[q].offset, dotAt(y, 0, x, q * length, length) / (q === p ? 2 : 1));
    for (const block of coded) matrix.addCrossed(row, undefined, block, list, y, length);
  }
}
