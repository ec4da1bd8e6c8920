// Equation 7 of Arenas, Calsamiglia and Loviglio: a person in group G gets the true score plus a
// normal draw with mean μ_G and standard deviation σ_G. One replicate draws one standard normal for
// each person and uses it in every setting, so that curves are smooth and differences are precise.
import { createRandom, type Matching, type Random, type Seed, type Task } from "@adm/core";
import { Ranker, type Spread, spreadOf } from "./ranker";
import type { Sample } from "./sample";
import { matchWith, type Seating } from "./seating";

/** The figures of one subset, in this order. All are means over its people. */
export const [SHIFT, DEVIATION, NEW_SEAT, WINNER, LOSER, FIGURES] = [0, 1, 2, 3, 4, 5];

export interface Setting {
  readonly scenario: number;
  readonly biasScale: number;
  readonly sigma: number;
}

export interface PerturbationInput {
  readonly sample: Sample;
  /** The settings in batches. A step of the job is one batch of one replicate. */
  readonly batches: readonly (readonly Setting[])[];
  readonly seating?: Seating;
  readonly seed: Seed;
}

/** Compares other scores of the same people with the true ones. */
export class Comparison {
  private readonly ranker: Ranker;
  private readonly trueRanks: Int32Array;
  private readonly sums: Float64Array;
  private baseline?: Matching;

  constructor(private readonly input: Omit<PerturbationInput, "batches">) {
    const { scores, cellStart } = input.sample;
    const truth = spreadOf(scores);
    this.ranker = new Ranker(scores.length);
    this.trueRanks = this.ranker.rank(truth, truth, 0).doubledRanks();
    this.sums = new Float64Array((cellStart.length - 1) * FIGURES);
  }

  /** Writes to `out` each subset's figures for the scores `base + sigma × noise`. */
  async measure(out: Float64Array, base: Spread, noise = base, sigma = 0): Promise<Float64Array> {
    const { sample, seating, seed } = this.input;
    const { rows, cellStart, subsets } = sample;
    this.ranker.rank(base, noise, sigma);
    this.sums.fill(0);
    for (let cell = 0; cell + 1 < cellStart.length; cell++)
      this.sums.set(
        this.ranker.changes(this.trueRanks, cellStart[cell], cellStart[cell + 1]),
        cell * FIGURES + SHIFT,
      );
    if (seating) {
      this.baseline ??= await matchWith(seating, rows, sample.scores, seed);
      this.addSeats(this.baseline, await matchWith(seating, rows, this.ranker.scores, seed));
    }
    subsets.forEach(({ cells, size }, subset) => {
      for (let figure = 0; figure < FIGURES; figure++) {
        let total = 0;
        for (const cell of cells) total += this.sums[cell * FIGURES + figure];
        out[subset * FIGURES + figure] = total / size / (figure < NEW_SEAT ? rows.length : 1);
      }
    });
    return out;
  }

  private addSeats(before: Matching, after: Matching): void {
    const { rows, cellStart } = this.input.sample;
    for (let i = 0, cell = 0; i < rows.length; i++) {
      while (i >= cellStart[cell + 1]) cell++;
      const a = rows[i];
      if (after.program[a] === before.program[a]) continue;
      const wins = (after.rank[a] || Infinity) < (before.rank[a] || Infinity);
      if (after.program[a] >= 0) this.sums[cell * FIGURES + NEW_SEAT]++;
      this.sums[cell * FIGURES + (wins ? WINNER : LOSER)]++;
    }
  }
}

/** The biased scores of a setting, and one replicate's noise at a sigma of 1. */
function disrupt(
  sample: Sample,
  { scenario, biasScale }: Setting,
  random: Random,
): [base: Spread, noise: Spread] {
  const { scores, levels, unit, byScore } = sample;
  const { bias, noise } = sample.scenarios[scenario];
  const biased = new Float64Array(scores.length);
  const draws = new Float64Array(scores.length);
  // Drawing in order of score keeps a person's noise the same whatever the groups and the row order.
  for (let k = 0; k < byScore.length; k++) {
    const i = byScore[k];
    biased[i] = scores[i] + unit * biasScale * bias[levels[i]];
    draws[i] = unit * noise[levels[i]] * random.normal();
  }
  return [spreadOf(biased), spreadOf(draws)];
}

/** The figures of every subset, for each setting of one batch. */
export const perturbationTask: Task<PerturbationInput, Float64Array> = (input) => {
  const { sample, batches, seed } = input;
  const comparison = new Comparison(input);
  const width = sample.subsets.length * FIGURES;
  let last: { key: string; parts: [Spread, Spread] } | undefined;
  return async (step) => {
    const replicate = Math.floor(step / batches.length);
    const batch = batches[step % batches.length];
    const out = new Float64Array(batch.length * width);
    for (const [k, setting] of batch.entries()) {
      const key = `${replicate} ${setting.scenario} ${setting.biasScale}`;
      if (last?.key !== key)
        last = {
          key,
          parts: disrupt(sample, setting, createRandom(seed, "perturbation", replicate)),
        };
      await comparison.measure(
        out.subarray(k * width, (k + 1) * width),
        ...last.parts,
        setting.sigma,
      );
    }
    return out;
  };
};
