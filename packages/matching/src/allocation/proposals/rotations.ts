import type { Market } from "@adm/core";
import { type Placement, poolSeats, quotasOf } from "../market/pools";
import { admittedByPool } from "../market/seat-ledger";
import type { TieBreaker } from "../market/tie-breaker";
import { HeldApplicants } from "./held-applicants";

const [ON_PATH, FINAL] = [1, 2];

/**
 * Turns the applicant-optimal stable placement into the program-optimal one, in place, by eliminating
 * rotations (Gusfield and Irving, "The Stable Marriage Problem: Structure and Algorithms").
 *
 * Each full pool points to the next pool that would take its lowest applicant. Along a cycle they all
 * move, which keeps the placement stable and improves each pool. A pool is final once its pointer
 * leads nowhere, to an empty seat or to a final pool. The two extremes mostly differ for very few
 * applicants, so this is far less work than letting the programs propose.
 */
export function eliminateRotations(market: Market, placement: Placement, lottery: TieBreaker): Placement {
  const { listStart, program } = market;
  const { choice, quota } = placement;
  const quotas = quotasOf(market);
  const K = quotas.length;
  const counts = admittedByPool(market, placement);
  const held = new HeldApplicants(counts, program, lottery);
  for (let a = 0; a < choice.length; a++) {
    const c = choice[a];
    const k = quota ? quota[a] : 0;
    if (c >= 0) held.append(program[c] * K + k, quotas[k].score[c], a, c);
  }
  // A reserve that passes seats on has room for anyone who asks.
  const offered = poolSeats(market, counts);
  const state = Uint8Array.from(counts, (count, pool) => (count === 0 || count < offered[pool] ? FINAL : 0));
  for (let pool = 0; pool < counts.length; pool++) if (state[pool] !== FINAL) held.arrange(pool);
  /** For each applicant, how many pairs of a choice and a quota after their own would not take them. */
  const passed = new Int32Array(choice.length);
  const lowestOf = (pool: number): number => held.entry[2 * held.start[pool]];

  /** The next choice and quota that would take applicant `a`, as choice × K + quota, or −1. */
  const nextOf = (a: number): number => {
    const own = choice[a] * K + (quota ? quota[a] : 0);
    for (let next = own + 1 + passed[a]; next < listStart[a + 1] * K; next++, passed[a]++) {
      const c = Math.floor(next / K);
      const pool = program[c] * K + (next % K);
      const s = quotas[next % K].score[c];
      if (Number.isNaN(s) || offered[pool] === 0) continue;
      if (counts[pool] < offered[pool] || held.beats(s, a, c, held.start[pool])) return next;
    }
    return -1;
  };
  const poolOf = (next: number): number => program[Math.floor(next / K)] * K + (next % K);

  const rotate = (cycle: readonly number[]): void => {
    const moves = cycle.map((pool) => ({ a: lowestOf(pool), next: nextOf(lowestOf(pool)) }));
    for (const { a, next } of moves) {
      const [c, k] = [Math.floor(next / K), next % K];
      held.replaceTop(poolOf(next), quotas[k].score[c], a, c);
      state[poolOf(next)] = 0;
      choice[a] = c;
      if (quota) quota[a] = k;
      passed[a] = 0;
    }
  };

  const path: number[] = [];
  for (let first = 0; first < counts.length; first++) {
    while (state[first] !== FINAL) {
      if (path.length === 0) path.push(first);
      const pool = path[path.length - 1];
      state[pool] = ON_PATH;
      const next = nextOf(lowestOf(pool));
      if (next < 0 || state[poolOf(next)] === FINAL) state[path.pop() as number] = FINAL;
      else if (state[poolOf(next)] === ON_PATH) rotate(path.splice(path.lastIndexOf(poolOf(next))));
      else path.push(poolOf(next));
    }
  }
  return placement;
}
