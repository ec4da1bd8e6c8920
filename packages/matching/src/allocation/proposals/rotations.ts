import type { Market } from "@adm/core";
import { type Placement, poolSeats, quotasOf } from "../market/pools";
import { admittedByPool } from "../market/seat-ledger";
import type { TieBreaker } from "../market/tie-breaker";
import { HeldApplicants } from "./held-applicants";
import { roomOf } from "./pool-proposals";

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
export function eliminateRotations(
  market: Market,
  placement: Placement,
  lottery: TieBreaker,
): Placement {
  const { listStart, program } = market;
  const { choice, quota } = placement;
  const quotas = quotasOf(market);
  const K = quotas.length;
  const counts = admittedByPool(market, placement);
  /** Each pool's seats, with those passed on to it. */
  const offered = poolSeats(market, counts);
  const held = new HeldApplicants(
    market.quotas ? roomOf(market, offered, K, 1) : counts,
    program,
    lottery,
  );
  for (let a = 0; a < choice.length; a++) {
    const c = choice[a];
    const k = quota ? quota[a] : 0;
    if (c >= 0) held.append(program[c] * K + k, quotas[k].score[c], a, c);
  }
  for (let pool = 0; pool < counts.length; pool++) held.arrange(pool);
  const state = new Uint8Array(counts.length);
  const isFull = (pool: number): boolean => held.size[pool] >= offered[pool];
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
      if (!isFull(pool) || held.beats(s, a, c, held.start[pool])) return next;
    }
    return -1;
  };
  const poolOf = (next: number): number => program[Math.floor(next / K)] * K + (next % K);

  /** The pool that a seat is passed on to, or −1. */
  const heirOf = (pool: number): number => {
    const { passTo } = quotas[pool % K];
    return passTo < 0 ? -1 : pool - (pool % K) + passTo;
  };

  /** The pool that releases its lowest applicant if someone enters at `next`: that one, or the one that has its unused seats. */
  const releasing = (next: number): number => {
    let pool = next < 0 ? -1 : poolOf(next);
    while (pool >= 0 && !isFull(pool)) pool = heirOf(pool);
    return pool;
  };

  /** A reserve that a rotation may have filled joins these. */
  const unvisited = Array.from(counts.keys());
  const rotate = (cycle: readonly number[]): void => {
    const moves = cycle.map((pool) => {
      const next = nextOf(lowestOf(pool));
      return { a: lowestOf(pool), next, last: releasing(next) };
    });
    for (const pool of cycle) {
      held.pop(pool);
      state[pool] = 0;
    }
    for (const { a, next, last } of moves) {
      const [c, k] = [Math.floor(next / K), next % K];
      held.push(poolOf(next), quotas[k].score[c], a, c);
      for (let pool = poolOf(next); pool !== last; pool = heirOf(pool)) offered[heirOf(pool)]--;
      if (poolOf(next) !== last) unvisited.push(poolOf(next));
      choice[a] = c;
      if (quota) quota[a] = k;
      passed[a] = 0;
    }
  };

  const path: number[] = [];
  const follow = (first: number): void => {
    while (state[first] !== FINAL && isFull(first) && held.size[first] > 0) {
      if (path.length === 0) path.push(first);
      const pool = path[path.length - 1];
      state[pool] = ON_PATH;
      const target = releasing(nextOf(lowestOf(pool)));
      if (target < 0 || state[target] === FINAL) state[path.pop() as number] = FINAL;
      else if (state[target] === ON_PATH) rotate(path.splice(path.lastIndexOf(target)));
      else path.push(target);
    }
  };
  for (const pool of unvisited) follow(pool);
  return placement;
}
