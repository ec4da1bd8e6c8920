import type { LongCallOptions, Random } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { mean, sum, sumOfSquares } from "@adm/core/numeric";
import { Alternating } from "./alternating";
import type { Term } from "./features";
import type { Machine } from "./machine";

/** The strengths of the penalty on the vectors that are tried, from the strongest. */
const STRENGTHS = [12, 6, 3, 1.5, 0.75, 0.4];
const HELD_OUT = 0.15;
/** With fewer rows nothing can be held out to choose a penalty, and the machine stays linear. */
const FEWEST_ROWS = 60;

/** How {@link fitMachine} trains. */
export interface MachineTraining extends LongCallOptions {
  readonly factors: number;
  /** Sweeps over all parameters at each penalty. */
  readonly sweeps: number;
  /** The strengths of the penalty to try, from the strongest. */
  readonly strengths?: readonly number[];
  readonly random: Random;
  readonly weights?: Float64Array;
  /** What progress calls it. */
  readonly stage: string;
}

function rescaled({ intercept, factors, terms }: Machine, center: number, scale: number): Machine {
  return {
    intercept: center + scale * intercept,
    factors,
    terms: terms.map(({ weights, vectors }) => ({
      weights: weights.map((weight) => scale * weight),
      vectors: vectors.map((value) => Math.sqrt(scale) * value),
    })),
  };
}

/**
 * Fits a machine by least squares. It starts linear and lowers the penalty on the vectors for as
 * long as held-out rows gain; the best machine then trains on all rows.
 */
export async function fitMachine(
  terms: readonly Term[],
  y: Float64Array,
  training: MachineTraining,
): Promise<Machine> {
  const { factors, sweeps, random } = training;
  const given = training.weights ?? new Float64Array(y.length).fill(1);
  const most = given.reduce((largest, weight) => Math.max(largest, weight), 0);
  const average = mean(given.map((weight) => weight / most));
  const all = given.map((weight) => weight / most / average);
  const center = mean(y, all);
  const scale = Math.sqrt(sumOfSquares(y, center, all) / sum(all)) || 1;
  const strengths =
    factors > 0 && terms.length > 1 && y.length >= FEWEST_ROWS
      ? (training.strengths ?? STRENGTHS)
      : [];
  const held = all.map((weight) =>
    strengths.length > 0 && random.uniform() < HELD_OUT ? weight : 0,
  );
  const fit = new Alternating(
    terms,
    y.map((value) => (value - center) / scale),
    all.map((weight, row) => weight - held[row]),
    factors,
  );
  const total = (strengths.length + 4) * sweeps;
  const step = pacer(training, training.stage, total);
  let done = 0;
  const train = async (count: number, strength?: number): Promise<void> => {
    for (let sweep = 0; sweep < count; sweep++) {
      fit.sweep(strength);
      await step(++done);
    }
  };
  await train(3 * sweeps);
  let best: { machine: Machine; error: number; strength?: number } = {
    machine: rescaled(fit.machine, 0, 1),
    error: fit.squaredError(held),
  };
  for (const strength of strengths) {
    fit.shake(random);
    await train(sweeps, strength);
    const error = fit.squaredError(held);
    if (error < 0.999 * best.error)
      best = { machine: rescaled(fit.machine, 0, 1), error, strength };
    else if (error > 1.01 * best.error || best.error < 1e-8 * y.length) break;
  }
  fit.weights = all;
  fit.restart(best.machine);
  await train(sweeps, best.strength);
  await step(total);
  return rescaled(fit.machine, center, scale);
}
