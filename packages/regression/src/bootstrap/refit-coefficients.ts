import type { Learner, Reference, Seed, Support, Task } from "@adm/core";
import { quote, resolveReference } from "@adm/core/authoring";
import { createRefitter, type RefitInput } from "./refitter";
import { drawCounts } from "./resampling";

/** What the replicates of a bootstrap share. */
export interface BootstrapInput extends RefitInput {
  readonly learner: Learner | Reference;
  readonly terms: readonly string[];
  /** The baseline level of each factor among the terms. */
  readonly baselines: readonly (readonly [column: string, level: string])[];
  readonly seed: Seed;
  /** Each replicate's counts, where the caller chose the draws. */
  readonly draws?: readonly Float64Array[];
}

/** The first level of each column that the terms hold as a factor, if it has no term of its own. */
export function baselinesOf(
  terms: readonly string[],
  support: Support = {},
): BootstrapInput["baselines"] {
  const parts = terms.map((term) => `:${term}`);
  const occurs = (text: string): boolean => parts.some((term) => term.includes(`:${text}`));
  return Object.entries(support).flatMap(([column, known]): [string, string][] =>
    "levels" in known && occurs(`${column}[`) && !occurs(`${column}[${known.levels[0]}]`)
      ? [[column, known.levels[0]]]
      : [],
  );
}

/** The coefficients of one refit, with NaN for a term that it lacks; or why there are none. */
export const refitCoefficients: Task<BootstrapInput, Float64Array | string> = async (input) => {
  const { terms, baselines, clusters, seed, draws } = input;
  const refit = createRefitter(await resolveReference(input.learner), input);
  return async (replicate) => {
    const counts = draws?.[replicate] ?? drawCounts([clusters.count], seed, replicate);
    const fit = await refit(counts, `${seed} bootstrap ${replicate}`);
    if (typeof fit === "string") return fit;
    // Against another baseline, the same terms would mean something else.
    for (const [column, level] of baselines) {
      const known = fit.support?.[column];
      if (known && "levels" in known && !known.levels.includes(level))
        return `the draw has no row at the baseline ${quote(level)} of ${column}.`;
    }
    return Float64Array.from(terms, (term) => fit.coefficients.get(term) ?? NaN);
  };
};
