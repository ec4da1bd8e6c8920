import type { Market, Mechanism } from "@adm/core";
import { oneChoiceEach } from "../market/sub-market";
import { admittedByPool, seatsOnceHeld, withPoolSeats } from "../market/seat-ledger";
import { MatchingResult } from "../results/matching-result";
import type { TieOptions } from "../market/options";
import { runProcedure } from "../procedure/run-procedure";
import { builtIn, declared, noEntries } from "./declare";
import type { Placement } from "../market/pools";
import { placeByProposals } from "../proposals/proposals";

/** The market with the seats that a step's admissions leave. */
function withSeatsLeft(market: Market, step: Market, placement: Placement): Market {
  const taken = admittedByPool(step, placement);
  const left = seatsOnceHeld(step, taken).map((seats, pool) => Math.max(0, seats - taken[pool]));
  const K = taken.length / market.seats.length;
  const takenAt = (p: number): number =>
    taken.subarray(p * K, (p + 1) * K).reduce((sum, count) => sum + count);
  const sharedCaps = step.sharedCaps?.map((cap) => ({
    ...cap,
    seats: cap.programs.reduce((seats, p) => seats - takenAt(p), cap.seats),
  }));
  return { ...withPoolSeats(market, left), sharedCaps };
}

function placeAtOnce(market: Market, options: TieOptions): Placement {
  const { listStart } = market;
  const choice = new Int32Array(market.applicantIds.length).fill(-1);
  const quota = market.quotas && choice.slice();
  let unplaced = choice.map((_, a) => a);
  for (let position = 0, left = market; ; position++) {
    unplaced = unplaced.filter((a) => choice[a] < 0 && listStart[a] + position < listStart[a + 1]);
    if (unplaced.length === 0) return { choice, quota };
    const step = oneChoiceEach(
      left,
      unplaced,
      unplaced.map((a) => listStart[a] + position),
    );
    const placement = placeByProposals(step, options);
    unplaced.forEach((a, i) => {
      if (placement.choice[i] < 0) return;
      choice[a] = listStart[a] + position;
      if (quota) quota[a] = placement.quota![i];
    });
    left = withSeatsLeft(market, step, placement);
  }
}

/**
 * The Boston mechanism, or immediate acceptance (Abdulkadiroğlu and Sönmez, "School Choice: A
 * Mechanism Design Approach"). Programs admit for good those who list them first, then give the
 * seats left to those who list them second, and so on. It grants as many first choices as seats
 * allow, but is unstable and rewards misreporting. Reserves pass their unused seats on at each step.
 */
export const boston: Mechanism = /* @__PURE__ */ declared(
  /* @__PURE__ */ builtIn("boston", [
    "quotas",
    "sharedCaps",
    "admit-all",
    "reject-all",
    "tracks",
    "families",
    "minimumShares",
    "minimumEnrollment",
  ]),
  noEntries,
  (market, ties) => {
    const placement = runProcedure(market, ties, (stage) => placeAtOnce(stage, ties));
    return new MatchingResult(market, "the Boston mechanism", ties, placement);
  },
);
