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
  quotas.forEach(({ score }, k) => {
    const ascending = argsort(score);
    const programs = ascending.map((c) => (Number.isNaN(score[c]) ? -1 : program[c]));
    const { start, rows } = groupRows(programs, market.seats.length);
    for (let p = 0; p < market.seats.length; p++) {
      next[p * K + k] = used;
      for (let i = start[p + 1] - 1; i >= start[p];) {
        const first = used;
        const s = score[ascending[rows[i]]];
        while (i >= start[p] && score[ascending[rows[i]]] === s)
          choices[used++] = ascending[rows[i--]];
        if (used - first > 1) choices.subarray(first, used).sort(byLottery);
      }
      end[p * K + k] = used;
    }
  });
  return { next, end, choices, applicant };
}
