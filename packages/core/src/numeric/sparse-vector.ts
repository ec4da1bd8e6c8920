/** A vector that knows which of its entries are in use, so that clearing and reading it are quick. */
export class SparseVector {
  readonly values: Float64Array;
  /** The positions in use are the first `count` of these. All other values are 0. */
  readonly used: Int32Array;
  count = 0;
  private readonly isUsed: Uint8Array;

  constructor(size: number) {
    this.values = new Float64Array(size);
    this.used = new Int32Array(size);
    this.isUsed = new Uint8Array(size);
  }

  add(at: number, value: number): void {
    if (this.isUsed[at] === 0) {
      this.isUsed[at] = 1;
      this.used[this.count++] = at;
    }
    this.values[at] += value;
  }

  clear(): void {
    for (let k = 0; k < this.count; k++) {
      this.values[this.used[k]] = 0;
      this.isUsed[this.used[k]] = 0;
    }
    this.count = 0;
  }
}
