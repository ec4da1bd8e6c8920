import type { Market, Mechanism } from "@adm/core";
import { type Placement, quotasOf } from "../market/pools";
import { MatchingResult } from "../results/matching-result";
import { ownSeats, passingSeatsOn } from "../market/seat-ledger";
import { runProcedure } from "../procedure/run-procedure";
import { builtIn, declared, noEntries } from "./declare";
import { type Queues, queuesOf } from "../proposals/queues";

/** Follows pointers along one path, and trades whenever the path meets itself. */
function trade(market: Market, free: Int32Array, { next, choices, applicant }: Queues): Placement {
  const { listStart, program } = market;
  const quotas = quotasOf(market);
  const K = quotas.length;
  const count = market.applicantIds.length;
  // Until an applicant is settled, these hold what they point at.
  const choice = listStart.slice(0, count);
  const quota = new Int32Array(count);
  const [ON_PATH, SETTLED] = [1, 2];
  const state = new Uint8Array(count);

  /** Moves an applicant's pointer to their best pool with a free seat, and returns it or −1. */
  const point = (a: number): number => {
    for (; choice[a] < listStart[a + 1]; choice[a]++, quota[a] = 0) {
      for (const c = choice[a]; quota[a] < K; quota[a]++) {
        const pool = program[c] * K + quota[a];
        if (free[pool] > 0 && !Number.isNaN(quotas[quota[a]].score[c])) return pool;
      }
    }
    choice[a] = -1;
    quota[a] = -1;
    return -1;
  };

  const path: number[] = [];
  for (let first = 0; first < count; first++) {
    while (state[first] !== SETTLED) {
      if (path.length === 0) path.push(first);
      const a = path[path.length - 1];
      state[a] = ON_PATH;
      const pool = point(a);
      if (pool < 0) {
        state[path.pop() as number] = SETTLED;
        continue;
      }
      while (state[applicant[choices[next[pool]]]] === SETTLED) next[pool]++;
      const owner = applicant[choices[next[pool]]];
      if (state[owner] !== ON_PATH) path.push(owner);
      while (state[owner] === ON_PATH) {
        const trader = path.pop() as number;
        state[trader] = SETTLED;
        free[program[choice[trader]] * K + quota[trader]]--;
      }
    }
  }
  return { choice, quota: market.quotas && quota };
}

/**
 * Top trading cycles (Abdulkadiroğlu and Sönmez, "School Choice: A Mechanism Design Approach").
 * Each applicant points at their best program with a seat, each program at its best applicant, and
 * the applicants in a cycle get what they point at. No other allocation is as good for everyone and
 * better for some, but scores can be traded, so it is unstable. Seats that a reserve leaves
 * unfilled are passed on, and the trading is run again.
 */
export const topTradingCycles: Mechanism = /* @__PURE__ */ declared(
  /* @__PURE__ */ builtIn("topTradingCycles", [
    "quotas",
    "tracks",
    "guarantee",
    "families",
    "minimumShares",
    "minimumEnrollment",
  ]),
  noEntries,
  (market, ties) => {
    const placement = runProcedure(market, ties, (stage) => {
      const queues = queuesOf(stage, ties);
      return passingSeatsOn(stage, ownSeats(stage), (seats) =>
        trade(stage, seats.slice(), { ...queues, next: queues.next.slice() }),
      );
    });
    return new MatchingResult(market, "top trading cycles", ties, placement);
  },
);
