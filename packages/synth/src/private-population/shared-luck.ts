// How far one applicant's scores agree across programs: wholly under a national exam, and not at all
// under a lottery at each school. The matching turns on it, and one noisy number tells it.
import type { Random } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { normals } from "../lists/generated";
import type { NoiseBudget } from "../privacy/noise-budget";
import { type AdditiveColumn, drawAdditive, type Levelled } from "./additive-column";

const HALVINGS = 6;

/** Luck that has the share `shared` of its variance in common with `own`. */
export function relatedLuck(own: Float64Array, shared: number, random: Random): Float64Array {
  return own.map((luck) => Math.sqrt(shared) * luck + Math.sqrt(1 - shared) * random.normal());
}

/** The people whose two bands are both known: how many differ by at most 1, and how many by more. */
function agreement(first: Int32Array, second: Int32Array): Float64Array {
  const counts = new Float64Array(2);
  for (let i = 0; i < first.length; i++)
    if (first[i] >= 0 && second[i] >= 0) counts[Number(Math.abs(first[i] - second[i]) > 1)]++;
  return counts;
}

/**
 * Spends `budget` on the share of luck at which `count` generated people, with these terms, have
 * bands that agree as often as the real ones of each person's first and second choice.
 */
export function fitSharedLuck(
  column: AdditiveColumn,
  real: readonly [Int32Array, Int32Array],
  generated: { readonly terms: readonly Levelled[]; readonly count: number },
  budget: NoiseBudget,
  random: Random,
): number {
  const { values, deviation } = budget.measure(
    `agreement of ${column.name} between choices`,
    agreement(...real),
    1,
  );
  if (values[1] < 2 * deviation) return 1;
  const wanted = values[1] / Math.max(sum(values), values[1]);
  const own = normals(generated.count, random);
  const bandsAt = (luck: Float64Array): Int32Array =>
    drawAdditive(column, generated.terms, luck, random).bands.codes;
  const first = bandsAt(own);
  let [low, high] = [0, 1];
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    const counts = agreement(first, bandsAt(relatedLuck(own, middle, random)));
    if (counts[1] > wanted * sum(counts)) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
