import { groupRows } from "@adm/core/authoring";
import { HeldApplicants } from "../proposals/held-applicants";
import type { Arcs } from "./arcs";

/** The search gives up after it has looked at each pool this many times on average. */
const MOST_PASSES = 8;

/**
 * Whether it can be shown that an assignment is within `slack` a bidder of the greatest total. `own`
 * has each bidder's arc, or −1.
 *
 * It is if some prices leave everyone within `slack` of their best profit, with empty seats free of
 * charge. Each arc that a bidder does not take puts a floor under that pool's price, so the least
 * such prices are longest paths. The auction's prices, `near`, say which pool to look at next.
 */
export function isOptimal(arcs: Arcs, own: Int32Array, near: Float64Array, slack: number): boolean {
  const { start, pool, value, seats, pools } = arcs;
  const held = groupRows(
    own.map((e) => (e < 0 ? -1 : pool[e])),
    seats.length,
  );
  const price = new Float64Array(seats.length);
  /** No higher price leaves its bidders a profit, or its empty seats free. */
  const ceiling = price.map((_, j) =>
    held.start[j + 1] - held.start[j] < seats[j] ? 0 : Infinity,
  );
  for (let b = 0; b < own.length; b++) {
    if (own[b] >= 0) ceiling[pool[own[b]]] = Math.min(ceiling[pool[own[b]]], value[own[b]]);
    else
      for (let e = start[b]; e < start[b + 1]; e++)
        price[pool[e]] = Math.max(price[pool[e]], value[e]);
  }
  /** The pool whose bidder set each price, or −1. */
  const from = new Int32Array(seats.length).fill(-1);
  const leadsBack = (j: number, to: number): boolean => {
    while (j >= 0 && j !== to) j = from[j];
    return j === to;
  };
  const room = pool.length + seats.length;
  const queue = new HeldApplicants(Int32Array.of(room));
  for (const j of pools) queue.push(0, near[j] - price[j], j, 0);
  for (let visits = 0; queue.size[0] > 0;) {
    const key = queue.score[0];
    const j = queue.pop(0);
    if (key !== near[j] - price[j]) continue;
    if (price[j] > ceiling[j] + slack || ++visits > MOST_PASSES * seats.length) return false;
    for (let i = held.start[j]; i < held.start[j + 1]; i++) {
      const b = held.rows[i];
      const profit = value[own[b]] - price[j];
      for (let e = start[b]; e < start[b + 1]; e++) {
        const q = pool[e];
        if (value[e] - profit <= price[q] + slack) continue;
        // A price that raises itself shows a cycle of moves that would gain.
        if (queue.size[0] === room || leadsBack(j, q)) return false;
        price[q] = value[e] - profit;
        from[q] = j;
        queue.push(0, near[q] - price[q], q, 0);
      }
    }
  }
  return true;
}
