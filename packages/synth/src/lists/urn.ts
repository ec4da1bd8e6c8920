import type { Random } from "@adm/core";

/**
 * Draws items without replacement in proportion to their weights, which is the Plackett-Luce model
 * of a ranked list. Filling costs one pass over the items; a draw then takes constant time.
 */
export class Urn {
  /** The weights, for the caller to write before `prepare`. */
  readonly weights: Float64Array;
  private readonly totals: Float64Array;
  /** For each of as many equal slices of the total as there are items, the first item in it. */
  private readonly guide: Int32Array;
  /** The number of the list that last took each item. */
  private readonly takenBy: Int32Array;
  private list = 0;

  constructor(items: number) {
    this.weights = new Float64Array(items);
    this.totals = new Float64Array(items);
    this.guide = new Int32Array(items);
    this.takenBy = new Int32Array(items);
  }

  /** Reads the weights, which must be positive. */
  prepare(): void {
    this.accumulate(-1);
  }

  /** Writes a list of distinct items into `out`, from position `from` up to `to`. */
  draw(random: Random, out: Int32Array, from: number, to: number): void {
    const { totals, guide, takenBy } = this;
    const last = totals.length - 1;
    const list = ++this.list;
    let misses = 0;
    let thinned = false;
    for (let at = from; at < to;) {
      // One random word, read as unsigned, gives a share between 0 and 1.
      const share = ((random.bits() >>> 0) + 0.5) / 4_294_967_296;
      const point = share * totals[last];
      let item = guide[Math.floor(share * totals.length)];
      while (item < last && totals[item] <= point) item++;
      if (takenBy[item] !== list) {
        takenBy[item] = list;
        out[at++] = item;
      } else if (++misses > 16 + Math.floor(last / 2)) {
        // Most of the weight is taken, so leaving it out is now cheaper than missing again.
        this.accumulate(list);
        thinned = true;
        misses = 0;
      }
    }
    if (thinned) this.prepare();
  }

  private accumulate(without: number): void {
    const { weights, totals, guide, takenBy } = this;
    const count = weights.length;
    let total = 0;
    for (let item = 0; item < count; item++) {
      if (takenBy[item] !== without) total += weights[item];
      totals[item] = total;
    }
    const step = total / count;
    for (let slice = 0, item = 0; slice < count; slice++) {
      while (item < count - 1 && totals[item] <= slice * step) item++;
      guide[slice] = item;
    }
  }
}
