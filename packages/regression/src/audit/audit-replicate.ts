import type { Learner, Reference, Resampling, Seed, Task } from "@adm/core";
import { resolveReference, rowCounts } from "@adm/core/authoring";
import { createRefitter } from "../bootstrap/refitter";
import { drawClusters } from "../bootstrap/resampling";
import { GroupRanker } from "../evaluation/group-ranks";
import type { ScoredRows } from "../evaluation/scored-rows";
import { groupMeans, type GroupVariable } from "./group-means";

/** What the replicates of an audit share. */
export interface AuditInput extends Pick<ScoredRows, "actual" | "predicted" | "start"> {
  readonly variables: readonly GroupVariable[];
  /** The cluster of each scored row, in one numbering with the training rows'. */
  readonly clusters: Int32Array;
  /** The runs of clusters that are resampled apart. */
  readonly sizes: readonly number[];
  readonly seed: Seed;
  /** Without it the predictions stay as they are. */
  readonly refit?: Resampling & { readonly learner: Learner | Reference };
}

/** Draws clusters, refits, predicts and ranks again. It gives each variable's `groupMeans`, or why it cannot. */
export const auditReplicate: Task<AuditInput, Float64Array[] | string> = async (input) => {
  const { actual, start, variables, clusters, sizes, seed } = input;
  const refit =
    input.refit && createRefitter(await resolveReference(input.refit.learner), input.refit);
  const byActual = new GroupRanker(start).sort(actual);
  const byPredicted = new GroupRanker(start).sort(input.predicted);
  const weights = new Float64Array(actual.length);
  const drawn = new Float64Array(actual.length);
  return async (replicate) => {
    const counts = drawClusters(sizes, seed, replicate);
    rowCounts(clusters, counts, weights);
    const fit = await refit?.(counts, `${seed} bootstrap ${replicate}`, weights);
    if (typeof fit === "string") return fit;
    const predicted = fit?.predicted ?? input.predicted;
    if (fit) byPredicted.sort(keepDrawn(predicted, weights, drawn));
    const rankings = {
      actual,
      predicted,
      actualRanks: byActual.ranks(weights),
      predictedRanks: byPredicted.ranks(weights),
    };
    return variables.map((variable) => groupMeans(rankings, variable, weights));
  };
};

/** Blanks the rows that were not drawn, which spares sorting them, and takes the weight of those with no prediction. */
function keepDrawn(
  predicted: Float64Array,
  weights: Float64Array,
  out: Float64Array,
): Float64Array {
  for (let i = 0; i < out.length; i++) {
    if (!Number.isFinite(predicted[i])) weights[i] = 0;
    out[i] = weights[i] > 0 ? predicted[i] : NaN;
  }
  return out;
}
