import { AdmError } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import type { Design } from "@adm/core/formula";
import {
  addScaled,
  cholesky,
  diagonal,
  dot,
  type Grouping,
  sandwich,
  symmetricEigen,
  transpose,
} from "@adm/core/numeric";
import { isNested, Links } from "../fixed-effects/links";
import type { LeastSquares } from "./least-squares";
import { groupingOf, type Regressors } from "./specification";
import type { Columns } from "./within";

const FEW_CLUSTERS = 20;

/** A solved fit, as far as its covariance depends on it. */
export interface Solved {
  readonly design: Design;
  readonly regressors: Omit<Regressors, "columns">;
  readonly within: Columns;
  readonly solution: LeastSquares;
}

/** A covariance of the kept terms, and how it came about. */
export interface Covariance {
  readonly covariance: Float64Array;
  /** In words, such as "clustered by school". */
  readonly errors: string;
  readonly notes: readonly string[];
}

/** The number of parameters, where each fixed effect after the first shares one with it. */
export function parameterCount({ design, solution }: Solved): number {
  const levels = design.effects.reduce((count, { levels }) => count + levels.length - 1, 0);
  return solution.factor.kept.length + levels + Math.min(design.effects.length, 1);
}

/**
 * The parameters that count against clustered errors: not those of effects nested in a cluster.
 * Where every cluster is itself a fixed effect, fixest goes by names alone, and so do we.
 */
export function clusteredParameterCount(solved: Solved): number {
  const { effects, groups, formula } = solved.design;
  const byName = groups.every(({ name }) => effects.some((effect) => effect.name === name));
  const nested = effects.filter((effect, f) =>
    groups.some((cluster) =>
      byName
        ? formula.effects[f].includes(cluster.name)
        : isNested(groupingOf(effect), groupingOf(cluster)),
    ),
  );
  return nested.reduce((count, { levels }) => count - levels.length + 1, parameterCount(solved));
}

/** Turns the covariance of scores into that of the coefficients, `B M B′`. */
class Sandwich {
  private readonly kept: readonly number[];
  /** `R⁻¹` with the centering undone, where `R′R` is the cross-product of the kept columns. */
  private readonly root: Float64Array;
  private readonly rotation: Float64Array;

  constructor(private readonly solved: Solved) {
    const { factor, inverseRoot } = solved.solution;
    const { centers, intercept } = solved.regressors;
    const { kept } = factor;
    const size = kept.length;
    this.kept = kept;
    this.rotation = inverseRoot;
    this.root = transpose(inverseRoot, size);
    const at = kept.indexOf(intercept);
    const constant = this.root.subarray(at * size, (at + 1) * size);
    for (let row = 0; at >= 0 && row < size; row++)
      if (centers[kept[row]] !== 0)
        addScaled(constant, this.root.subarray(row * size), -centers[kept[row]]);
  }

  /** For errors of one variance. */
  plain(variance: number): Float64Array {
    const size = this.kept.length;
    const meat = new Float64Array(size * size);
    for (let at = 0; at < meat.length; at += size + 1) meat[at] = variance;
    return sandwich(this.root, meat, size);
  }

  /** From each row's weighted residual, summed within clusters if there are any. */
  robust(residuals: Float64Array, scale: number, cluster?: Grouping): Float64Array {
    const { kept, solved } = this;
    const size = kept.length;
    const meat = solved.solution.delicate
      ? solved.within.meat(kept, residuals, cluster, (scores) => this.rotate(scores))
      : sandwich(this.rotation, solved.within.meat(kept, residuals, cluster), size);
    const covariance = sandwich(this.root, meat, size);
    for (let at = 0; at < covariance.length; at++) covariance[at] *= scale;
    // Rounding can leave a variance of 0 just below it.
    for (let at = 0; at < covariance.length; at += size + 1)
      covariance[at] = Math.abs(covariance[at]);
    return covariance;
  }

  /** A warning about the terms whose robust variance is nothing beside their plain one. */
  vanishing(covariance: Float64Array, variance: number): string[] {
    const size = this.kept.length;
    const terms = this.kept.flatMap((j, at) => {
      const row = this.root.subarray(at * size, (at + 1) * size);
      return covariance[at * (size + 1)] < 1e-10 * variance * dot(row, row)
        ? this.solved.design.terms[j]
        : [];
    });
    const isRare = terms.some((term) => this.solved.design.encoding.rare?.terms.includes(term));
    const named = terms.length > 3 || isRare ? plural(terms.length, "term") : terms.join(", ");
    const cause = "each rests on single clusters or on rows fitted exactly";
    return terms.length > 0
      ? [`The standard errors of ${named} are 0 and mean nothing: ${cause}.`]
      : [];
  }

  /** Replaces nearly dependent columns of scores by uncorrelated ones, before they are squared. */
  private rotate(scores: readonly Float64Array[]): void {
    const { factor } = this.solved.solution;
    this.kept.forEach((j, at) => {
      const row = factor.lower.subarray(j * factor.size);
      for (let k = 0; k < at; k++) addScaled(scores[at], scores[k], -row[this.kept[k]]);
      for (let i = 0; i < scores[at].length; i++) scores[at][i] /= row[j];
    });
  }
}

/**
 * Sets negative eigenvalues to 0 (Cameron, Gelbach and Miller, "Robust Inference With Multiway
 * Clustering"). Where that turns a negative variance into almost none, which would feign
 * certainty, the term gets the larger of its one-way variances. Undefined if nothing needs repair.
 */
function repair(
  twoWay: Float64Array,
  oneWay: Float64Array[],
  size: number,
): Float64Array | undefined {
  const [first, second] = oneWay.map((each) => diagonal(each, size));
  const larger = first.map((value, j) => Math.max(value, second[j]));
  const scaled = twoWay.map(
    (value, at) => value / (Math.sqrt(larger[at % size] * larger[Math.floor(at / size)]) || 1),
  );
  for (let at = 0; at < scaled.length; at += size + 1) scaled[at] += 1e-10;
  if (cholesky(scaled, size, 0).dropped.length === 0) return undefined;
  const { values, vectors } = symmetricEigen(twoWay, size);
  const repaired = new Float64Array(size * size);
  vectors.forEach((vector, k) => {
    for (let j = 0; j < size && values[k] > 0; j++)
      addScaled(repaired.subarray(j * size, (j + 1) * size), vector, values[k] * vector[j]);
  });
  for (let j = 0, at = 0; j < size; j++, at += size + 1)
    if (twoWay[at] <= 0 && repaired[at] < larger[j] / 10) repaired[at] = larger[j];
  return repaired;
}

/** The fewest clusters in any of the design's groupings; one is too few. */
export function clusterCount({ groups }: Design): number {
  const lone = groups.find(({ levels }) => levels.length < 2);
  if (!lone) return Math.min(...groups.map(({ levels }) => levels.length));
  const message = `all rows in use have the ${lone.name} ${quote(lone.levels[0])}`;
  throw new AdmError(
    "not-identified",
    `Clustered errors need two clusters or more, but ${message}.`,
  );
}

export function plainCovariance(solved: Solved, variance: number): Covariance {
  return { covariance: new Sandwich(solved).plain(variance), errors: "iid", notes: [] };
}

/** With `G` clusters in the grouping that has fewest, the sandwich is multiplied by `G / (G − 1)`. */
function clusteredCovariance(
  design: Design,
  robust: (scale: number, cluster: Grouping) => Float64Array,
): Covariance {
  const count = clusterCount(design);
  const scale = count / (count - 1);
  const errors = `clustered by ${design.groups.map(({ name }) => name).join(" and ")}`;
  const notes =
    count < FEW_CLUSTERS
      ? [`With only ${plural(count, "cluster")}, the standard errors are unreliable.`]
      : [];
  const clusters = design.groups.map(groupingOf);
  const oneWay = clusters.map((cluster) => robust(scale, cluster));
  if (clusters.length === 1) return { covariance: oneWay[0], errors, notes };

  const shared = robust(scale, new Links(clusters[0], clusters[1]));
  const twoWay = shared.map((value, at) => oneWay[0][at] + oneWay[1][at] - value);
  const repaired = repair(twoWay, oneWay, Math.sqrt(twoWay.length));
  if (repaired)
    notes.push("The two-way clustered covariance had a negative eigenvalue, and was repaired.");
  return { covariance: repaired ?? twoWay, errors, notes };
}

/**
 * The sandwich covariance times `scale`, from each row's weighted residual. `variance` is what
 * `plainCovariance` would take.
 */
export function robustCovariance(
  solved: Solved,
  residuals: Float64Array,
  scale: number,
  variance: number,
): Covariance {
  const maker = new Sandwich(solved);
  const found: Covariance =
    solved.design.groups.length > 0
      ? clusteredCovariance(solved.design, (more, cluster) =>
          maker.robust(residuals, scale * more, cluster),
        )
      : {
          covariance: maker.robust(residuals, scale),
          errors: scale === 1 ? "robust (HC0)" : "HC1",
          notes: [],
        };
  return { ...found, notes: [...found.notes, ...maker.vanishing(found.covariance, variance)] };
}
