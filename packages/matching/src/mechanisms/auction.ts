import type { Market } from "@adm/core";
import { drawsById, groupRows, type RowGroups } from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";
import { TieBreaker } from "../lottery/tie-breaker";
import { gather } from "../market/market-tables";
import { demandOf, quotasOf } from "../market/pools";
import { HeldApplicants } from "./held-applicants";
import type { TieOptions } from "./options";
import type { Placement } from "./proposals";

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
  private readonly shortlist: HeldApplicants;
  private readonly byPool: RowGroups;

  /** `seats` has no more for a pool than it has applicants. */
  constructor(
    private readonly arcs: Arcs,
    private readonly seats: Int32Array,
    { program }: Market,
    lottery: TieBreaker,
  ) {
    this.own = new Int32Array(arcs.start.length - 1);
    this.price = new Float64Array(seats.length);
    this.bids = new HeldApplicants(seats, program, lottery);
    const most = seats.reduce((x, y) => Math.max(x, y), 0);
    this.shortlist = new HeldApplicants(Int32Array.of(most + 1), program, lottery);
    this.byPool = groupRows(arcs.pool, seats.length);
  }

  /** Applicants bid for seats in turn, from the prices of the last phase, until nobody is outbid. */
  bid(order: Int32Array, epsilon: number): void {
    const { own, price, bids, seats } = this;
    const { start, pool, value, choice } = this.arcs;
    bids.size.fill(0);
    for (let i = 0; i < order.length; i++) {
      for (let a = order[i]; a >= 0;) {
        let best = 0;
        let second = 0;
        let arc = -1;
        for (let e = start[a]; e < start[a + 1]; e++) {
          const profit = value[e] - price[pool[e]];
          if (profit <= second) continue;
          second = Math.min(profit, best);
          if (profit > best) arc = e;
          best = Math.max(profit, best);
        }
        own[a] = arc;
        if (arc < 0) break;
        const j = pool[arc];
        const outbid = bids.size[j] < seats[j] ? -1 : bids.entry[2 * bids.start[j]];
        const offer = value[arc] - second + epsilon;
        if (outbid < 0) bids.push(j, offer, a, choice[arc]);
        else bids.replaceTop(j, offer, a, choice[arc]);
        if (bids.size[j] === seats[j]) price[j] = bids.score[bids.start[j]];
        a = outbid;
      }
    }
  }

  /** Pools with empty seats cut their prices in turn, until each is full or free of charge. */
  cutPrices(order: readonly number[], epsilon: number): void {
    const { own, price, seats, shortlist } = this;
    const { pool, start } = this.arcs;
    const filled = this.bids.size;
    const cutting = order.filter((j) => filled[j] < seats[j]);
    for (let turn = 0; turn < cutting.length; turn++) {
      const j = cutting[turn];
      const empty = seats[j] - filled[j];
      if (price[j] === 0) continue;
      this.listKeenest(j, empty + 1, epsilon);
      price[j] = shortlist.size[0] > empty ? Math.min(price[j], shortlist.score[0] - epsilon) : 0;
      if (shortlist.size[0] > empty) shortlist.pop(0);
      while (shortlist.size[0] > 0) {
        const a = shortlist.pop(0);
        const left = own[a] < 0 ? -1 : pool[own[a]];
        if (left >= 0 && filled[left]-- === seats[left]) cutting.push(left);
        own[a] = start[a];
        while (pool[own[a]] !== j) own[a]++;
        filled[j]++;
      }
    }
  }

  /** Shortlists the applicants elsewhere who would pay the most for pool `j`. */
  private listKeenest(j: number, count: number, epsilon: number): void {
    const { own, price, shortlist, byPool } = this;
    const { applicant, pool, value, choice } = this.arcs;
    shortlist.size[0] = 0;
    for (let i = byPool.start[j]; i < byPool.start[j + 1]; i++) {
      const e = byPool.rows[i];
      const a = applicant[e];
      const limit = own[a] < 0 ? value[e] : value[e] - value[own[a]] + price[pool[own[a]]];
      if (own[a] === e || limit <= epsilon) continue;
      if (shortlist.size[0] < count) shortlist.push(0, limit, a, choice[e]);
      else if (shortlist.beats(limit, a, choice[e], 0))
        shortlist.replaceTop(0, limit, a, choice[e]);
    }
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
    auction.bid(applicants, epsilon);
    auction.cutPrices(pools, epsilon);
  }
  return {
    choice: auction.own.map((e) => (e < 0 ? -1 : arcs.choice[e])),
    quota: market.quotas && auction.own.map((e) => (e < 0 ? -1 : arcs.pool[e] % K)),
  };
}
