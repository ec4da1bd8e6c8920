import type { Market } from "@adm/core";
import type { TieOptions } from "../market/options";
import { type FinalPlacement, quotasOf } from "../market/pools";
import { ownSeats, withPoolSeats } from "../market/seat-ledger";
import { TieBreaker } from "../market/tie-breaker";
import { Proposals } from "../proposals/pool-proposals";
import { visitingOrder } from "../proposals/visiting-order";

/** A match that can go on after a program closes. */
export interface Closable {
  admitted(p: number): number;
  close(programs: readonly number[]): void;
  placement(): FinalPlacement;
}

/** A match by any mechanism, which starts over after each closing. */
export function rematching(market: Market, place: (market: Market) => FinalPlacement): Closable {
  const K = quotasOf(market).length;
  const seats = ownSeats(market);
  const admitted = new Int32Array(market.seats.length);
  let last: FinalPlacement;
  return {
    admitted: (p) => admitted[p],
    close(programs) {
      for (const p of programs) seats.fill(0, p * K, (p + 1) * K);
      last = place(withPoolSeats(market, seats.slice()));
      admitted.fill(0);
      for (const c of last.choice) if (c >= 0) admitted[market.program[c]]++;
    },
    placement: () => last,
  };
}

/**
 * Deferred acceptance that goes on from where it stopped, if the market's rules allow that. A
 * closing only adds rejections, so the result is the same as from a new start.
 */
export function continuing(market: Market, options: TieOptions): Closable | undefined {
  const limited = market.sharedCaps ?? quotasOf(market).find(({ limits }) => limits);
  if (limited || options.ties !== "lottery") return undefined;
  const proposals = new Proposals(market, options.ties, new TieBreaker(market, options));
  proposals.run(visitingOrder(market));
  return {
    admitted: (p) => proposals.heldBy(p),
    close: (programs) => programs.forEach((p) => proposals.close(p)),
    placement: () => proposals.placement(),
  };
}

/** How many applicants list each program and are eligible there. */
function eligibleDemand(market: Market): Int32Array {
  const { listStart, program, seats } = market;
  const quotas = quotasOf(market);
  const demand = new Int32Array(seats.length);
  const lastCounted = new Int32Array(seats.length).fill(-1);
  for (let a = 0; a + 1 < listStart.length; a++) {
    for (let c = listStart[a]; c < listStart[a + 1]; c++) {
      let k = 0;
      while (k < quotas.length && Number.isNaN(quotas[k].score[c])) k++;
      if (k === quotas.length || lastCounted[program[c]] === a) continue;
      lastCounted[program[c]] = a;
      demand[program[c]]++;
    }
  }
  return demand;
}

/**
 * Closes the programs that would open with too few. First go all that have too few seats or eligible
 * applicants ever to reach their minimum. Then, one at a time, goes the program that has admitted
 * the smallest share of its minimum, and its applicants move on. Among equals, the one with fewer
 * applicants closes, and then the one whose id sorts first. A program that has admitted nobody stays
 * in the match, since others' closing may fill it.
 */
export function placeWithClosings(
  market: Market,
  minimum: Int32Array,
  match: Closable,
): FinalPlacement {
  const { seats, programIds } = market;
  const demand = eligibleDemand(market);
  const programs = [...minimum.keys()]
    .filter((p) => minimum[p] > 0)
    .sort((p, q) => demand[p] - demand[q] || (programIds[p] < programIds[q] ? -1 : 1));
  match.close(programs.filter((p) => Math.min(seats[p], demand[p]) < minimum[p]));
  for (;;) {
    let [weakest, least] = [-1, 1];
    for (const p of programs) {
      const share = match.admitted(p) / minimum[p];
      if (share > 0 && share < least) [weakest, least] = [p, share];
    }
    if (weakest < 0) return match.placement();
    match.close([weakest]);
  }
}
