import type { Market } from "@adm/core";
import { type Placement, poolSeats, quotasOf } from "./pools";

/** How many applicants each pool admits. */
export function admittedByPool(market: Market, { choice, quota }: Placement): Int32Array {
  const K = quotasOf(market).length;
  const admitted = new Int32Array(market.seats.length * K);
  for (let a = 0; a < choice.length; a++)
    if (choice[a] >= 0) admitted[market.program[choice[a]] * K + (quota?.[a] ?? 0)]++;
  return admitted;
}

/** Each pool's own seats, once those that were passed on and are now held belong to their holder's pool. */
export function seatsOnceHeld(market: Market, held: Int32Array): Int32Array {
  const quotas = quotasOf(market);
  const K = quotas.length;
  const seats = held.map((_, pool) => quotas[pool % K].seats[Math.floor(pool / K)]);
  const feeds = (from: number, k: number): boolean =>
    from === k || (from >= 0 && feeds(quotas[from].passTo, k));
  for (let pool = 0; pool < seats.length; pool++) {
    const k = pool % K;
    for (let from = k - 1; from >= 0 && seats[pool] < held[pool]; from--) {
      const source = pool - k + from;
      const moved = Math.min(held[pool] - seats[pool], seats[source] - held[source]);
      if (moved <= 0 || !feeds(from, k)) continue;
      seats[source] -= moved;
      seats[pool] += moved;
    }
  }
  return seats;
}

/** Each pool's seats under a placement, where a reserve keeps only those that it fills. They add up to the market's. */
export function settledSeats(market: Market, placement: Placement): Int32Array {
  const quotas = quotasOf(market);
  const admitted = admittedByPool(market, placement);
  return poolSeats(market, admitted).map((seats, pool) =>
    quotas[pool % quotas.length].passTo < 0 ? seats : Math.min(seats, admitted[pool]),
  );
}

/**
 * Places applicants by a mechanism that cannot pass seats on as it runs. It starts with `seats` in
 * the pools, and runs again until no reserve has a seat that it does not fill.
 */
export function passingSeatsOn(
  market: Market,
  seats: Int32Array,
  place: (seats: Int32Array) => Placement,
): Placement {
  for (;;) {
    const placement = place(seats);
    if (!market.quotas) return placement;
    const settled = settledSeats(withPoolSeats(market, seats), placement);
    if (settled.every((count, pool) => count === seats[pool])) return placement;
    seats = settled;
  }
}

/** Each pool's own seats, before any are passed on. */
export function ownSeats(market: Market): Int32Array {
  const quotas = quotasOf(market);
  const K = quotas.length;
  return new Int32Array(market.seats.length * K).map(
    (_, pool) => quotas[pool % K].seats[Math.floor(pool / K)],
  );
}

/** The market with these seats in its pools. */
export function withPoolSeats(market: Market, pools: Int32Array): Market {
  if (!market.quotas) return { ...market, seats: pools };
  const K = market.quotas.length;
  const quotas = market.quotas.map((quota, k) => ({
    ...quota,
    seats: market.seats.map((_, p) => pools[p * K + k]),
  }));
  const seats = market.seats.map((_, p) => quotas.reduce((sum, { seats }) => sum + seats[p], 0));
  return { ...market, seats, quotas };
}
