import type { Market, Quota } from "@adm/core";
import { applicantOfChoices } from "../market/market-tables";
import { type Placement, poolSeats, quotasOf } from "../market/pools";
import type { TieBreaker } from "../market/tie-breaker";
import { chooseWithinLimits } from "./group-limits";
import { visitingOrder } from "./visiting-order";

/** Applicants enter in this many waves, roughly from the best down, so that few are displaced. */
const WAVES = 16;

/** Two lines that are each in order, as one. */
function merged(x: number[], y: number[], order: (c: number, d: number) => number): number[] {
  const line: number[] = [];
  let i = 0;
  for (const d of y) {
    while (i < x.length && order(x[i], d) < 0) line.push(x[i++]);
    line.push(d);
  }
  while (i < x.length) line.push(x[i++]);
  return line;
}

/** 1 for each choice in a line that a quota of program `p` keeps. */
function keptOf(line: number[], { score, limits }: Quota, seats: number, p: number): Uint8Array {
  if (!limits) return new Uint8Array(line.length).fill(1, 0, seats);
  const { member, exempt = Infinity } = limits;
  let first = 0;
  while (first < line.length && score[line[first]] >= exempt) first++;
  return chooseWithinLimits(
    line.map((c) => member[c]),
    first,
    seats,
    limits,
    p,
  );
}

/**
 * Deferred acceptance under horizontal reserves and ceilings. A pool then has no single cutoff, so
 * at each step it chooses anew from those whom it holds and those who ask. Its choices are
 * substitutable, so no rejection is regretted. A score of +∞ is never refused.
 */
export function placeWithinLimits(market: Market, lottery: TieBreaker): Placement {
  const { listStart, program } = market;
  const quotas = quotasOf(market);
  const K = quotas.length;
  const applicant = applicantOfChoices(market);
  const choice = listStart.slice(0, -1);
  const quota = new Int32Array(choice.length);
  /** With those passed on. They only fall. */
  const seats = poolSeats(market);
  const held = Array.from(seats, (): number[] => []);
  const asking = Array.from(seats, (): number[] => []);
  /** By pool and set of groups, the highest score refused. Anyone lower in the same groups would be too. */
  const bars = Array.from(seats, () => new Map<number, number>());
  const groupsOf = (c: number, k: number): number => quotas[k].limits?.member[c] ?? 0;
  const askedPrograms = new Set<number>();
  let waiting: number[] = [];

  const propose = (a: number): void => {
    for (; choice[a] < listStart[a + 1]; choice[a]++, quota[a] = 0) {
      for (const c = choice[a]; quota[a] < K; quota[a]++) {
        const pool = program[c] * K + quota[a];
        const s = quotas[quota[a]].score[c];
        if (Number.isNaN(s) || (seats[pool] === 0 && s < Infinity)) continue;
        if (s < (bars[pool].get(groupsOf(c, quota[a])) ?? -Infinity)) continue;
        asking[pool].push(c);
        askedPrograms.add(program[c]);
        return;
      }
    }
    choice[a] = -1;
    quota[a] = -1;
  };

  const choose = (p: number): void => {
    const offered = quotas.map((each) => each.seats[p]);
    for (const [k, { score, passTo }] of quotas.entries()) {
      const pool = p * K + k;
      if (asking[pool].length > 0 || offered[k] < seats[pool]) {
        const order = (c: number, d: number): number =>
          score[d] - score[c] || (lottery.before(applicant[c], c, applicant[d], d, p) ? -1 : 1);
        const line = merged(held[pool], asking[pool].splice(0).sort(order), order);
        const kept = keptOf(line, quotas[k], offered[k], p);
        seats[pool] = offered[k];
        held[pool] = line.filter((c, i) => kept[i] || score[c] === Infinity);
        // From the last up, so that each set of groups ends with its highest refusal as its bar.
        for (let i = line.length - 1; i >= 0; i--) {
          const c = line[i];
          if (kept[i] || score[c] === Infinity) continue;
          bars[pool].set(groupsOf(c, k), score[c]);
          quota[applicant[c]]++;
          waiting.push(applicant[c]);
        }
      }
      if (passTo >= 0) offered[passTo] += Math.max(0, offered[k] - held[pool].length);
    }
  };

  const order = visitingOrder(market);
  const wave = Math.ceil(order.length / WAVES);
  for (let from = 0; from < order.length || waiting.length > 0; from += wave) {
    waiting.forEach(propose);
    order.subarray(from, from + wave).forEach(propose);
    waiting = [];
    askedPrograms.forEach(choose);
    askedPrograms.clear();
  }
  return { choice, quota: market.quotas && quota };
}
