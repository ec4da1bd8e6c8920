import { crossProduct } from "@adm/core/numeric";
import type { Block, FeatureSum } from "../design/features";

/** How many dense vectors are squared together. */
const BATCH = 256;
/** With fewer features than this, a batch saves nothing. */
const FEWEST_BATCHED = 24;

/** A symmetric matrix kept as `M`, where it equals `M + M′`, so that a product is added only once. */
export class HalfMatrix {
  private readonly cells: Float64Array;
  /** Vectors whose squares are still to be added, as a column for each feature. Their scales share a sign. */
  private batch: Float64Array[] = [];
  private batched = 0;
  private sign = 1;

  constructor(readonly size: number) {
    this.cells = new Float64Array(size * size);
  }

  /** `M`, for the caller to read and then empty. */
  settled(): Float64Array {
    const { cells, batched, sign } = this;
    if (batched === 0) return cells;
    const squares = crossProduct(this.batch.map((column) => column.subarray(0, batched)));
    for (let at = 0; at < cells.length; at++) cells[at] += (sign * squares[at]) / 2;
    this.batched = 0;
    return cells;
  }

  /** Adds `scale × (ab′ + ba′)`, where `a` has the one entry `row`. */
  private addRow(
    row: number,
    { values, used, count }: FeatureSum,
    scale: number,
    length = count,
  ): void {
    const { cells } = this;
    const base = row * this.size;
    for (let k = 0; k < length; k++) cells[base + used[k]] += scale * values[used[k]];
  }

  /** Adds `scale × (ab′ + ba′)`. */
  addProduct(a: FeatureSum, b: FeatureSum, scale: number): void {
    for (let k = 0; k < a.count; k++) this.addRow(a.used[k], b, scale * a.values[a.used[k]]);
  }

  /** Adds `scale × (zb′ + bz′)` for the features `z` of one option. */
  addOptionProduct(blocks: readonly Block[], option: number, b: FeatureSum, scale: number): void {
    for (let at = 0; at < blocks.length; at++) {
      const { offset, codes, values } = blocks[at];
      const code = codes ? codes[option] : 0;
      if (code >= 0 && values[option] !== 0) this.addRow(offset + code, b, scale * values[option]);
    }
  }

  /** Adds `scale × aa′`. */
  addSquare(a: FeatureSum, scale: number): void {
    if (2 * a.count > this.size && this.size >= FEWEST_BATCHED) return this.enqueue(a, scale);
    for (let k = 0; k < a.count; k++) {
      const at = a.used[k];
      this.addRow(at, a, scale * a.values[at], k);
      this.cells[at * this.size + at] += (scale * a.values[at] * a.values[at]) / 2;
    }
  }

  private enqueue({ values }: FeatureSum, scale: number): void {
    if (scale === 0) return;
    if (this.batch.length === 0) this.batch = Array.from(values, () => new Float64Array(BATCH));
    if (this.batched === BATCH || Math.sign(scale) !== this.sign) this.settled();
    const { batch } = this;
    const [root, at] = [Math.sqrt(Math.abs(scale)), this.batched++];
    this.sign = Math.sign(scale);
    for (let f = 0; f < batch.length; f++) batch[f][at] = root * values[f];
  }

  /**
   * Adds `Σₖ weights[k] × (ab′ + ba′)` for the first `count` of these options. `a` has the one entry `row`,
   * which moves on by the option's code in `rows`, and `b` is the option's part of `block`.
   */
  addCrossed(
    row: number,
    rows: Int32Array | undefined,
    { offset, codes, values }: Block,
    options: Int32Array,
    weights: Float64Array,
    count: number,
  ): void {
    const { cells, size } = this;
    const corner = row * size + offset;
    if (!rows && !codes) {
      let total = 0;
      for (let k = 0; k < count; k++) total += weights[k] * values[options[k]];
      cells[corner] += total;
      return;
    }
    for (let k = 0; k < count; k++) {
      const j = options[k];
      const column = codes ? codes[j] : 0;
      if (column >= 0)
        cells[corner + (rows ? rows[j] * size : 0) + column] += weights[k] * values[j];
    }
  }

  /** Adds `value × (ab′ + ba′)`, where `a` has the one entry `row` and `b` the one entry `column`. */
  addCell(row: number, column: number, value: number): void {
    this.cells[row * this.size + column] += value;
  }
}
