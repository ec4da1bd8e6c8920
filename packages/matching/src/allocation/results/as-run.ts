import type { Market } from "@adm/core";
import { sequence } from "@adm/core/numeric";
import { rankOf, valuesAt } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { type FinalPlacement, quotasOf } from "../market/pools";
import { ANY_SEAT, STAGE } from "../market/priority";
import { arrange, type Arranged, needsArranging } from "../procedure/arrange";

/** Who is where. Someone placed off their list has a program but no choice. */
export interface Seating extends FinalPlacement {
  readonly program: Int32Array;
}

/** A market and a seating in the numbering of the lists as the round ran them. */
export interface AsRun extends Partial<Arranged> {
  readonly market: Market;
  readonly seating: Seating;
}

/** The submitted rank of each choice of lists that were reordered. */
function ranksOf(submitted: Market, origin: Int32Array): Int32Array {
  const { listStart } = submitted;
  const rank = new Int32Array(origin.length);
  for (let a = 0; a + 1 < listStart.length; a++)
    for (let c = listStart[a]; c < listStart[a + 1]; c++) rank[c] = rankOf(submitted, a, origin[c]);
  return rank;
}

/**
 * The lists and priorities that a seating was decided on. Siblings' priority and joint lists follow
 * from where the earlier stages are seated, so this serves for an official allocation too.
 */
export function asRun(submitted: Market, seating: Seating, options: TieOptions): AsRun {
  if (!needsArranging(submitted)) return { market: submitted, seating };
  const arranged = arrange(submitted, sequence(seating.choice.length), seating.program, options);
  const { origin, guaranteed } = arranged;
  const position = new Int32Array(origin.length);
  for (let c = 0; c < origin.length; c++) position[origin[c]] = c;
  const choice = seating.choice.map((c) => (c < 0 ? -1 : position[c]));
  const { families } = submitted;
  const quotas = quotasOf(arranged.market);
  guaranteed?.forEach((c, a) => {
    if (c < 0 || c !== choice[a]) return;
    // The holder may sit in a quota that does not rank them, or above seats that an earlier stage filled.
    const { score } = quotas[seating.quota?.[a] ?? 0];
    if (seating.quota && Number.isNaN(score[c])) score[c] = ANY_SEAT;
    if (families?.sharedPrograms) score[c] += families.stage[a] * STAGE;
  });
  const { program, quota, withdrawn, withTwin } = seating;
  return {
    ...arranged,
    market: { ...arranged.market, rank: ranksOf(submitted, origin) },
    seating: {
      choice,
      program,
      quota,
      withTwin,
      withdrawn: withdrawn && valuesAt(withdrawn, origin),
    },
  };
}
