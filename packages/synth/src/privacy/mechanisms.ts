import { AdmError } from "@adm/core";
import { checked, finiteNumber, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { spendEntries, type SpendOptions } from "./accountant";
import { NoiseBudget } from "./noise-budget";

/** Options of {@link laplaceMechanism}. */
export interface LaplaceOptions extends Omit<SpendOptions, "delta"> {
  /** The most that adding or removing one person changes the values, summed over them. */
  readonly sensitivity: number;
}

/** Options of {@link gaussianMechanism}. */
export interface GaussianOptions extends SpendOptions {
  /** Above 0, and at most 0.01. */
  readonly delta: number;
  /** The most that adding or removing one person moves the values, in Euclidean distance. */
  readonly sensitivity: number;
}

function release(
  name: string,
  values: ArrayLike<number>,
  options: SpendOptions & { readonly sensitivity: number },
): Float64Array {
  if (typeof values?.length !== "number" || !Array.from(values).every(Number.isSafeInteger)) {
    const message = `${name} takes an array of whole numbers. Round each person's part to a fixed unit before adding up, as privateSum does.`;
    throw new AdmError("privacy", message);
  }
  return NoiseBudget.open(options, name).measure(name, values, 1, options.sensitivity).values;
}

/**
 * Adds discrete Laplace noise to whole numbers, for ε-differential privacy (Ghosh, Roughgarden and
 * Sundararajan, "Universally Utility-Maximizing Privacy Mechanisms"). The noise is never seeded.
 *
 * @example
 * laplaceMechanism([5120, 4880], { epsilon: 0.5, sensitivity: 1 }); // near 5120 and 4880
 */
export function laplaceMechanism(values: ArrayLike<number>, options: LaplaceOptions): Float64Array {
  const { epsilon, accountant } = spendEntries();
  const schema = optionsSchema({ epsilon, accountant, sensitivity: finiteNumber(1, 1e12) });
  return release("laplaceMechanism", values, checked(schema, options, "laplaceMechanism"));
}

/**
 * Adds discrete Gaussian noise to whole numbers, for (ε, δ)-differential privacy (Canonne, Kamath
 * and Steinke, "The Discrete Gaussian for Differential Privacy"). The noise is never seeded.
 */
export function gaussianMechanism(
  values: ArrayLike<number>,
  options: GaussianOptions,
): Float64Array {
  const schema = optionsSchema({
    ...spendEntries(),
    delta: v.pipe(finiteNumber(0, 0.01), v.gtValue(0)),
    sensitivity: finiteNumber(1, 1e12),
  });
  return release("gaussianMechanism", values, checked(schema, options, "gaussianMechanism"));
}
