// Rendle's factorization machine: y = μ + Σ wᵢxᵢ + Σ ⟨vᵢ, vⱼ⟩ xᵢxⱼ over all pairs i < j.
import { finiteArray, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import { addVectors, type Term } from "./features";

export const MOST_FACTORS = 64;

/** The weight w, and the vector v of `factors` numbers, of each level of one term. */
export interface TermParameters {
  readonly weights: Float64Array;
  readonly vectors: Float64Array;
}

/** A fitted machine, on the outcome's scale. */
export interface Machine {
  readonly intercept: number;
  readonly factors: number;
  readonly terms: readonly TermParameters[];
}

/**
 * What some of a machine's terms add up to in each row: their effect, pairs among them included, and
 * their summed vector. Two sides, such as a person and a program, join by adding their effects and
 * the product of their vectors.
 */
export interface Side {
  readonly effect: Float64Array;
  readonly vector: Float64Array;
}

/** The side of `terms`, which are those of the machine from position `first` on. */
export function sideOf(
  { factors, terms: all }: Machine,
  terms: readonly Term[],
  rowCount: number,
  first = 0,
): Side {
  const effect = new Float64Array(rowCount);
  const vector = new Float64Array(rowCount * factors);
  terms.forEach((term, t) => {
    const { weights, vectors } = all[first + t];
    const selves = new Float64Array(weights.length);
    for (let at = 0; at < vectors.length; at++)
      selves[Math.floor(at / factors)] -= 0.5 * vectors[at] ** 2;
    addVectors(term, weights, 1, effect);
    addVectors(
      term.values ? { width: 1, values: term.values.map((x) => x * x) } : term,
      selves,
      1,
      effect,
    );
    addVectors(term, vectors, factors, vector);
  });
  for (let row = 0; row < rowCount; row++)
    for (let f = 0; f < factors; f++) effect[row] += 0.5 * vector[row * factors + f] ** 2;
  return { effect, vector };
}

/** Whether a machine has parameters for terms of these widths. */
export function fitsWidths({ factors, terms }: Machine, widths: readonly number[]): boolean {
  return (
    terms.length === widths.length &&
    terms.every(
      ({ weights, vectors }, t) =>
        weights.length === widths[t] && vectors.length === widths[t] * factors,
    )
  );
}

/** The schema of a saved machine; check it with {@link fitsWidths}. */
export function machineSchema(): v.GenericSchema<Machine> {
  return v.object({
    intercept: v.pipe(v.number(), v.finite()),
    factors: wholeNumber(0, MOST_FACTORS),
    terms: v.array(v.object({ weights: finiteArray(), vectors: finiteArray() })),
  });
}
