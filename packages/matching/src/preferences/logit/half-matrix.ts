import type { Block, FeatureSum } from "../design/features";

/** A symmetric matrix kept as `M`, where it equals `M + M′`, so that a product is added only once. */
export class HalfMatrix {
  readonly cells: Float64Array;
  /** The options that have a feature of one block, and their weight times its value. */
  private readonly active: Int32Array;
  private readonly weighted: Float64Array;

  constructor(
    readonly size: number,
    options: number,
  ) {
    this.cells = new Float64Array(size * size);
    this.active = new Int32Array(options);
    this.weighted = new Float64Array(options);
  }

  /** Adds `scale × (ab′ + ba′)`, where `a` has the one entry `row`. */
  addRow(row: number, { values, used, count }: FeatureSum, scale: number, length = count): void {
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
    if (2 * a.count > this.size) return this.addDenseSquare(a.values, scale);
    for (let k = 0; k < a.count; k++) {
      const at = a.used[k];
      this.addRow(at, a, scale * a.values[at], k);
      this.cells[at * this.size + at] += (scale * a.values[at] * a.values[at]) / 2;
    }
  }

  private addDenseSquare(values: Float64Array, scale: number): void {
    const { cells, size } = this;
    for (let row = 0; row < size; row++) {
      const factor = scale * values[row];
      const base = row * size;
      if (factor === 0) continue;
      for (let k = 0; k < row; k++) cells[base + k] += factor * values[k];
      cells[base + row] += (factor * values[row]) / 2;
    }
  }

  /** Adds `Σ w zz′` over these options, and its diagonal to `squares` too. */
  addOptions(
    blocks: readonly Block[],
    options: Int32Array,
    weights: Float64Array,
    squares: Float64Array,
  ): void {
    const { cells, size, active, weighted } = this;
    for (let b = 0; b < blocks.length; b++) {
      const { offset, codes, values } = blocks[b];
      let count = 0;
      for (let k = 0; k < options.length; k++) {
        const j = options[k];
        const code = codes ? codes[j] : 0;
        const product = weights[j] * values[j];
        if (code < 0 || product === 0) continue;
        active[count] = j;
        weighted[count] = product;
        count++;
        squares[offset + code] += product * values[j];
        cells[(offset + code) * (size + 1)] += (product * values[j]) / 2;
      }
      for (let other = 0; other < b; other++)
        this.cross(blocks[b], blocks[other], active.subarray(0, count));
    }
  }

  private cross(a: Block, b: Block, options: Int32Array): void {
    const { cells, size, weighted } = this;
    const { codes, values } = b;
    const rows = a.codes;
    const corner = a.offset * size + b.offset;
    if (!rows && !codes) {
      let total = 0;
      for (let k = 0; k < options.length; k++) total += weighted[k] * values[options[k]];
      cells[corner] += total;
      return;
    }
    for (let k = 0; k < options.length; k++) {
      const j = options[k];
      const row = rows ? rows[j] : 0;
      const column = codes ? codes[j] : 0;
      if (column >= 0) cells[corner + row * size + column] += weighted[k] * values[j];
    }
  }
}
