import { AdmError } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import {
  cholesky,
  crossProduct,
  invertCholesky,
  sandwich,
  solveCholesky,
  submatrix,
  sum,
} from "@adm/core/numeric";
import type { Choices } from "../design/choices";
import type { ChoiceLikelihood, Pass, ScoreSink } from "./choice-likelihood";
import { climb, identified } from "./newton";
import { startOf } from "./start";

const MOST_CLUSTER_SCORES = 200_000_000;
const MOST_NAMED = 6;

/** The maximum of a likelihood, over the terms that the choices identify. */
export interface Maximum {
  readonly kept: readonly number[];
  /** A coefficient for every term, 0 for those not kept. */
  readonly beta: Float64Array;
  /** The inverse of the information, over the terms kept. */
  readonly covariance: Float64Array;
  /** The pass at 0. */
  readonly atZero: Pick<Pass, "logLikelihood" | "comparisons" | "people">;
  readonly logLikelihood: number;
  readonly iterations: number;
}

function separation(caller: string, names: readonly string[]): AdmError {
  const shown = names.slice(0, MOST_NAMED).map(quote).join(", ");
  const more =
    names.length > MOST_NAMED ? ` and ${plural(names.length - MOST_NAMED, "more term")}` : "";
  const message = `${caller}: there is no finite estimate of ${shown}${more}. Those options, or the baseline beside them, are never chosen or always chosen by the people concerned. Merge the levels or drop the term.`;
  return new AdmError("separation", message);
}

/** Maximizes by Newton's method, and names the terms that run off to infinity. */
export function maximize(
  likelihood: ChoiceLikelihood,
  caller: string,
  maxIterations: number,
): Maximum {
  const { terms } = likelihood.design;
  const size = terms.length;
  const { start, atZero } = startOf(likelihood);
  if (atZero.comparisons === 0)
    throw new AdmError(
      "not-identified",
      `${caller}: nobody's choices compare one option with another.`,
    );
  const kept = identified(start.pass);
  if (kept.length === 0)
    throw new AdmError(
      "not-identified",
      `${caller}: no term differs between one person's options.`,
    );
  const found = climb((beta) => likelihood.pass(beta, "information"), start, kept, {
    maxIterations,
    tolerance: 1e-11,
  });
  // At a true maximum the next step is lost in rounding. Toward infinity it stays as long as ever.
  const factor = cholesky(found.hessian, kept.length, 1e-14);
  const step = solveCholesky(factor, found.gradient);
  const drifting = kept.filter((j, k) => {
    const isSizable = Math.abs(found.x[k]) * Math.sqrt(start.pass.matrix[j * (size + 1)]) > 1;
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
  const { iterations, value, beta } = found;
  return {
    kept,
    beta,
    covariance: invertCholesky(factor),
    atZero,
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
  const sink: ScoreSink = (person, term, value) => {
    scores[term][cluster.codes[person]] += value;
    used[cluster.codes[person]] = 1;
  };
  likelihood.pass(beta, "none", { sink });
  const clusters = sum(used);
  if (clusters < 2)
    throw new AdmError("not-identified", "Clustered errors need at least two clusters.");
  const meat = crossProduct(kept.map((j) => scores[j]));
  return { covariance: sandwich(covariance, meat, kept.length), clusters };
}
