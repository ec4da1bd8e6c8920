import type { Learner, Model, Reference, Resampling, Seed, Task } from "@adm/core";
import { quote, resolveReference } from "@adm/core/authoring";
import { encodeRows, type Encoding, POOLED } from "@adm/core/formula";
import { createRefitter } from "./refitter";
import { drawClusters } from "./resampling";

/** What the replicates of a bootstrap share. */
export interface BootstrapInput extends Resampling {
  readonly learner: Learner | Reference;
  readonly terms: readonly string[];
  /** The baseline level of each factor among the terms. */
  readonly baselines: readonly (readonly [column: string, level: string, isRare: boolean])[];
  readonly seed: Seed;
  /** Each replicate's counts, where the caller chose the draws. */
  readonly draws?: readonly Float64Array[];
}

/** The first level of each column that the terms hold as a factor, if it has no term of its own. */
export function baselinesOf(
  terms: readonly string[],
  { support = {}, encoding }: Model & { readonly encoding?: Encoding },
): BootstrapInput["baselines"] {
  const parts = terms.map((term) => `:${term}`);
  const occurs = (text: string): boolean => parts.some((term) => term.includes(`:${text}`));
  // The baseline of a pooled factor is the pool, whichever of its levels a draw has.
  const variables = encoding ? encodeRows(encoding, []).variables : [];
  const isPooled = (column: string): boolean =>
    variables.some((each) => each.name === column && "levels" in each && each.levels[0] === POOLED);
  return Object.entries(support).flatMap(([column, known]): [string, string, boolean][] =>
    "levels" in known &&
    !isPooled(column) &&
    occurs(`${column}[`) &&
    !occurs(`${column}[${known.levels[0]}]`)
      ? [[column, known.levels[0], encoding?.rare?.names.includes(column) ?? false]]
      : [],
  );
}

/** The coefficients of one refit, with NaN for a term that it lacks; or why there are none. */
export const refitCoefficients: Task<BootstrapInput, Float64Array | string> = async (input) => {
  const { terms, baselines, clusters, seed, draws } = input;
  const refit = createRefitter(await resolveReference(input.learner), input);
  return async (replicate) => {
    const counts = draws?.[replicate] ?? drawClusters([clusters.count], seed, replicate);
    const fit = await refit(counts, `${seed} bootstrap ${replicate}`);
    if (typeof fit === "string") return fit;
    // Against another baseline, the same terms would mean something else.
    for (const [column, level, isRare] of baselines) {
      const known = fit.support?.[column];
      if (known && "levels" in known && !known.levels.includes(level))
        return `the draw has no row at the baseline ${isRare ? "level" : quote(level)} of ${column}.`;
    }
    return Float64Array.from(terms, (term) => fit.coefficients.get(term) ?? NaN);
  };
};
