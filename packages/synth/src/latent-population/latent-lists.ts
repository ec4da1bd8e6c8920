// Lists from a ranking machine. It learns which programs people list, so those are drawn from it first;

// a small logit of the order among the listed then sorts them.
import type { Random } from "@adm/core";
import { once } from "@adm/core/authoring";
import { dotAt } from "@adm/core/numeric";
import { type Lists, sortByUtility } from "../lists/lists";
import { Urn } from "../lists/urn";
import type { Ranker } from "../ranking/trainer";
import { itemUtilities } from "../ranking/utilities";
import type { Balance } from "./balance";
import { leanOf, type Reach } from "./reach";

/** A program this far below the best in utility is as good as never listed. */
const FAR = 14;
const STEPS = 128;

/** exp(−gap) in steps of 1 / STEPS, which is within 0.4% and several times as fast. */
const oddsTable = /* @__PURE__ */ once(() =>
  new Float64Array(FAR * STEPS).map((_, step) => Math.exp(-step / STEPS)),
);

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
  out[at + 1] = dotAt(tastes.explained, i * factors, vectors, j * factors, factors);
  out[at + 2] = dotAt(tastes.own, i * factors, vectors, j * factors, factors);
  out[at + 3] = tastes.strength[i] * reach.standing[j];
}

/** The utility by which program `j` is ordered, given its terms from `terms[at]` on. */
export function orderUtility(order: Order, j: number, terms: Float64Array, at: number): number {
  return order[j] + dotAt(order, order.length - ORDER_SLOPES, terms, at, ORDER_SLOPES);
}

/** What shapes lists beside tastes. */
export interface Limits {
  readonly mayList?: (person: number, program: number) => boolean;
  readonly balance?: Balance;
  /** Does without the table of odds, so that a population saved in format 1 gives the lists that it gave. */
  readonly exact?: boolean;
}

/** Draws lists one person at a time, so that only one person's utilities are ever held. */
export class ListDrawer {
  private readonly urn: Urn;
  private readonly person: Float64Array;
  private readonly terms = new Float64Array(ORDER_SLOPES);
  private readonly utility: Float64Array;
  private readonly candidate: Int32Array;
  private who = 0;

  constructor(
    private readonly listing: Listing,
    private readonly order: Order,
    private readonly tastes: Tastes,
    private readonly random: Random,
    private readonly limits: Limits,
  ) {
    const { ranker } = listing;
    this.urn = new Urn(ranker.biases.length);
    this.person = new Float64Array(ranker.factors);
    this.utility = new Float64Array(ranker.biases.length);
    this.candidate = new Int32Array(ranker.biases.length);
  }

  /** Weighs all programs for person `i`. */
  turnTo(i: number): void {
    const { person, tastes } = this;
    const { weights } = this.urn;
    const { ranker, reach, pulls } = this.listing;
    this.who = i;
    for (let f = 0, at = i * person.length; f < person.length; f++, at++)
      person[f] = pulls.explained * tastes.explained[at] + tastes.own[at];
    const { mayList, balance, exact } = this.limits;
    balance?.turnTo(i);
    itemUtilities(balance ? { ...ranker, biases: balance.biases } : ranker, person, 0, weights);
    if (mayList)
      for (let j = 0; j < weights.length; j++) if (!mayList(i, j)) weights[j] = -Infinity;
    const { standing } = reach;
    const pull = pulls.strength * tastes.strength[i] + pulls.lean * leanOf(reach, tastes.own, i);
    let top = -Infinity;
    for (let j = 0; j < weights.length; j++) {
      weights[j] += pull * standing[j];
      if (weights[j] > top) top = weights[j];
    }
    // Every weight stays positive, so that a list of any length can be filled.
    const odds = oddsTable();
    for (let j = 0; j < weights.length; j++) {
      const gap = top - weights[j];
      if (gap < FAR) weights[j] = exact ? Math.exp(-gap) : odds[Math.trunc(gap * STEPS)];
      else weights[j] = gap < Infinity ? 1e-9 : 1e-20;
    }
    this.urn.prepare();
  }

  /** Fills `list` with choices of that person's. With a balance, it is one of a few lists, picked by their leans. */
  draw(list: Int32Array): void {
    const { balance } = this.limits;
    if (!balance) return this.drawOne(list);
    const candidate = this.candidate.subarray(0, list.length);
    for (let tried = 0, most = -Infinity; tried < balance.candidates; tried++) {
      this.drawOne(candidate);
      balance.reorder(candidate, this.utility);
      const value = balance.weigh(candidate) + this.random.gumbel();
      if (value > most) list.set(candidate);
      most = Math.max(most, value);
    }
    balance.weigh(list, true);
  }

  private drawOne(list: Int32Array): void {
    const { utility, terms, random } = this;
    this.urn.draw(random, list, 0, list.length);
    for (let at = 0; at < list.length; at++) {
      orderTerms(this.listing, this.tastes, this.who, list[at], terms, 0);
      utility[at] = orderUtility(this.order, list[at], terms, 0) + random.gumbel();
    }
    sortByUtility(list, utility, 0, list.length);
  }
}

/** Fills empty lists. */
export function drawLists({ start, program }: Lists, drawer: ListDrawer): void {
  for (let i = 0; i + 1 < start.length; i++) {
    if (start[i] === start[i + 1]) continue;
    drawer.turnTo(i);
    drawer.draw(program.subarray(start[i], start[i + 1]));
  }
}
