import {
  AdmError,
  type ErrorCode,
  type Estimates,
  type Learner,
  type Model,
  type Refit,
  type Resampling,
  type Seed,
} from "@adm/core";
import { rowCounts } from "@adm/core/authoring";
import { predictionsOf } from "../evaluation/scored-rows";

/** What an unlucky draw can cause. */
const UNLUCKY: readonly ErrorCode[] = [
  "not-identified",
  "not-converged",
  "separation",
  "invalid-data",
  "invalid-formula",
];

/** A refit, with the levels that it saw where these may differ from the first fit's. */
type SeenRefit = Refit & Pick<Model, "support">;

/**
 * Refits with cluster c counted `counts[c]` times. A draw that cannot be fitted gives the reason.
 * Test rows of weight 0 need get no prediction.
 */
export type Refitter = (
  counts: Float64Array,
  seed: Seed,
  testWeights?: Float64Array,
) => SeenRefit | Promise<SeenRefit | string>;

/** Refits a learner by its own faster way where it has one, and else through the rows' weights. */
export function createRefitter(learner: Learner, resampling: Resampling): Refitter {
  const { table, clusters, test } = resampling;
  const throughWeights = async (counts: Float64Array, seed: Seed): Promise<SeenRefit | string> => {
    try {
      const model = await learner.fit(table, { weights: rowCounts(clusters.codes, counts), seed });
      const { coefficients = {} } = model as Partial<Estimates>;
      return {
        coefficients: new Map(Object.entries(coefficients)),
        support: model.support,
        predicted: test && predictionsOf(model, test, "A refit"),
      };
    } catch (error) {
      if (error instanceof AdmError && UNLUCKY.includes(error.code)) return error.message;
      throw error;
    }
  };
  const quick = learner.prepareRefit?.(resampling);
  return (counts, seed, testWeights) =>
    quick?.(counts, testWeights) ?? throughWeights(counts, seed);
}
