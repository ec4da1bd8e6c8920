// Equation 7 of Arenas, Calsamiglia and Loviglio: a person in group G gets the true score plus a
// normal draw with mean μ_G and standard deviation σ_G. One replicate draws one standard normal for
// each person and uses it in every setting, so that curves are smooth and differences are precise.
import { createRandom, type Matching, type Seed, type Task } from "@adm/core";
import { ranks, Sorter } from "@adm/core/numeric";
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
  private readonly sorter: Sorter;
  private readonly trueRanks: Float64Array;
  private readonly newRanks: Float64Array;
  private readonly sums: Float64Array;
  private baseline?: Matching;

  constructor(private readonly input: Omit<PerturbationInput, "batches">) {
    const { scores, cellCount } = input.sample;
    this.sorter = new Sorter(scores.length);
    this.trueRanks = ranks(scores);
    this.newRanks = new Float64Array(scores.length);
    this.sums = new Float64Array(cellCount * FIGURES);
  }

  /** Writes each subset's figures to `out`. */
  async measure(scores: Float64Array, out: Float64Array): Promise<Float64Array> {
    const { sample, seating, seed } = this.input;
    this.sums.fill(0);
    this.addRanks(scores);
    if (seating) {
      this.baseline ??= await matchWith(seating, sample.rows, sample.scores, seed);
      this.addSeats(this.baseline, await matchWith(seating, sample.rows, scores, seed));
    }
    sample.subsets.forEach(({ cells, size }, subset) => {
      for (let figure = 0; figure < FIGURES; figure++) {
        let total = 0;
        for (const cell of cells) total += this.sums[cell * FIGURES + figure];
        out[subset * FIGURES + figure] = total / size / (figure < NEW_SEAT ? scores.length : 1);
      }
    });
    return out;
  }

  private addRanks(scores: Float64Array): void {
    const { sums, trueRanks } = this;
    const { cells } = this.input.sample;
    const newRanks = this.sorter.ranks(scores, this.newRanks);
    for (let i = 0; i < cells.length; i++) {
      const shift = newRanks[i] - trueRanks[i];
      const at = cells[i] * FIGURES;
      sums[at + SHIFT] += shift;
      sums[at + DEVIATION] += Math.abs(shift);
    }
  }

  private addSeats(before: Matching, after: Matching): void {
    const { rows, cells } = this.input.sample;
    for (let i = 0; i < rows.length; i++) {
      const a = rows[i];
      if (after.program[a] === before.program[a]) continue;
      const at = cells[i] * FIGURES;
      if (after.program[a] >= 0) this.sums[at + NEW_SEAT]++;
      this.sums[
        at + ((after.rank[a] || Infinity) < (before.rank[a] || Infinity) ? WINNER : LOSER)
      ]++;
    }
  }
}

function perturb(
  { scores, levels, scenarios, unit }: Sample,
  { scenario, biasScale, sigma }: Setting,
  draws: Float64Array,
  out: Float64Array,
): Float64Array {
  const { bias, noise } = scenarios[scenario];
  const [shift, spread] = [unit * biasScale, unit * sigma];
  for (let i = 0; i < out.length; i++)
    out[i] = scores[i] + shift * bias[levels[i]] + spread * noise[levels[i]] * draws[i];
  return out;
}

/** The figures of every subset, for each setting of one batch. */
export const perturbationTask: Task<PerturbationInput, Float64Array> = (input) => {
  const { sample, batches, seed } = input;
  const comparison = new Comparison(input);
  const draws = new Float64Array(sample.rows.length);
  const scores = new Float64Array(sample.rows.length);
  const width = sample.subsets.length * FIGURES;
  let drawn = -1;
  return async (step) => {
    const replicate = Math.floor(step / batches.length);
    const batch = batches[step % batches.length];
    const out = new Float64Array(batch.length * width);
    for (const [k, setting] of batch.entries()) {
      if (drawn !== replicate) {
        const random = createRandom(seed, "perturbation", (drawn = replicate));
        for (let i = 0; i < draws.length; i++) draws[i] = random.normal();
      }
      await comparison.measure(
        perturb(sample, setting, draws, scores),
        out.subarray(k * width, (k + 1) * width),
      );
    }
    return out;
  };
};
