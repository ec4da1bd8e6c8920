import type { Market, Seed } from "@adm/core";
import { drawsById } from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";
import { demandOf, quotasOf } from "../market/pools";

/**
 * The eligible pairs of a bidder and a pool that have a positive value. Bidders are the applicants
 * in an order drawn from their ids, so the pick among equal totals does not depend on row order.
 */
export interface Arcs {
  /** The arcs of bidder `b` are `start[b]` up to `start[b + 1]`. */
  readonly start: Int32Array;
  readonly bidder: Int32Array;
  readonly choice: Int32Array;
  readonly pool: Int32Array;
  readonly value: Float64Array;
  /** The applicant that each bidder is. */
  readonly applicants: Int32Array;
  /** The pools in order of their programs' ids. */
  readonly pools: readonly number[];
  /** Each pool's seats, but no more than it has applicants. */
  readonly seats: Int32Array;
}

/** The arcs of a market, given the value of each choice and the seats of each pool. */
export function arcsOf(market: Market, values: Float64Array, seats: Int32Array, seed: Seed): Arcs {
  const { listStart, program, programIds } = market;
  const quotas = quotasOf(market);
  const K = quotas.length;
  const applicants = argsort(drawsById(market.applicantIds, seed, "auction"));
  const start = new Int32Array(listStart.length);
  const [bidder, choice, pool] = [0, 1, 2].map(() => new Int32Array(program.length * K));
  const value = new Float64Array(pool.length);
  let arcs = 0;
  for (let b = 0; b < applicants.length; b++) {
    for (let c = listStart[applicants[b]]; c < listStart[applicants[b] + 1]; c++) {
      for (let k = 0; k < K && values[c] > 0; k++) {
        const j = program[c] * K + k;
        if (seats[j] === 0 || Number.isNaN(quotas[k].score[c])) continue;
        bidder[arcs] = b;
        choice[arcs] = c;
        value[arcs] = values[c];
        pool[arcs++] = j;
      }
    }
    start[b + 1] = arcs;
  }
  const demand = demandOf(market);
  const idOf = (j: number): string => programIds[Math.floor(j / K)];
  return {
    start,
    bidder,
    choice,
    pool: pool.subarray(0, arcs),
    value: value.subarray(0, arcs),
    applicants,
    pools: Array.from(seats.keys()).sort((i, j) =>
      idOf(i) === idOf(j) ? i - j : idOf(i) < idOf(j) ? -1 : 1,
    ),
    seats: seats.map((count, j) => Math.min(count, demand[Math.floor(j / K)])),
  };
}
