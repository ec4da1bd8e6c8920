import type { Market } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";
import { TieBreaker } from "../market/tie-breaker";
import { applicantOfChoices } from "../market/market-tables";
import { quotasOf } from "../market/pools";
import type { TieOptions } from "../market/options";

/** Each pool's eligible choices in order of priority: `choices[next[pool]]` up to `choices[end[pool]]`. */
export interface Queues {
  readonly next: Int32Array;
  readonly end: Int32Array;
  readonly choices: Int32Array;
  /** The applicant of each of the market's choices. */
  readonly applicant: Int32Array;
}

/** Sorts a range. Most are a few long, where calling the built-in sort takes longer than the work. */
function sortTied(
  choices: Int32Array,
  from: number,
  to: number,
  compare: (c: number, d: number) => number,
): void {
  if (to - from > 12) return void choices.subarray(from, to).sort(compare);
  for (let i = from + 1; i < to; i++) {
    const c = choices[i];
    let at = i;
    for (; at > from && compare(c, choices[at - 1]) < 0; at--) choices[at] = choices[at - 1];
    choices[at] = c;
  }
}

/** Ranks the applicants of every pool, with ties broken by the lottery. */
export function queuesOf(market: Market, options: TieOptions): Queues {
  const { program } = market;
  const quotas = quotasOf(market);
  const K = quotas.length;
  const lottery = new TieBreaker(market, options);
  const applicant = applicantOfChoices(market);
  const byLottery = (c: number, d: number): number =>
    lottery.before(applicant[c], c, applicant[d], d, program[c]) ? -1 : 1;
  const next = new Int32Array(market.seats.length * K);
  const end = new Int32Array(next.length);
  const choices = new Int32Array(program.length * K);
  let used = 0;
  const { start, rows } = groupRows(program, market.seats.length);
  quotas.forEach(({ score }, k) => {
    for (let p = 0; p < market.seats.length; p++) {
      // One program's scores are sorted in the processor's cache. Blanks come last.
      const own = rows.subarray(start[p], start[p + 1]);
      const keys = new Float64Array(own.length);
      for (let i = 0; i < own.length; i++) keys[i] = -score[own[i]];
      const order = argsort(keys);
      next[p * K + k] = used;
      for (let i = 0; i < order.length && !Number.isNaN(keys[order[i]]);) {
        const [first, key] = [used, keys[order[i]]];
        while (i < order.length && keys[order[i]] === key) choices[used++] = own[order[i++]];
        sortTied(choices, first, used, byLottery);
      }
      end[p * K + k] = used;
    }
  });
  return { next, end, choices, applicant };
}
