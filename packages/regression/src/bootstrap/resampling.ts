import { AdmError, createRandom, type Seed } from "@adm/core";
import { drawCounts, plural, quote } from "@adm/core/authoring";

/** Below this many clusters, errors from them are not to be trusted. */
const FEW_CLUSTERS = 10;

/** How often each cluster is drawn in one replicate. Clusters form runs of `sizes`, each resampled apart. */
export function drawClusters(
  sizes: readonly number[],
  seed: Seed,
  replicate: number,
): Float64Array {
  const random = createRandom(seed, "bootstrap", replicate);
  const [first, ...others] = sizes.map((size) => drawCounts(random, size));
  return others.reduce((counts, more) => {
    const both = new Float64Array(counts.length + more.length);
    both.set(counts);
    both.set(more, counts.length);
    return both;
  }, first);
}

/** Refuses a single cluster, and returns a warning if there are few. */
export function checkClusterCount(
  count: number,
  cluster: string | undefined,
  caller: string,
): string[] {
  const units =
    cluster === undefined
      ? plural(count, "row")
      : `${plural(count, "cluster")} of ${quote(cluster)}`;
  if (count < 2)
    throw new AdmError(
      "not-identified",
      `${caller}: standard errors need at least 2, but there is ${units}.`,
    );
  return count < FEW_CLUSTERS ? [`With only ${units}, the standard errors are unreliable.`] : [];
}

/** Refuses a bootstrap in which most refits failed, and returns a note if some did. */
export function checkFailures(
  reasons: readonly string[],
  replicates: number,
  caller: string,
): string[] {
  if (reasons.length === 0) return [];
  const note = `${reasons.length} of ${plural(replicates, "replicate")} could not be fitted`;
  if (2 * reasons.length <= replicates && replicates - reasons.length >= 2)
    return [`${note}, and count for nothing. The first: ${reasons[0]}`];
  throw new AdmError("not-identified", `${caller}: ${note}. The first: ${reasons[0]}`);
}

/** What was resampled, in words. */
export function describeDraws(replicates: number, cluster: string | undefined): string {
  return `${plural(replicates, "bootstrap draw")} of ${cluster === undefined ? "rows" : `${cluster} clusters`}`;
}
