import { createRandom, type Market, type Seed, type Task } from "@adm/core";
import { repeatByCounts } from "@adm/core/authoring";
import { drawCopies } from "../market/draw-copies";
import { resampleMarket } from "../market/resample";
import { allocate, type Allocation } from "../rounds/allocate";
import { Margins, NO_SEAT, ROOM } from "./margins";

/** What the replicates of `admissionProbabilities` share. */
export interface RematchInput {
  readonly market: Market;
  readonly allocation: Allocation;
  readonly resample: boolean;
  readonly seed: Seed;
}

/** In place of a choice: the applicant was in this run's cohort twice or more, or not at all. */
export const NOT_COUNTED = -2;
/** In place of a rival's choice: {@link ROOM} and {@link NO_SEAT}. */
export const RIVAL_CODES = { [ROOM]: -1, [NO_SEAT]: -2 };

/** Whom one more applicant would have had to beat in each pool of a run. */
export interface RunCutoffs {
  /** The rival's choice, or one of the {@link RIVAL_CODES}. */
  readonly choice: Int32Array;
  /** The quota in which the rival was admitted. */
  readonly quota: Int32Array;
  /** The share of all lottery draws that go before the rival's. */
  readonly draw: Float64Array;
}

/** One run of the mechanism, told in the original market's numbering. */
export interface Rematch {
  /** The choice that admitted each applicant, −1, or {@link NOT_COUNTED}. */
  readonly choice: Int32Array;
  /** 1 for each choice of a counted applicant that reached a cutoff. */
  readonly reached: Uint8Array;
  readonly cutoffs: RunCutoffs;
}

/** How often each applicant is in the cohort of one run. */
export function copiesInRun({ market, resample, seed }: RematchInput, run: number): Float64Array {
  if (!resample) return new Float64Array(market.applicantIds.length).fill(1);
  return drawCopies(market, createRandom(seed, "resampled cohort", run));
}

function cutoffsOf(margins: Margins, original: (c: number) => number): RunCutoffs {
  const { standing, lottery, applicant } = margins;
  const pools = standing.seats.length;
  const [choice, quota] = [new Int32Array(pools), new Int32Array(pools)];
  const draw = new Float64Array(pools);
  for (let pool = 0; pool < pools; pool++) {
    const rival = margins.rivalIn(pool);
    if (typeof rival === "string") {
      choice[pool] = RIVAL_CODES[rival];
      continue;
    }
    choice[pool] = original(rival.c);
    quota[pool] = rival.k;
    // A draw is a signed number of 32 bits.
    draw[pool] = lottery.draw(applicant[rival.c], standing.market.program[rival.c]) / 2 ** 32 + 0.5;
  }
  return { choice, quota, draw };
}

/**
 * Runs the mechanism with a new lottery, and if asked on a resampled cohort. A run counts for those
 * who are in it exactly once: their rivals are then a resample of the others, and never themselves.
 */
export const rematch: Task<RematchInput, Rematch> = (input) => (run) => {
  const { market, allocation, resample, seed } = input;
  const copies = copiesInRun(input, run);
  const members = repeatByCounts(copies);
  const cohort = resample ? resampleMarket(market, members) : market;
  const matching = allocate(cohort, { ...allocation, seed: `${seed} ${run}` });
  const margins = new Margins(matching);
  const { origin } = margins.standing;
  const shift = (member: number): number =>
    market.listStart[members[member]] - cohort.listStart[member];
  const original = (c: number): number => (origin?.[c] ?? c) + shift(margins.applicant[c]);

  const choice = new Int32Array(copies.length).fill(NOT_COUNTED);
  const reached = new Uint8Array(market.program.length);
  const { listStart } = margins.standing.market;
  for (let member = 0; member < members.length; member++) {
    if (copies[members[member]] !== 1) continue;
    const [own, by] = [matching.choice[member], shift(member)];
    choice[members[member]] = own < 0 ? -1 : own + by;
    for (let c = listStart[member]; c < listStart[member + 1]; c++)
      if (margins.reaches(c)) reached[(origin?.[c] ?? c) + by] = 1;
  }
  return { choice, reached, cutoffs: cutoffsOf(margins, original) };
};
