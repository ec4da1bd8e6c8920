import { plural } from "@adm/core/authoring";
import type { Problem } from "../solver/problem";
import { checkLoss, QuantileSolver } from "../solver/quantile-solver";

const FEW_CLUSTERS = 20;

/** The uncertainty of one level's coefficients. */
export interface Errors {
  /** All NaN where it cannot be estimated. */
  readonly covariance: Float64Array;
  readonly degreesOfFreedom: number;
  /** Why it cannot be estimated. */
  readonly problem?: string;
}

/** The fit at one level. A fresh linear fit computes `quality` and `errors` when they are first read. */
export interface Level {
  readonly tau: number;
  readonly estimates: Float64Array;
  readonly notes: readonly string[];
  readonly quality: { readonly objective: number; readonly r1: number };
  readonly errors: Errors;
}

export function savedLevel({ tau, estimates, notes, quality, errors }: Level): Level {
  return { tau, estimates, notes, quality, errors };
}

export function unknownErrors(size: number, problem: string): Errors {
  return {
    covariance: new Float64Array(size * size).fill(NaN),
    degreesOfFreedom: Infinity,
    problem,
  };
}

/** Why the rows are too few to tell the errors, if they are. */
export function tooFewRows({ rows: { n, p } }: Problem): string | undefined {
  if (n >= p + Math.max(5, p + 1)) return undefined;
  return `${plural(n, "row")} ${n === 1 ? "is" : "are"} too few for ${plural(p, "term")}`;
}

/** A warning where the clusters are too few to trust. */
export function clusterNotes({ cluster }: Problem): string[] {
  if (!cluster || cluster.count >= FEW_CLUSTERS) return [];
  return [`With only ${cluster.count} clusters, the standard errors are unreliable.`];
}

/**
 * The check loss of fitted values, times `scale`, and R¹: the share of the best constant's loss that
 * they remove (Koenker and Machado, "Goodness of Fit and Related Inference Processes for Quantile
 * Regression"). A constant outcome has no loss to remove, and gets 0.
 */
export function qualityOf(
  { y, w }: Problem,
  fitted: Float64Array,
  tau: number,
  scale: number,
): Level["quality"] {
  const constant = new Float64Array(y.length).fill(1);
  const solver = new QuantileSolver({ x: constant, n: y.length, p: 1 });
  const [rough] = solver.solve(y, w, tau).beta;
  const [correction] = solver.correction((row) => y[row] - rough);
  const plain = checkLoss(y, constant.fill(rough + correction), w, tau);
  const loss = checkLoss(y, fitted, w, tau);
  return { objective: scale * loss, r1: plain > 0 ? 1 - loss / plain : 0 };
}
