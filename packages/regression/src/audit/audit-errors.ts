import type { RunOptions } from "@adm/core";
import { groupRows, runReplicates } from "@adm/core/authoring";
import { type AuditInput, auditReplicate } from "./audit-replicate";
import { gapsOf, type GroupVariable } from "./group-means";

/** The standard errors of one variable's means and gaps, laid out as `groupMeans` is. */
export interface GroupErrors {
  readonly means: Float64Array;
  readonly gaps: Float64Array;
}

/** Standard deviations of several quantities, kept up to date by Welford's method. NaN does not count. */
class Spreads {
  private readonly count: Float64Array;
  private readonly mean: Float64Array;
  private readonly squares: Float64Array;

  constructor(size: number) {
    [this.count, this.mean, this.squares] = [0, 1, 2].map(() => new Float64Array(size));
  }

  add(values: Float64Array): void {
    for (let j = 0; j < values.length; j++) {
      if (Number.isNaN(values[j])) continue;
      const gap = values[j] - this.mean[j];
      this.mean[j] += gap / ++this.count[j];
      this.squares[j] += gap * (values[j] - this.mean[j]);
    }
  }

  deviations(): Float64Array {
    return this.squares.map((squares, j) =>
      this.count[j] > 1 ? Math.sqrt(squares / (this.count[j] - 1)) : NaN,
    );
  }
}

/** Standard errors from the spread of the replicates, and why any of those failed. */
export async function bootstrapErrors(
  input: AuditInput,
  count: number,
  options: RunOptions,
): Promise<{ errors: GroupErrors[]; failures: string[] }> {
  const spreads = input.variables.map(({ labels }) =>
    [0, 1].map(() => new Spreads(4 * labels.length)),
  );
  const failures: string[] = [];
  const add = (result: Float64Array[] | string): void => {
    if (typeof result === "string") return void failures.push(result);
    result.forEach((means, j) => {
      spreads[j][0].add(means);
      spreads[j][1].add(gapsOf(means, input.variables[j].baseline));
    });
  };
  const reference = { module: "@adm/regression/tasks", export: "auditReplicate" };
  await runReplicates("bootstrap", { task: auditReplicate, reference, input, count }, add, options);
  const errors = spreads.map(([means, gaps]) => ({
    means: means.deviations(),
    gaps: gaps.deviations(),
  }));
  return { errors, failures };
}

/** The number of clusters that each group spans, and that all of them do. */
export function spansOf(
  { codes, labels }: GroupVariable,
  clusters: Int32Array,
): { each: number[]; all: number } {
  const { start, rows } = groupRows(codes, labels.length);
  const distinct = (some: Int32Array): number => new Set(some.map((row) => clusters[row])).size;
  return {
    each: labels.map((_, g) => distinct(rows.subarray(start[g], start[g + 1]))),
    all: distinct(rows),
  };
}

/**
 * The clustered errors of a regression of each measure on the groups' dummies, with `ols`'s
 * small-sample factor; HC1 where each row is a cluster. It needs no matrix of dummies.
 */
export function sandwichErrors(
  measures: readonly Float64Array[],
  means: Float64Array,
  variable: GroupVariable,
  clusters: Int32Array,
): GroupErrors {
  const { codes, labels, baseline } = variable;
  const { start, rows } = groupRows(codes, labels.length);
  const spanned = spansOf(variable, clusters).all;
  const factor = (spanned / (spanned - 1)) * ((rows.length - 1) / (rows.length - labels.length));
  const errors = { means: new Float64Array(means.length), gaps: new Float64Array(means.length) };
  measures.forEach((values, m) => {
    const influences = labels.map((_, g) => {
      const byCluster = new Map<number, number>();
      for (const row of rows.subarray(start[g], start[g + 1])) {
        const share = (values[row] - means[4 * g + m]) / (start[g + 1] - start[g]);
        byCluster.set(clusters[row], (byCluster.get(clusters[row]) ?? 0) + share);
      }
      return byCluster;
    });
    const covariance = (g: number, h: number): number => {
      let sum = 0;
      for (const [cluster, share] of influences[g])
        sum += share * (influences[h].get(cluster) ?? 0);
      return factor * sum;
    };
    const ofBaseline = covariance(baseline, baseline);
    labels.forEach((_, g) => {
      errors.means[4 * g + m] = Math.sqrt(covariance(g, g));
      errors.gaps[4 * g + m] = Math.sqrt(
        covariance(g, g) + ofBaseline - 2 * covariance(g, baseline),
      );
    });
  });
  return errors;
}
