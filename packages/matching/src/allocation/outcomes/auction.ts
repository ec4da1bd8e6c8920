import type { Market, Seed } from "@adm/core";
import { groupRows, type RowGroups } from "@adm/core/authoring";
import { type Placement, quotasOf } from "../market/pools";
import { HeldApplicants } from "../proposals/held-applicants";
import { type Arcs, arcsOf } from "./arcs";
import { isOptimal } from "./optimality";

const SHRINK = 6;
/** How many times ε all prices fall between phases. */
const DISCOUNT = 2;
/** The last ε, as a share of the largest value. */
const PRECISION = 1e-12;

/**
 * The auction algorithm with ε-scaling (Bertsekas and Castañón, "The Auction Algorithm for the
 * Transportation Problem"). Seats have prices, and an applicant's profit is a value less its price.
 * A phase ends with everyone within ε of their best profit and with empty seats priced at 0, which
 * puts the total within ε an applicant of the maximum.
 */
class Auction {
  /** The arc on which each applicant is placed, or −1. */
  readonly own: Int32Array;
  readonly price: Float64Array;
  /** The entries of these heaps have an arc in place of a choice. */
  private readonly bids: HeldApplicants;
  /** For each pool, the applicants elsewhere, keyed by minus what they would pay when last asked. */
  private readonly suitors: HeldApplicants;
  private readonly byPool: RowGroups;
  private readonly seats: Int32Array;

  constructor(private readonly arcs: Arcs) {
    const { seats } = arcs;
    this.seats = seats;
    this.own = new Int32Array(arcs.start.length - 1).fill(-1);
    this.price = new Float64Array(seats.length);
    this.bids = new HeldApplicants(seats);
    this.byPool = groupRows(arcs.pool, seats.length);
    const { start } = this.byPool;
    this.suitors = new HeldApplicants(seats.map((_, j) => start[j + 1] - start[j]));
  }

  /** The best profit that applicant `a` can get on any arc but `except`, or 0 by staying out. */
  private bestProfit(a: number, except: number): number {
    const { price } = this;
    const { start, pool, value } = this.arcs;
    let best = 0;
    for (let e = start[a]; e < start[a + 1]; e++)
      if (e !== except) best = Math.max(best, value[e] - price[pool[e]]);
    return best;
  }

  /** Opens a phase. Those still within ε of their best profit keep their places; the others get 1 in the result. */
  reopen(epsilon: number): Uint8Array {
    const { own, price, bids, seats } = this;
    const { pool, value } = this.arcs;
    const unsettled = new Uint8Array(own.length);
    bids.size.fill(0);
    for (let a = 0; a < own.length; a++) {
      const e = own[a];
      const offer = (e < 0 ? 0 : value[e]) - this.bestProfit(a, e) + epsilon;
      if (offer < (e < 0 ? 0 : price[pool[e]])) unsettled[a] = 1;
      else if (e >= 0) bids.append(pool[e], offer, a, e);
    }
    for (let j = 0; j < seats.length; j++) {
      bids.arrange(j);
      if (bids.size[j] > 0 && bids.size[j] === seats[j]) price[j] = bids.score[bids.start[j]];
    }
    return unsettled;
  }

  /** Applicant `a` bids for their best seat, then whoever is outbid, and so on. */
  bid(a: number, epsilon: number): void {
    const { own, price, bids, seats } = this;
    const { start, pool, value } = this.arcs;
    while (a >= 0) {
      let best = 0;
      let second = 0;
      let arc = -1;
      for (let e = start[a]; e < start[a + 1]; e++) {
        const profit = value[e] - price[pool[e]];
        if (profit <= second) continue;
        second = Math.min(best, profit);
        if (profit <= best) continue;
        best = profit;
        arc = e;
      }
      own[a] = arc;
      if (arc < 0) return;
      const j = pool[arc];
      const outbid = bids.size[j] < seats[j] ? -1 : bids.entry[2 * bids.start[j]];
      const offer = value[arc] - second + epsilon;
      if (outbid < 0) bids.push(j, offer, a, arc);
      else bids.replaceTop(j, offer, a, arc);
      if (bids.size[j] === seats[j]) price[j] = bids.score[bids.start[j]];
      a = outbid;
    }
  }

  /** Pools with empty seats cut their prices in turn, until each is full or free of charge. */
  cutPrices(epsilon: number): void {
    const { own, price, seats, suitors } = this;
    const { pool, pools } = this.arcs;
    const filled = this.bids.size;
    const listed = new Uint8Array(seats.length);
    const cutting = pools.filter((j) => filled[j] < seats[j]);
    for (let turn = 0; turn < cutting.length; turn++) {
      const j = cutting[turn];
      if (price[j] === 0) continue;
      if (!listed[j]) this.listSuitors(j, epsilon);
      listed[j] = 1;
      for (; filled[j] < seats[j] && this.highestOffer(j, epsilon) > 0; filled[j]++) {
        const e = suitors.entry[2 * suitors.start[j] + 1];
        const a = suitors.pop(j);
        const old = own[a];
        own[a] = e;
        if (old < 0) continue;
        const left = pool[old];
        if (listed[left]) suitors.push(left, -price[left], a, old);
        if (filled[left]-- === seats[left]) cutting.push(left);
      }
      price[j] = Math.min(price[j], Math.max(0, this.highestOffer(j, epsilon) - epsilon));
    }
  }

  /** The most that an applicant would pay to move to arc `e`. While prices are cut, it only falls. */
  private willingness(e: number): number {
    const { bidder, pool, value } = this.arcs;
    const own = this.own[bidder[e]];
    return own < 0 ? value[e] : value[e] - value[own] + this.price[pool[own]];
  }

  private listSuitors(j: number, epsilon: number): void {
    const { own, suitors, byPool } = this;
    const { bidder } = this.arcs;
    suitors.size[j] = 0;
    for (let i = byPool.start[j]; i < byPool.start[j + 1]; i++) {
      const e = byPool.rows[i];
      const limit = this.willingness(e);
      if (own[bidder[e]] !== e && limit > epsilon) suitors.append(j, -limit, bidder[e], e);
    }
    suitors.arrange(j);
  }

  /** Brings the suitor who would pay most for pool `j` to the top, and returns that amount, or 0. */
  private highestOffer(j: number, epsilon: number): number {
    const { suitors } = this;
    const top = suitors.start[j];
    while (suitors.size[j] > 0) {
      const a = suitors.entry[2 * top];
      const e = suitors.entry[2 * top + 1];
      const limit = this.willingness(e);
      if (limit <= epsilon) suitors.pop(j);
      else if (limit >= -suitors.score[top]) return limit;
      else suitors.replaceTop(j, -limit, a, e);
    }
    return 0;
  }
}

/** The placement with the greatest total value, given the value of each choice and the seats of each pool. */
export function placeByAuction(
  market: Market,
  values: Float64Array,
  seats: Int32Array,
  seed: Seed,
): Placement {
  const arcs = arcsOf(market, values, seats, seed);
  const auction = new Auction(arcs);
  const { own, price } = auction;
  let largest = 0;
  for (let e = 0; e < arcs.value.length; e++) largest = Math.max(largest, arcs.value[e]);
  const slack = largest * PRECISION;
  for (let epsilon = largest; epsilon > slack;) {
    // A phase leaves prices a few ε too high, and bidding them up is far quicker than cutting them.
    for (let j = 0; j < price.length; j++) price[j] = Math.max(0, price[j] - DISCOUNT * epsilon);
    epsilon /= SHRINK;
    const unsettled = auction.reopen(epsilon);
    for (let b = 0; b < own.length; b++) if (unsettled[b]) auction.bid(b, epsilon);
    auction.cutPrices(epsilon);
    // Marks with few decimals reach the optimum long before ε is small.
    if (isOptimal(arcs, own, price, slack)) break;
  }
  const choice = new Int32Array(own.length).fill(-1);
  const quota = market.quotas && choice.slice();
  own.forEach((e, b) => {
    if (e < 0) return;
    choice[arcs.applicants[b]] = arcs.choice[e];
    if (quota) quota[arcs.applicants[b]] = arcs.pool[e] % quotasOf(market).length;
  });
  return { choice, quota };
}
