// A pool is the seats of one quota at one program. With K quotas, pool p × K + k is quota k at
// program p. A market without quotas has one pool for each program.
import type { Market, Matching, Quota } from "@adm/core";

/** The name of the quota that holds the seats that no other quota has. */
export const OPEN = "open";

/** Each applicant's admitting choice and quota, or −1. */
export interface Placement {
  readonly choice: Int32Array;
  readonly quota?: Int32Array;
}

/** A placement with the choices that were given up, and the twins who have an extra seat. */
export type FinalPlacement = Placement & Pick<Matching, "withdrawn" | "withTwin">;

/** A market's quotas, or the one open quota of a market that has none. */
export function quotasOf({ quotas, seats, score, priority, limits }: Market): readonly Quota[] {
  return quotas ?? [{ name: OPEN, seats, score, priority, limits, passTo: -1 }];
}

/** The market with new scores in each quota, or in place of its own where it has no quotas. */
export function withScores(
  market: Market,
  scoreOf: (score: Float64Array, k: number) => Float64Array,
): Market {
  if (!market.quotas) return { ...market, score: scoreOf(market.score, 0) };
  const quotas = market.quotas.map((quota, k) => ({ ...quota, score: scoreOf(quota.score, k) }));
  return { ...market, quotas };
}

/** The position of the open quota, or of the last one if none has that name. */
export function openQuota(market: Market): number {
  const quotas = quotasOf(market);
  const k = quotas.findIndex(({ name }) => name === OPEN);
  return k < 0 ? quotas.length - 1 : k;
}

/** The seats of each pool with those passed on to it, given how many applicants ask for each pool. */
export function poolSeats(market: Market, asked?: Int32Array): Int32Array {
  const quotas = quotasOf(market);
  const K = quotas.length;
  const seats = new Int32Array(market.seats.length * K);
  for (let k = 0; k < K; k++) {
    const { seats: own, passTo } = quotas[k];
    for (let p = 0; p < own.length; p++) {
      const pool = p * K + k;
      seats[pool] += own[p];
      if (passTo >= 0) seats[p * K + passTo] += Math.max(0, seats[pool] - (asked?.[pool] ?? 0));
    }
  }
  return seats;
}

/** How shared caps nest: the innermost cap of each program and the next outer one of each cap, or −1. */
export interface CapTree {
  readonly capOf: Int32Array;
  readonly outer: Int32Array;
}

export function capTree({ seats, sharedCaps = [] }: Market): CapTree {
  const capOf = new Int32Array(seats.length).fill(-1);
  const outer = new Int32Array(sharedCaps.length).fill(-1);
  for (let cap = sharedCaps.length - 1; cap >= 0; cap--) {
    for (const p of sharedCaps[cap].programs) {
      outer[cap] = capOf[p];
      capOf[p] = cap;
    }
  }
  return { capOf, outer };
}

/** Whether a cap covers program `p`. No cap covers −1. */
export function covers({ capOf, outer }: CapTree, cap: number, p: number): boolean {
  let inner = p < 0 ? -1 : capOf[p];
  while (inner >= 0 && inner !== cap) inner = outer[inner];
  return inner === cap;
}

/** The outermost cap of each program, or −1. */
export function outermostCaps({ seats, sharedCaps = [] }: Market): Int32Array {
  const outermost = new Int32Array(seats.length).fill(-1);
  sharedCaps.forEach(({ programs }, cap) => {
    for (const p of programs) outermost[p] = cap;
  });
  return outermost;
}

/** The number of choices that name each program. */
export function demandOf({ seats, program }: Market): Int32Array {
  const demand = new Int32Array(seats.length);
  for (let c = 0; c < program.length; c++) demand[program[c]]++;
  return demand;
}
