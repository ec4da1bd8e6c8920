import type { Market, Mechanism } from "@adm/core";
import { type Placement, quotasOf } from "../market/pools";
import { MatchingResult } from "../results/matching-result";
import { runProcedure } from "../procedure/run-procedure";
import { builtIn, declared, noEntries } from "./declare";
import { type Queues, queuesOf } from "../proposals/queues";

/** Pools offer their free seats down their queues. One whose queue runs out passes the seats on. */
function placeByOffers(market: Market, { next, end, choices, applicant }: Queues): Placement {
  const quotas = quotasOf(market);
  const K = quotas.length;
  const free = next.map((_, pool) => quotas[pool % K].seats[Math.floor(pool / K)]);
  const choice = new Int32Array(market.applicantIds.length).fill(-1);
  const quota = choice.slice();
  const offering = Array.from(free.keys());
  for (let pool = offering.pop(); pool !== undefined; pool = offering.pop()) {
    const k = pool % K;
    while (free[pool] > 0 && next[pool] < end[pool]) {
      const c = choices[next[pool]++];
      const a = applicant[c];
      const held = choice[a];
      if (held >= 0 && (held < c || (held === c && quota[a] < k))) continue;
      const left = held < 0 ? -1 : market.program[held] * K + quota[a];
      if (left >= 0 && free[left]++ === 0) offering.push(left);
      choice[a] = c;
      quota[a] = k;
      free[pool]--;
    }
    const { passTo } = quotas[k];
    if (passTo < 0 || free[pool] === 0) continue;
    free[pool - k + passTo] += free[pool];
    free[pool] = 0;
    offering.push(pool - k + passTo);
  }
  return { choice, quota: market.quotas && quota };
}

/**
 * Program-proposing deferred acceptance (Gale and Shapley, "College Admissions and the Stability of
 * Marriage"). Programs offer their seats, and each applicant holds the best offer so far. The result
 * is the stable matching that applicants like least.
 */
export const programProposing: Mechanism = /* @__PURE__ */ declared(
  /* @__PURE__ */ builtIn("programProposing", [
    "quotas",
    "tracks",
    "guarantee",
    "families",
    "minimumShares",
    "minimumEnrollment",
  ]),
  noEntries,
  (market, ties) => {
    const placement = runProcedure(market, ties, (stage) =>
      placeByOffers(stage, queuesOf(stage, ties)),
    );
    return new MatchingResult(market, "program-proposing deferred acceptance", ties, placement);
  },
);
