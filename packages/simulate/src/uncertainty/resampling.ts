// The cohorts that a study's intervals are taken over.
import { createRandom, type Families, type Market, type Seed } from "@adm/core";
import { drawCounts, repeatByCounts } from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";

/** What a resampled cohort is drawn from: single applicants, and whole families. */
export interface Units {
  /** One member of each, in an order that owes nothing to that of the rows. */
  readonly order: Int32Array;
  /** The member of `order` with whom each applicant is drawn, where there are families. */
  readonly drawnWith?: Int32Array;
}

/** `order` has every applicant. */
export function unitsOf(order: Int32Array, families?: Families): Units {
  if (!families) return { order };
  const firstOf = new Map<number, number>();
  const drawnWith = new Int32Array(order.length);
  for (const a of order) {
    const family = families.family[a];
    if (family >= 0 && !firstOf.has(family)) firstOf.set(family, a);
    drawnWith[a] = firstOf.get(family) ?? a;
  }
  return { order: order.filter((a) => drawnWith[a] === a), drawnWith };
}

/** How often each applicant is in one replicate's cohort, and the applicant behind each copy, in order. */
export function drawCohort(
  { order, drawnWith }: Units,
  seed: Seed,
  replicate: number,
): { counts: Int32Array; drawn: Int32Array } {
  const drawn = drawCounts(createRandom(seed, "cohort", replicate), order.length);
  const own = new Int32Array(drawnWith?.length ?? order.length);
  for (let i = 0; i < order.length; i++) own[order[i]] = drawn[i];
  const counts = drawnWith ? drawnWith.map((a) => own[a]) : own;
  return { counts, drawn: repeatByCounts(counts) };
}

/** 1 for each choice whose score nobody else has at its program. */
function untied({ program }: Market, score: Float64Array): Uint8Array {
  const lone = new Uint8Array(score.length).fill(1);
  const last = new Map<number, number>();
  for (const c of argsort(score)) {
    const before = last.get(program[c]) ?? -1;
    if (score[before] === score[c]) for (const tied of [before, c]) lone[tied] = 0;
    last.set(program[c], c);
  }
  return lone;
}

/**
 * The function that keeps someone who ties with nobody from tying with their own copies, which a tie
 * rule would admit or refuse together. It lowers the later copies' scores in their last digit.
 */
export function copySeparator(market: Market): (copied: Market, drawn: Int32Array) => Market {
  const lone = (market.quotas ?? [market]).map(({ score }) => untied(market, score));
  return (copied, drawn) => {
    const apart = (scores: Float64Array, k: number): Float64Array => {
      const score = scores.slice();
      const { listStart } = copied;
      for (let i = 1; i < drawn.length; i++) {
        if (drawn[i] !== drawn[i - 1]) continue;
        for (let place = 0; place < listStart[i + 1] - listStart[i]; place++) {
          const above = score[listStart[i - 1] + place];
          if (lone[k][market.listStart[drawn[i]] + place])
            score[listStart[i] + place] = above - Math.max(1, Math.abs(above)) * Number.EPSILON;
        }
      }
      return score;
    };
    if (!copied.quotas) return { ...copied, score: apart(copied.score, 0) };
    return {
      ...copied,
      quotas: copied.quotas.map((quota, k) => ({ ...quota, score: apart(quota.score, k) })),
    };
  };
}
