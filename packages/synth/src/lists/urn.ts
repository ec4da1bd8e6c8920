import type { Random } from "@adm/core";
import { countBelow } from "@adm/core/numeric";

/** A search costs about as much as this many entries of the guide. */
const ITEMS_PER_SEARCH = 8;

/**
 * Draws items without replacement in proportion to their weights, which is the Plackett-Luce model
 * of a ranked list. Filling costs one pass over the items; a draw then takes a search, or after many draws constant time.
 */
export class Urn {
  /** The weights, for the caller to write before `prepare`. */
  readonly weights: Float64Array;
  private readonly totals: Float64Array;
  /** For each of as many equal slices of the total as there are items, the first item in it. */
  private readonly guide: Int32Array;
  /** The draws since the totals changed. The guide is made once it would have paid for itself. */
  private draws = 0;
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
    this.accumulate(this.weights);
  }

  /** Writes a list of distinct items into `out`, from position `from` up to `to`. */
  draw(random: Random, out: Int32Array, from: number, to: number): void {
    const { totals, takenBy } = this;
    const last = totals.length - 1;
    const list = ++this.list;
    let misses = 0;
    let thinned = false;
    for (let at = from; at < to;) {
      // One random word, read as unsigned, gives a share between 0 and 1.
      const share = ((random.bits() >>> 0) + 0.5) / 4_294_967_296;
      const item = this.itemAt(share);
      if (takenBy[item] !== list) {
        takenBy[item] = list;
        out[at++] = item;
      } else if (++misses > 16 + Math.floor(last / 2)) {
        // Most of the weight is taken, so leaving it out is now cheaper than missing again.
        this.accumulate(this.weights.map((weight, j) => (takenBy[j] === list ? 0 : weight)));
        thinned = true;
        misses = 0;
      }
    }
    if (thinned) this.prepare();
  }

  /** The first item whose running total is above this share of the whole, or else the last. */
  private itemAt(share: number): number {
    const { totals } = this;
    const last = totals.length - 1;
    const point = share * totals[last];
    const searches = Math.floor(totals.length / ITEMS_PER_SEARCH);
    if (this.draws === searches) this.makeGuide();
    if (this.draws++ < searches) return Math.min(countBelow(totals, point, true), last);
    let item = this.guide[Math.floor(share * totals.length)];
    while (item < last && totals[item] <= point) item++;
    return item;
  }

  private accumulate(weights: Float64Array): void {
    const { totals } = this;
    for (let item = 0, total = 0; item < weights.length; item++) {
      total += weights[item];
      totals[item] = total;
    }
    this.draws = 0;
  }

  private makeGuide(): void {
    const { totals, guide } = this;
    const count = totals.length;
    const step = totals[count - 1] / count;
    for (let slice = 0, item = 0; slice < count; slice++) {
      while (item < count - 1 && totals[item] <= slice * step) item++;
      guide[slice] = item;
    }
  }
}
