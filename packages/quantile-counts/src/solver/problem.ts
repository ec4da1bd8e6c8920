import { crossProduct, type Grouping, groupSums } from "@adm/core/numeric";
import { norm, type Rows } from "./rows";

/** What the kernels work on. The columns are whitened, so that Σ wᵢ xᵢ xᵢᵀ = n I. */
export interface Problem {
  readonly rows: Rows;
  readonly y: Float64Array;
  /** Positive weights with mean 1. */
  readonly w: Float64Array;
  readonly cluster?: Grouping;
}

/** For each column of the design, the sum of xᵢ vᵢ in each cluster, scaled for the cluster count G by √(G / (G − 1)). */
export function clusterScores(
  { x, n, p }: Rows,
  v: Float64Array,
  cluster: Grouping,
): Float64Array[] {
  const column = new Float64Array(n);
  const factor = Math.sqrt(cluster.count / (cluster.count - 1));
  return Array.from({ length: p }, (_, j) => {
    for (let i = 0; i < n; i++) column[i] = factor * x[i * p + j];
    return groupSums(column, cluster, v);
  });
}

/** The variance of Σ xᵢ vᵢ when rows of one cluster may be dependent. */
export function clusterMeat(rows: Rows, v: Float64Array, cluster: Grouping): Float64Array {
  return crossProduct(clusterScores(rows, v, cluster));
}

/** The size under which a residual of the coefficients `beta` is only rounding. */
export function roundingOf({ y }: Problem, beta: Float64Array): number {
  let least = Infinity;
  for (let i = 0; i < y.length; i++)
    if (Math.abs(y[i]) < least && y[i] !== 0) least = Math.abs(y[i]);
  return 1e-12 * (norm(beta) + (least < Infinity ? least : 0));
}
