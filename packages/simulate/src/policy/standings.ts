// Winners and losers go by rank while every policy has the same lists. Once applicants choose other
// lists, ranks no longer compare, and each placement needs a worth of its own.
import type { Market } from "@adm/core";
import type { Policy } from "./policy";

/** What program `p` is worth to applicant `a`; more is better. */
export type Worth = (a: number, p: number) => number;

/** How to value placements, or undefined where their ranks do. `market` has the submitted lists. */
export function worthUnder(market: Market, policies: readonly Policy[]): Worth | undefined {
  if (!policies.some(({ lists }) => lists)) return undefined;
  const { applicantIds, programIds, listStart, program } = market;
  const strategy = policies.find(({ lists }) => lists?.utility)?.lists;
  if (strategy) return (a, p) => strategy.utility?.(applicantIds[a], programIds[p]) ?? NaN;
  return (a, p) => {
    let c = listStart[a];
    while (c < listStart[a + 1] && program[c] !== p) c++;
    return listStart[a] - c;
  };
}

/**
 * Orders each applicant's programs under the policies, from 1 for the best and with 0 for none.
 * Where two are worth the same, the one of the earlier policy counts as better.
 */
export function standingsOf(
  programs: readonly Int32Array[],
  worthOf: (policy: number, a: number) => number,
): Int32Array[] {
  const standings = programs.map(({ length }) => new Int32Array(length));
  const worth = new Float64Array(programs.length);
  const first = new Int32Array(programs.length);
  for (let a = 0; a < programs[0].length; a++) {
    for (let k = 0; k < programs.length; k++) {
      for (first[k] = 0; programs[first[k]][a] !== programs[k][a];) first[k]++;
      if (programs[k][a] >= 0 && first[k] === k) worth[k] = worthOf(k, a);
    }
    for (let k = 0; k < programs.length; k++) {
      if (programs[k][a] < 0) continue;
      const own = first[k];
      standings[k][a] = 1;
      for (let j = 0; j < programs.length; j++) {
        if (first[j] !== j || programs[j][a] < 0) continue;
        if (worth[j] > worth[own] || (worth[j] === worth[own] && j < own)) standings[k][a]++;
      }
    }
  }
  return standings;
}
