import type { Data, FitOptions } from "@adm/core";
import { once } from "@adm/core/authoring";
import { buildDesign } from "@adm/core/formula";
import { addScaled, multiply as product } from "@adm/core/numeric";
import { type Layout, layoutOf } from "../fitting/layout";
import { clusterNotes, type Errors, type Level, qualityOf, unknownErrors } from "../fitting/level";
import type { QuantileOptions } from "../fitting/options";
import { countCrossed, type QuantileParts } from "../fitting/quantile-fit";
import { whiten } from "../fitting/whiten";
import { type Problem, roundingOf } from "../solver/problem";
import { QuantileSolver } from "../solver/quantile-solver";
import { multiply, norm } from "../solver/rows";
import { covarianceOf, type Influence } from "./influence";

/** The exact fits at each level, before their errors. */
export interface SolvedLevels {
  readonly layout: Layout;
  readonly problem: Problem;
  readonly toTerms: Float64Array;
  readonly meanWeight: number;
  /** Whitened coefficients. */
  readonly betas: readonly Float64Array[];
  readonly levels: readonly Pick<Level, "tau" | "estimates" | "notes">[];
}

export function solveLevels(
  caller: string,
  data: Data,
  formula: string,
  { tau: taus, weights, cluster, pool }: QuantileOptions & { readonly tau: readonly number[] },
  refit: FitOptions = {},
): SolvedLevels {
  const design = buildDesign(data, formula, {
    caller,
    weights,
    pool,
    rowWeights: refit.weights,
    groups: cluster === undefined ? [] : [cluster],
  });
  const whitened = whiten(design, caller);
  const { problem, toTerms, columns, meanWeight } = whitened;
  const { rows, y, w } = problem;
  const solver = new QuantileSolver(rows);
  const betas: Float64Array[] = [];
  const levels = taus.map((tau) => {
    const { beta, flat } = solver.solve(y, w, tau);
    betas.push(beta);
    // One refinement on the user's own columns removes the rounding that whitening brought.
    const estimates = product(toTerms, beta, rows.p);
    const miss = (row: number): number =>
      columns.reduce((rest, column, j) => rest - column[row] * estimates[j], y[row]);
    addScaled(estimates, product(toTerms, solver.correction(miss), rows.p), 1);
    const dust = 1e-4 * roundingOf(problem, beta);
    estimates.forEach((value, j) => {
      if (Math.abs(value) < dust * norm(toTerms.subarray(j * rows.p, (j + 1) * rows.p)))
        estimates[j] = 0;
    });
    return { tau, estimates, notes: flat ? ["Other coefficients may fit equally well."] : [] };
  });

  return { layout: layoutOf(design, whitened), problem, toTerms, meanWeight, betas, levels };
}

/** Joins the fits with their errors. Whatever takes another pass over the rows waits until it is read. */
export function withErrors(
  solved: SolvedLevels,
  whitened: Influence,
  method: string,
): { parts: QuantileParts; influence: Influence } {
  const { layout, problem, toTerms, betas, meanWeight } = solved;
  const { n, p } = problem.rows;
  const roots = betas.map((_, k) =>
    once(() => {
      const root = whitened.at(k);
      return typeof root === "string" ? root : product(toTerms, root, p);
    }),
  );
  const errorsAt = (root: Float64Array | string, tau: number): Errors =>
    typeof root === "string"
      ? unknownErrors(p, root)
      : {
          covariance: covarianceOf(root, root, p, whitened.scale(tau, tau)),
          degreesOfFreedom: whitened.degreesOfFreedom,
        };
  const fitted = (k: number): Float64Array => multiply(problem.rows, betas[k], new Float64Array(n));
  const levels = solved.levels.map((level, k): Level => {
    const quality = once(() => qualityOf(problem, fitted(k), level.tau, meanWeight));
    const errors = once(() => errorsAt(roots[k](), level.tau));
    return {
      ...level,
      get quality() {
        return quality();
      },
      get errors() {
        return errors();
      },
    };
  });
  const crossedRows = once(() => countCrossed(betas.length, fitted));
  const clusters = problem.cluster
    ? `, ${problem.cluster.count.toLocaleString("en-US")} clusters`
    : "";
  return {
    parts: {
      layout,
      levels,
      method: method + clusters,
      notes: clusterNotes(problem),
      get crossedRows() {
        return crossedRows();
      },
    },
    influence: { ...whitened, at: (k) => roots[k]() },
  };
}
