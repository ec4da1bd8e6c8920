import type { Market } from "@adm/core";
import { drawsById, groupRows, type RowGroups } from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";
import { TieBreaker } from "../market/tie-breaker";
import { gather } from "../market/market-tables";
import { type Placement, demandOf, quotasOf } from "../market/pools";
import { HeldApplicants } from "../proposals/held-applicants";
import type { TieOptions } from "../market/options";

const SHRINK = 8;
/** The last ε, as a share of the largest value. */
const PRECISION = 1e-12;

/** The eligible pairs of an applicant and a pool that have a positive value, by applicant. */
interface Arcs {
  readonly start: Int32Array;
  readonly applicant: Int32Array;
  readonly choice: Int32Array;
  readonly pool: Int32Array;
  readonly value: Float64Array;
}

function arcsOf(market: Market, values: Float64Array, seats: Int32Array): Arcs {
  const { listStart, program } = market;
  const quotas = quotasOf(market);
  const start = new Int32Array(listStart.length);
  const [applicant, choice, pool] = [0, 1, 2].map(
    () => new Int32Array(program.length * quotas.length),
  );
  let arcs = 0;
  for (let a = 0; a + 1 < listStart.length; start[++a] = arcs) {
    for (let c = listStart[a]; c < listStart[a + 1]; c++) {
      for (let k = 0; k < quotas.length && values[c] > 0; k++) {
        const j = program[c] * quotas.length + k;
        if (seats[j] === 0 || Number.isNaN(quotas[k].score[c])) continue;
        applicant[arcs] = a;
        choice[arcs] = c;
        pool[arcs++] = j;
      }
    }
  }
  return {
    start,
    applicant,
    choice,
    pool: pool.subarray(0, arcs),
    value: gather(values, choice.subarray(0, arcs)),
  };
}

/**
 * The auction algorithm with ε-scaling (Bertsekas and Castañón, "The Auction Algorithm for the
 * Transportation Problem"). Seats have prices, and an applicant's profit is a value less its price.
 * A phase ends with everyone within ε of their best profit and with empty seats priced at 0, which
 * puts the total within ε an applicant of the maximum.
 */
class Auction {
  /** The arc on which each applicant is placed, or −1. */
  readonly own: Int32Array;
  private readonly price: Float64Array;
  private readonly bids: HeldApplicants;
  /** For each pool, the applicants elsewhere, keyed by minus what they would pay when last asked. */
  private readonly suitors: HeldApplicants;
  private readonly byPool: RowGroups;

  /** `seats` has no more for a pool than it has applicants. */
  constructor(
    private readonly arcs: Arcs,
    private readonly seats: Int32Array,
    { program }: Market,
    lottery: TieBreaker,
  ) {
    this.own = new Int32Array(arcs.start.length - 1).fill(-1);
    this.price = new Float64Array(seats.length);
    this.bids = new HeldApplicants(seats, program, lottery);
    this.byPool = groupRows(arcs.pool, seats.length);
    const { start } = this.byPool;
    this.suitors = new HeldApplicants(
      seats.map((_, j) => start[j + 1] - start[j]),
      program,
      lottery,
    );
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
    const { pool, value, choice } = this.arcs;
    const unsettled = new Uint8Array(own.length);
    bids.size.fill(0);
    for (let a = 0; a < own.length; a++) {
      const e = own[a];
      const offer = (e < 0 ? 0 : value[e]) - this.bestProfit(a, e) + epsilon;
      if (offer < (e < 0 ? 0 : price[pool[e]])) unsettled[a] = 1;
      else if (e >= 0) bids.append(pool[e], offer, a, choice[e]);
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
    const { start, pool, value, choice } = this.arcs;
    while (a >= 0) {
      let best = 0;
      let arc = -1;
      for (let e = start[a]; e < start[a + 1]; e++) {
        const profit = value[e] - price[pool[e]];
        if (profit <= best) continue;
        best = profit;
        arc = e;
      }
      own[a] = arc;
      if (arc < 0) return;
      const j = pool[arc];
      const outbid = bids.size[j] < seats[j] ? -1 : bids.entry[2 * bids.start[j]];
      const offer = value[arc] - this.bestProfit(a, arc) + epsilon;
      if (outbid < 0) bids.push(j, offer, a, choice[arc]);
      else bids.replaceTop(j, offer, a, choice[arc]);
      if (bids.size[j] === seats[j]) price[j] = bids.score[bids.start[j]];
      a = outbid;
    }
  }

  /** Pools with empty seats cut their prices in turn, until each is full or free of charge. */
  cutPrices(order: readonly number[], epsilon: number): void {
    const { own, price, seats, suitors } = this;
    const { pool, choice } = this.arcs;
    const filled = this.bids.size;
    const listed = new Uint8Array(seats.length);
    const cutting = order.filter((j) => filled[j] < seats[j]);
    for (let turn = 0; turn < cutting.length; turn++) {
      const j = cutting[turn];
      if (price[j] === 0) continue;
      if (!listed[j]) this.listSuitors(j, epsilon);
      listed[j] = 1;
      for (; filled[j] < seats[j] && this.keenest(j, epsilon) > 0; filled[j]++) {
        const a = suitors.pop(j);
        const old = own[a];
        own[a] = this.arcTo(a, j);
        if (old < 0) continue;
        const left = pool[old];
        if (listed[left]) suitors.push(left, -price[left], a, choice[old]);
        if (filled[left]-- === seats[left]) cutting.push(left);
      }
      price[j] = Math.min(price[j], Math.max(0, this.keenest(j, epsilon) - epsilon));
    }
  }

  private arcTo(a: number, j: number): number {
    let e = this.arcs.start[a];
    while (this.arcs.pool[e] !== j) e++;
    return e;
  }

  /** The most that an applicant would pay to move to arc `e`. While prices are cut, it only falls. */
  private willingness(e: number): number {
    const { applicant, pool, value } = this.arcs;
    const own = this.own[applicant[e]];
    return own < 0 ? value[e] : value[e] - value[own] + this.price[pool[own]];
  }

  private listSuitors(j: number, epsilon: number): void {
    const { own, suitors, byPool } = this;
    const { applicant, choice } = this.arcs;
    suitors.size[j] = 0;
    for (let i = byPool.start[j]; i < byPool.start[j + 1]; i++) {
      const e = byPool.rows[i];
      const limit = this.willingness(e);
      if (own[applicant[e]] !== e && limit > epsilon)
        suitors.append(j, -limit, applicant[e], choice[e]);
    }
    suitors.arrange(j);
  }

  /** Brings the suitor who would pay most for pool `j` to the top, and returns that amount, or 0. */
  private keenest(j: number, epsilon: number): number {
    const { suitors } = this;
    const top = suitors.start[j];
    while (suitors.size[j] > 0) {
      const a = suitors.entry[2 * top];
      const limit = this.willingness(this.arcTo(a, j));
      if (limit <= epsilon) suitors.pop(j);
      else if (limit >= -suitors.score[top]) return limit;
      else suitors.replaceTop(j, -limit, a, suitors.entry[2 * top + 1]);
    }
    return 0;
  }
}

/** The placement with the greatest total value, given the value of each choice and the seats of each pool. */
export function placeByAuction(
  market: Market,
  values: Float64Array,
  seats: Int32Array,
  options: TieOptions,
): Placement {
  const K = quotasOf(market).length;
  const demand = demandOf(market);
  const arcs = arcsOf(market, values, seats);
  const lottery = new TieBreaker(market, options);
  const auction = new Auction(
    arcs,
    seats.map((count, j) => Math.min(count, demand[Math.floor(j / K)])),
    market,
    lottery,
  );
  // Turns that do not depend on row order make the pick among equal totals independent of it too.
  const applicants = argsort(drawsById(market.applicantIds, options.seed, "auction"));
  const idOf = (j: number): string => market.programIds[Math.floor(j / K)];
  const pools = Array.from(seats.keys()).sort((i, j) =>
    idOf(i) === idOf(j) ? i - j : idOf(i) < idOf(j) ? -1 : 1,
  );
  const largest = arcs.value.reduce((x, y) => Math.max(x, y), 0) || 1;
  for (let epsilon = largest; epsilon > largest * PRECISION;) {
    epsilon /= SHRINK;
    const unsettled = auction.reopen(epsilon);
    for (const a of applicants) if (unsettled[a]) auction.bid(a, epsilon);
    auction.cutPrices(pools, epsilon);
  }
  return {
    choice: auction.own.map((e) => (e < 0 ? -1 : arcs.choice[e])),
    quota: market.quotas && auction.own.map((e) => (e < 0 ? -1 : arcs.pool[e] % K)),
  };
}
