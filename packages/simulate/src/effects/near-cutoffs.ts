import type { Matching } from "@adm/core";
import type { ScoreCutoffs } from "./score-cutoffs";

/** An applicant for whom a few points decided an offer. */
export interface NearCutoff {
  readonly applicant: number;
  /** The pool whose cutoff decided it. */
  readonly pool: number;
  /** Whether clearing the cutoff gives the offer. If not, it gives a favorite outside the treated programs. */
  readonly clearingOffers: boolean;
  /** Where the applicant stands in their window, from −1 to 1. Above 0 they clear the cutoff. */
  readonly position: number;
}

/** A cutoff at which an applicant's placement would change, were all their scores to rise or fall together. */
interface Boundary {
  margin: number;
  pool: number;
  readonly choice: number;
  /** Whether missing it could take the applicant into or out of the treated programs. */
  pivotal: boolean;
}

/**
 * Goes down one list, and through the quotas of each program. A pool can place the applicant only if
 * they are nearer to clearing it than any before it, so the boundaries are the record margins.
 * A pool where only the lottery decides is passed over: it is one of the places to fall back on.
 */
function boundariesOf(
  a: number,
  { market: { listStart, program } }: Matching,
  cutoffs: ScoreCutoffs,
  treated: Uint8Array,
): Boundary[] {
  const K = cutoffs.rankings.length;
  const boundaries: Boundary[] = [];
  let last: Boundary | undefined;
  for (let c = listStart[a]; c < listStart[a + 1]; c++) {
    for (let k = 0; k < K; k++) {
      const pool = program[c] * K + k;
      const margin = cutoffs.margin(c, k, pool);
      if (margin <= (last?.margin ?? -Infinity)) continue;
      if (last && treated[program[c]] !== treated[program[last.choice]]) last.pivotal = true;
      if (Number.isNaN(margin)) continue;
      if (last?.choice === c) {
        // A second quota of the same program leads to the same placement.
        last.margin = margin;
        last.pool = pool;
      } else {
        last = { margin, pool, choice: c, pivotal: false };
        boundaries.push(last);
      }
      if (margin === Infinity) return boundaries;
    }
  }
  // Below the last boundary the applicant has no place.
  if (last && treated[program[last.choice]]) last.pivotal = true;
  return boundaries;
}

/**
 * The applicants whose offer turned on a cutoff within a bandwidth of their score, so that in the
 * limit it is a coin toss: Abdulkadiroğlu, Angrist, Narita and Pathak, "Breaking Ties".
 *
 * The paper lets the windows shrink until no two overlap. Here each applicant's window stops where
 * their next boundary, or its window, begins, and is equally wide on both sides. Whoever stands
 * exactly on a cutoff is left out, since their own score is what set it.
 */
export function findNearCutoffs(
  matching: Matching,
  cutoffs: ScoreCutoffs,
  treated: Uint8Array,
): NearCutoff[] {
  const near: NearCutoff[] = [];
  if (!cutoffs.screened.includes(1)) return near;
  const { market, choice: received } = matching;
  for (let a = 0; a < received.length; a++) {
    const boundaries = boundariesOf(a, matching, cutoffs, treated);
    for (let at = 0; at < boundaries.length; at++) {
      const { margin, pool, choice, pivotal } = boundaries[at];
      const wonEarlier = received[a] >= 0 && received[a] < choice;
      if (!pivotal || !cutoffs.screened[pool] || wonEarlier || margin === 0) continue;
      const room = (other?: Boundary): number =>
        other ? Math.abs(other.margin - margin) / (other.pivotal ? 2 : 1) : 1;
      const position = margin / Math.min(1, room(boundaries[at - 1]), room(boundaries[at + 1]));
      // Rounding must not let in a score on the edge on one side alone.
      if (!(Math.abs(position) < 1 - 1e-9)) continue;
      near.push({
        applicant: a,
        pool,
        clearingOffers: treated[market.program[choice]] === 1,
        position,
      });
    }
  }
  return near;
}
