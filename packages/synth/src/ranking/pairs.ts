// One person's comparisons. Each listed item should beat the items left off the list, which a few
// draws stand for: the loss is Σ c × log(1 + Z / exp(u)), where u is a listed item's utility, c its
// confidence by rank, and Z the estimated sum of exp(u) over the unlisted. With one draw this is the
// pairwise loss of Rendle and others, "BPR: Bayesian Personalized Ranking from Implicit Feedback".
import type { Random } from "@adm/core";
import { runningTotals } from "@adm/core/numeric";
import type { Lists } from "../lists/lists";

const FEWEST_DRAWS = 16;
const MOST_TRIES = 20;
/** With no more items than this, all the unlisted are compared. */
const FEW_ITEMS = 40;

/** The items of one person's step, the listed first, and the slope of the fit in each one's utility. */
export class Comparisons {
  readonly items: Int32Array;
  readonly slopes: Float64Array;
  count = 0;
  /** About how sharply the fit bends in the person's vector. */
  curvature = 0;
  private listed = 0;
  private readonly offsets: Float64Array;
  private readonly logChances: Float64Array;
  /** Items in proportion to their chance of being drawn. */
  private readonly deck: Int32Array;
  private readonly listedBy: Int32Array;

  constructor(
    private readonly lists: Lists,
    listings: Float64Array,
    private readonly confidence: Float64Array,
    private readonly random: Random,
    private readonly mayList?: (person: number, item: number) => boolean,
  ) {
    const room = Math.max(2 * confidence.length + FEWEST_DRAWS, FEW_ITEMS);
    this.items = new Int32Array(room);
    [this.slopes, this.offsets] = [new Float64Array(room), new Float64Array(room)];
    const roots = listings.map((count) => (count + 1) ** 0.75);
    const total = runningTotals(roots)[roots.length - 1];
    const cards = roots.map((root) => Math.ceil((16 * roots.length * root) / total));
    this.deck = Int32Array.from(
      Array.from(cards).flatMap((count, item) => new Array<number>(count).fill(item)),
    );
    this.logChances = cards.map((count) => Math.log(count / this.deck.length));
    this.listedBy = new Int32Array(listings.length).fill(-1);
  }

  /** Gathers person `i`'s listed items and draws unlisted ones. False if there is nothing to compare. */
  gather(i: number): boolean {
    const { items, offsets, listedBy, deck } = this;
    const { start, program } = this.lists;
    let count = 0;
    for (let at = start[i]; at < start[i + 1]; at++) {
      items[count++] = program[at];
      listedBy[program[at]] = i;
    }
    this.listed = count;
    const all = listedBy.length <= FEW_ITEMS;
    const wanted = all ? listedBy.length : Math.max(FEWEST_DRAWS, count);
    let draws = 0;
    // Items that the person could not list are drawn again, within reason.
    for (let fair = 0; fair < wanted && draws < (all ? wanted : MOST_TRIES * wanted); draws++) {
      // Dropping the sign bit leaves a whole number from 0 up.
      const item = all ? draws : deck[(this.random.bits() >>> 1) % deck.length];
      if (this.mayList && !this.mayList(i, item)) continue;
      fair++;
      if (listedBy[item] !== i) items[count++] = item;
    }
    const logDraws = Math.log(draws);
    for (let c = this.listed; c < count; c++)
      offsets[c] = all ? 0 : -logDraws - this.logChances[items[c]];
    this.count = count;
    return this.listed > 0 && count > this.listed;
  }

  /** Sets the slopes for a person's vector, and writes the gradient in that vector to `gradient`. */
  weigh(
    person: Float64Array,
    vectors: Float64Array,
    biases: Float64Array,
    gradient: Float64Array,
  ): void {
    const { items, slopes, listed, count, confidence } = this;
    const size = person.length;
    let top = -Infinity;
    for (let c = 0; c < count; c++) {
      let utility = biases[items[c]] + (c < listed ? 0 : this.offsets[c]);
      for (let f = 0, at = items[c] * size; f < size; f++) utility += person[f] * vectors[at + f];
      slopes[c] = utility;
      if (c >= listed && utility > top) top = utility;
    }
    let unlisted = 0;
    for (let c = listed; c < count; c++) {
      slopes[c] = Math.exp(slopes[c] - top);
      unlisted += slopes[c];
    }
    let pull = 0;
    // A listed item has the slope c × Z / (Z + exp(u)); the unlisted share minus the sum of those.
    for (let c = 0; c < listed; c++) {
      slopes[c] = (confidence[c] * unlisted) / (unlisted + Math.exp(slopes[c] - top));
      pull += slopes[c];
    }
    for (let c = listed; c < count; c++) slopes[c] *= -pull / unlisted;
    let spread = 0;
    for (let f = 0; f < size; f++) {
      let slope = 0;
      let squares = 0;
      for (let c = 0; c < count; c++) {
        const value = vectors[items[c] * size + f];
        slope += slopes[c] * value;
        squares += Math.abs(slopes[c]) * value * value;
      }
      gradient[f] = slope;
      spread += squares;
    }
    this.curvature = spread / (2 * Math.sqrt(size));
  }
}
