import { AdmError } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import {
  cholesky,
  crossProduct,
  invertCholesky,
  minimizeNewton,
  sandwich,
  solveCholesky,
  submatrix,
  sum,
} from "@adm/core/numeric";
import type { Choices } from "../design/choices";
import type { ChoiceLikelihood, Pass } from "./choice-likelihood";

const MOST_CLUSTER_SCORES = 200_000_000;
const MOST_NAMED = 6;

/** The maximum of a likelihood, over the terms that the choices identify. */
export interface Maximum {
  readonly kept: readonly number[];
  /** A coefficient for every term, 0 for those not kept. */
  readonly beta: Float64Array;
  /** The inverse of the information, over the terms kept. */
  readonly covariance: Float64Array;
  readonly start: Pass;
  readonly logLikelihood: number;
  readonly iterations: number;
}

/** The terms that vary within some choice, and not in step with earlier terms. */
function identified({ matrix, squares }: Pass): readonly number[] {
  const size = squares.length;
  const varying = [...squares.keys()].filter((j) => matrix[j * (size + 1)] > 1e-10 * squares[j]);
  const { kept } = cholesky(submatrix(matrix, size, varying), varying.length, 1e-9);
  return kept.map((k) => varying[k]);
}

function separation(caller: string, names: readonly string[]): AdmError {
  const shown = names.slice(0, MOST_NAMED).map(quote).join(", ");
  const more =
    names.length > MOST_NAMED ? ` and ${plural(names.length - MOST_NAMED, "more term")}` : "";
  const message = `${caller}: there is no finite estimate of ${shown}${more}. Those options, or the baseline beside them, are never chosen or always chosen by the people concerned. Merge the levels or drop the term.`;
  return new AdmError("separation", message);
}

/** Maximizes by Newton's method from 0, and names the terms that run off to infinity. */
export function maximize(
  likelihood: ChoiceLikelihood,
  caller: string,
  maxIterations: number,
): Maximum {
  const { terms } = likelihood.design;
  const size = terms.length;
  const start = likelihood.pass(new Float64Array(size), "information");
  if (start.comparisons === 0)
    throw new AdmError(
      "not-identified",
      `${caller}: nobody's choices compare one option with another.`,
    );
  const kept = identified(start);
  if (kept.length === 0)
    throw new AdmError(
      "not-identified",
      `${caller}: no term differs between one person's options.`,
    );
  const spread = (x: Float64Array): Float64Array => {
    const beta = new Float64Array(size);
    for (const [k, j] of kept.entries()) beta[j] = x[k];
    return beta;
  };
  const found = minimizeNewton(
    (x, gradient, hessian) => {
      const pass = x.some(Boolean) ? likelihood.pass(spread(x), "information") : start;
      gradient.set(kept.map((j) => -pass.gradient[j]));
      hessian.set(submatrix(pass.matrix, size, kept));
      return -pass.logLikelihood;
    },
    new Float64Array(kept.length),
    { maxIterations, tolerance: 1e-11 },
  );
  // At a true maximum the next step is lost in rounding. Toward infinity it stays as long as ever.
  const factor = cholesky(found.hessian, kept.length, 1e-14);
  const step = solveCholesky(factor, found.gradient);
  const drifting = kept.filter((j, k) => {
    const isSizable = Math.abs(found.x[k]) * Math.sqrt(start.matrix[j * (size + 1)]) > 1;
    const isMoving = found.converged && Math.abs(step[k]) > 2e-3 * Math.abs(found.x[k]);
    return factor.dropped.includes(k) || (isSizable && isMoving);
  });
  if (drifting.length > 0)
    throw separation(
      caller,
      drifting.map((j) => terms[j]),
    );
  if (!found.converged) {
    const message = `${caller} did not converge in ${plural(found.iterations, "iteration")}. Raise "maxIterations".`;
    throw new AdmError("not-converged", message);
  }
  const { iterations, value, x } = found;
  return {
    kept,
    beta: spread(x),
    covariance: invertCholesky(factor),
    start,
    logLikelihood: -value,
    iterations,
  };
}

/** The sandwich covariance, with scores summed by person or by cluster and no small-sample factor. */
export function robustCovariance(
  likelihood: ChoiceLikelihood,
  { kept, beta, covariance }: Maximum,
  cluster: Choices["cluster"],
): { covariance: Float64Array; clusters?: number } {
  if (!cluster) {
    const meat = submatrix(likelihood.pass(beta, "scores").matrix, beta.length, kept);
    return { covariance: sandwich(covariance, meat, kept.length) };
  }
  if (cluster.count * beta.length > MOST_CLUSTER_SCORES) {
    const message = `${plural(cluster.count, "cluster")} times ${plural(beta.length, "term")} is past the limit of 200 million. To cluster by person, use vcov: "robust".`;
    throw new AdmError("limit-exceeded", message);
  }
  const scores = Array.from(beta, () => new Float64Array(cluster.count));
  const used = new Uint8Array(cluster.count);
  likelihood.pass(beta, "none", (person, term, value) => {
    scores[term][cluster.codes[person]] += value;
    used[cluster.codes[person]] = 1;
  });
  const clusters = sum(used);
  if (clusters < 2)
    throw new AdmError("not-identified", "Clustered errors need at least two clusters.");
  const meat = crossProduct(kept.map((j) => scores[j]));
  return { covariance: sandwich(covariance, meat, kept.length), clusters };
}
