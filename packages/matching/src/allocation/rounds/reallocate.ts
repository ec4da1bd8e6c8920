import type { Market } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { admittedByPool, seatsOnceHeld, withPoolSeats } from "../market/seat-ledger";
import type { TieOptions } from "../market/options";
import { type Placement, withScores } from "../market/pools";
import { placeByProposals } from "../proposals/proposals";

/** The seats that each pool may fill. What one quota holds beyond its seats, the program's others cannot offer. */
function seatsToFill(market: Market, placement: Placement): Int32Array {
  const K = market.quotas?.length ?? 1;
  const allHeld = admittedByPool(market, placement);
  const allSeats = seatsOnceHeld(market, allHeld);
  for (let p = 0; K > 1 && p < market.seats.length; p++) {
    const [held, seats] = [allHeld, allSeats].map((pools) => pools.subarray(p * K, (p + 1) * K));
    let excess = sum(held.map((count, k) => Math.max(0, count - seats[k])));
    if (excess > 0 && sum(held) >= market.seats[p]) seats.fill(0);
    for (let k = K - 1; k >= 0; k--) {
      const given = Math.max(0, Math.min(excess, seats[k] - held[k]));
      seats[k] -= given;
      excess -= given;
    }
  }
  return allSeats;
}

/** The market in which the choices given up are closed, and each seat held is guaranteed. */
function withGuarantees(
  market: Market,
  { choice, quota }: Placement,
  withdrawn: Uint8Array,
): Market {
  return withScores(market, (score, k) => {
    const later = score.slice();
    for (let c = 0; c < later.length; c++) if (withdrawn[c]) later[c] = NaN;
    for (let a = 0; a < choice.length; a++)
      if (choice[a] >= 0 && (quota?.[a] ?? 0) === k) later[choice[a]] = Infinity;
    return later;
  });
}

/** Fills the free seats by deferred acceptance, taking none from those who hold one. */
export function reallocate(
  market: Market,
  held: Placement,
  withdrawn: Uint8Array,
  options: TieOptions,
): Placement {
  // A move can hand a seat back to another quota, which then has it to offer.
  for (let seats = seatsToFill(market, held); ;) {
    held = placeByProposals(withGuarantees(withPoolSeats(market, seats), held, withdrawn), options);
    const offered = seats;
    seats = seatsToFill(market, held);
    if (seats.every((count, pool) => count === offered[pool])) return held;
  }
}
