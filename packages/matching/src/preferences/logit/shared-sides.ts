import type { PlacePairs } from "./list-products";

/** Finds the pairs of a list whose options share just one of two codes, without trying every pair. */
export class SharedSides implements PlacePairs {
  higher = new Int32Array(0);
  lower = new Int32Array(0);
  weight = new Float64Array(0);
  count = 0;
  /** For each code, the last place that had it, and for each place the one before with its code; −1 for none. */
  private readonly last: Int32Array;
  private readonly previous: Int32Array;

  /** Each option's two codes, which are below the number of options. */
  constructor(
    private readonly one: Int32Array,
    private readonly other: Int32Array,
  ) {
    this.last = new Int32Array(one.length).fill(-1);
    this.previous = new Int32Array(one.length);
  }

  /** Replaces the pairs by those of this list. */
  of(list: Int32Array): this {
    this.count = 0;
    this.addSharing(list, this.one, this.other);
    this.addSharing(list, this.other, this.one);
    return this;
  }

  private addSharing(list: Int32Array, shared: Int32Array, different: Int32Array): void {
    const { last, previous } = this;
    for (let u = 0; u < list.length; u++) {
      if (this.count + u > this.higher.length) this.grow(2 * (this.count + u));
      const { higher, lower } = this;
      const own = different[list[u]];
      let { count } = this;
      previous[u] = last[shared[list[u]]];
      last[shared[list[u]]] = u;
      for (let t = previous[u]; t >= 0; t = previous[t]) {
        if (different[list[t]] === own) continue;
        higher[count] = t;
        lower[count++] = u;
      }
      this.count = count;
    }
    for (let u = 0; u < list.length; u++) last[shared[list[u]]] = -1;
  }

  private grow(length: number): void {
    const { higher, lower } = this;
    this.higher = new Int32Array(length);
    this.lower = new Int32Array(length);
    this.weight = new Float64Array(length);
    this.higher.set(higher);
    this.lower.set(lower);
  }
}
