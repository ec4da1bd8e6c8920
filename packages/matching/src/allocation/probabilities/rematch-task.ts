import { createRandom, type Market, type Matching, type Seed, type Task } from "@adm/core";
import { resampleMarket } from "../market/resample";
import { allocate, type Allocation } from "../rounds/allocate";
import { standingOf } from "../results/standing";

/** What the replicates of `admissionProbabilities` share. */
export interface RematchInput {
  readonly market: Market;
  readonly allocation: Allocation;
  readonly resample: boolean;
  readonly seed: Seed;
}

/** One run of the mechanism, told in the original market's numbering. */
export interface Rematch {
  /** The applicant that each member of the run's cohort is a copy of. */
  readonly applicants: Int32Array;
  /** The choice that admitted each member, or −1. */
  readonly choice: Int32Array;
  /** Each pool's cutoff: −∞ with room for all, and ∞ with room for none. */
  readonly cutoff: Float64Array;
  /** The share admitted of those who asked for the pool with exactly its cutoff. */
  readonly atCutoff: Float64Array;
}

function bars(matching: Matching): Pick<Rematch, "cutoff" | "atCutoff"> {
  const standing = standingOf(matching);
  const {
    market,
    seating: { choice },
  } = standing;
  const K = standing.quotas.length;
  const cutoff = standing.lowest.map((_, pool) => {
    const lowest = standing.cutoff(pool);
    if (!Number.isNaN(lowest)) return lowest;
    return standing.admitted[pool] < standing.seats[pool] && standing.refused[pool] === 0
      ? -Infinity
      : standing.lowest[pool];
  });
  const [won, lost] = [new Int32Array(cutoff.length), new Int32Array(cutoff.length)];
  for (let a = 0; a < choice.length; a++) {
    if (choice[a] >= 0 && standing.scoreOf(a) === cutoff[standing.poolOf(a)])
      won[standing.poolOf(a)]++;
    for (let k = 0; k < K; k++) {
      const { score } = standing.quotas[k];
      for (let c = market.listStart[a], end = standing.preferredEnd(a); c < end; c++)
        if (score[c] === cutoff[market.program[c] * K + k]) lost[market.program[c] * K + k]++;
    }
  }
  return {
    cutoff,
    atCutoff: cutoff.map((_, pool) => (lost[pool] ? won[pool] / (won[pool] + lost[pool]) : 1)),
  };
}

/** A cohort of the same size drawn with replacement, in the order of the original. */
function resampled(count: number, seed: Seed, replicate: number): Int32Array {
  const random = createRandom(seed, "resampled cohort", replicate);
  const copies = new Int32Array(count);
  for (let i = 0; i < count; i++) copies[random.integer(count)]++;
  const applicants = new Int32Array(count);
  for (let a = 0, next = 0; a < count; a++)
    for (let left = copies[a]; left > 0; left--) applicants[next++] = a;
  return applicants;
}

/** Runs the mechanism with a new lottery, and if asked on a resampled cohort. */
export const rematch: Task<RematchInput, Rematch> = ({ market, allocation, resample, seed }) => {
  const everyone = new Int32Array(market.applicantIds.length).map((_, a) => a);
  return (replicate) => {
    const applicants = resample ? resampled(everyone.length, seed, replicate) : everyone;
    const cohort = resample ? resampleMarket(market, applicants) : market;
    const matching = allocate(cohort, { ...allocation, seed: `${seed} ${replicate}` });
    const choice = matching.choice.slice();
    for (let i = 0; i < choice.length; i++)
      if (choice[i] >= 0) choice[i] += market.listStart[applicants[i]] - cohort.listStart[i];
    return { applicants, choice, ...bars(matching) };
  };
};
