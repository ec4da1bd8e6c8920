// Lists from a ranking machine. It learns which programs people list, so those are drawn from it first;
// a small logit of the order among the listed then sorts them.
import type { Random } from "@adm/core";
import { type Lists, sortByUtility } from "../lists/lists";
import { Urn } from "../lists/urn";
import type { Ranker } from "../ranking/train-ranker";
import { affinity, itemUtilities } from "../ranking/utilities";
import { leanOf, type Reach } from "./reach";

/** Each person's vector, as the part that features explain and their own part, and their strength. */
export interface Tastes {
  readonly explained: Float64Array;
  readonly own: Float64Array;
  readonly strength: Float64Array;
}

/** The weights that calibration sets. At 1, 0 and 0, lists follow the ranking machine alone. */
export interface Pulls {
  /** Of the taste that features explain. */
  explained: number;
  /** Of the person's strength times the program's standing. */
  strength: number;
  /** Of their own lean times the program's standing; −1 takes that lean out of their taste. */
  lean: number;
}

/** What decides which programs a person lists. */
export interface Listing {
  readonly ranker: Ranker;
  readonly reach: Reach;
  readonly pulls: Pulls;
}

/** The order among the listed: a bonus for each program, then the slopes of its bias, of both parts of taste and of reach. */
export type Order = Float64Array;
export const ORDER_SLOPES = 4;

/** Writes what the order's slopes multiply, for person `i` and program `j`, from `out[at]` on. */
export function orderTerms(
  { ranker: { factors, vectors, biases }, reach }: Listing,
  tastes: Tastes,
  i: number,
  j: number,
  out: Float64Array,
  at: number,
): void {
  out[at] = biases[j];
  out[at + 1] = affinity(tastes.explained, i * factors, vectors, j * factors, factors);
  out[at + 2] = affinity(tastes.own, i * factors, vectors, j * factors, factors);
  out[at + 3] = tastes.strength[i] * reach.standing[j];
}

/** The utility by which program `j` is ordered, given its terms from `terms[at]` on. */
export function orderUtility(order: Order, j: number, terms: Float64Array, at: number): number {
  return order[j] + affinity(order, order.length - ORDER_SLOPES, terms, at, ORDER_SLOPES);
}

/** Draws lists one person at a time, so that only one person's utilities are ever held. */
export class ListDrawer {
  private readonly urn: Urn;
  private readonly person: Float64Array;
  private readonly terms = new Float64Array(ORDER_SLOPES);
  private readonly utility: Float64Array;
  private who = 0;

  constructor(
    private readonly listing: Listing,
    private readonly order: Order,
    private readonly tastes: Tastes,
    private readonly random: Random,
  ) {
    const { ranker } = listing;
    this.urn = new Urn(ranker.biases.length);
    this.person = new Float64Array(ranker.factors);
    this.utility = new Float64Array(ranker.biases.length);
  }

  /** Weighs all programs for person `i`. */
  turnTo(i: number): void {
    const { person, tastes } = this;
    const { weights } = this.urn;
    const { ranker, reach, pulls } = this.listing;
    this.who = i;
    for (let f = 0, at = i * person.length; f < person.length; f++, at++)
      person[f] = pulls.explained * tastes.explained[at] + tastes.own[at];
    itemUtilities(ranker, person, 0, weights);
    const { standing } = reach;
    const pull = pulls.strength * tastes.strength[i] + pulls.lean * leanOf(reach, tastes.own, i);
    let top = -Infinity;
    for (let j = 0; j < weights.length; j++) {
      weights[j] += pull * standing[j];
      if (weights[j] > top) top = weights[j];
    }
    for (let j = 0; j < weights.length; j++)
      weights[j] = weights[j] > top - 14 ? Math.exp(weights[j] - top) : 1e-9;
    this.urn.prepare();
  }

  /** Writes a list of that person's into `out`, from position `from` up to `to`. */
  draw(out: Int32Array, from: number, to: number): void {
    const { utility, terms, random } = this;
    this.urn.draw(random, out, from, to);
    for (let at = from; at < to; at++) {
      orderTerms(this.listing, this.tastes, this.who, out[at], terms, 0);
      utility[at - from] = orderUtility(this.order, out[at], terms, 0) + random.gumbel();
    }
    sortByUtility(out, utility, from, to);
  }
}

/** Fills empty lists. */
export function drawLists(
  { start, program }: Lists,
  listing: Listing,
  order: Order,
  tastes: Tastes,
  random: Random,
): void {
  const drawer = new ListDrawer(listing, order, tastes, random);
  for (let i = 0; i + 1 < start.length; i++) {
    if (start[i] === start[i + 1]) continue;
    drawer.turnTo(i);
    drawer.draw(program, start[i], start[i + 1]);
  }
}
