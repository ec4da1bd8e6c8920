import { createRandom, type Seed, type Task } from "@adm/core";
import { minimizeNewton, sortedQuantile } from "@adm/core/numeric";
import { type MixtureData, MixtureLikelihood } from "./likelihood";

/** EM steps find the basin cheaply, and Newton's method then reaches its top. */
const EM_STEPS = 12;

export interface StartsInput {
  readonly data: MixtureData;
  /** The number of classes in each replicate, and the number of its start among those of that size. */
  readonly runs: readonly { readonly classes: number; readonly start: number }[];
  readonly seed: Seed;
  readonly maxIterations: number;
  readonly tolerance: number;
}

/** Where one start ended. */
export interface Climb {
  readonly parameters: Float64Array;
  /** Without the binomial coefficients. */
  readonly logLikelihood: number;
  readonly converged: boolean;
}

/** The same mixture with its classes in rising order of θ, and the first as the baseline. */
function inOrder(parameters: Float64Array, classes: number, p: number): Float64Array {
  const order = [...parameters.subarray(0, classes).keys()].sort(
    (a, b) => parameters[a] - parameters[b],
  );
  const gamma = (k: number, j: number): number =>
    k === 0 ? 0 : parameters[classes + (k - 1) * p + j];
  return parameters.map((_, at) => {
    if (at < classes) return parameters[order[at]];
    const j = (at - classes) % p;
    return gamma(order[1 + (at - classes - j) / p], j) - gamma(order[0], j);
  });
}

/** One start. The first spreads θ over the observed rates, and the others draw it at random. */
export const mixtureStartTask: Task<StartsInput, Climb> = ({
  data,
  runs,
  seed,
  maxIterations,
  tolerance,
}) => {
  const { p } = data.rows;
  const rates = data.y.map((y, i) => (y + 0.5) / (data.trials[i] + 1)).sort();
  return (replicate) => {
    const { classes, start } = runs[replicate];
    const random = createRandom(seed, `mixture of ${classes}`, start);
    const parameters = new Float64Array(classes + (classes - 1) * p);
    for (let k = 0; k < classes; k++) {
      const share = start === 0 ? (k + 0.5) / classes : random.uniform();
      // Tied rates would start two classes together, and nothing would part them.
      const odds = (rate: number): number => Math.log(rate / (1 - rate));
      parameters[k] = 0.75 * odds(sortedQuantile(rates, share)) + 0.25 * odds(share);
    }
    const likelihood = new MixtureLikelihood(data, classes);
    for (let step = 0; step < EM_STEPS; step++) likelihood.improve(parameters);
    const { x, value, converged } = minimizeNewton(
      likelihood.objective.bind(likelihood),
      parameters,
      { maxIterations, tolerance },
    );
    return { parameters: inOrder(x, classes, p), logLikelihood: -value, converged };
  };
};
