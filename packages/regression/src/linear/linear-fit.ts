// The steps of a least-squares fit, which each stage of a fit with instruments takes too.
import type { Design } from "@adm/core/formula";
import type { Vcov } from "@adm/core/model";
import { mean, sumOfSquares } from "@adm/core/numeric";
import {
  clusterCount,
  clusteredParameterCount,
  type Covariance,
  parameterCount,
  plainCovariance,
  robustCovariance,
  type Solved,
} from "./covariance";
import { solveLeastSquares } from "./least-squares";
import type { Regressors } from "./specification";
import { roughCenter, WithinColumns } from "./within";

/** How well a linear regression fits. */
export interface OlsMeasures {
  readonly r2: number;
  readonly adjustedR2: number;
  readonly withinR2?: number;
  readonly residualSumOfSquares: number;
  readonly residualSd: number;
}

/** Regresses each of the outcomes on the regressors and the fixed effects. */
export function solveOutcomes(
  design: Design,
  regressors: Regressors,
  outcomes: readonly Float64Array[],
): Solved {
  const { columns, centers, layout, centered } = regressors;
  const middles = outcomes.map((y) => (centered ? roughCenter(y) : 0));
  const within = new WithinColumns(
    [...columns, ...outcomes],
    [...centers, ...middles],
    layout,
    design.weights,
  );
  return { design, regressors, within, solution: solveLeastSquares(within, outcomes.length) };
}

/** One outcome's residuals, and the fixed effects that go with its coefficients. */
export function residualsOf(
  { design, within, solution }: Solved,
  outcome = 0,
): { residuals: Float64Array; effects: Float64Array; outcomeCenter: number } {
  const at = solution.factor.size + outcome;
  const combination = new Float64Array(at + 1);
  combination.set(solution.byOutcome[outcome].map((value) => -value));
  combination[at] = 1;
  const effects = within.effectsOf(combination);
  const residuals = within.combine(combination, effects, new Float64Array(design.rowCount));
  return { residuals, effects, outcomeCenter: within.centers[at] };
}

/** The residuals' standard deviation; NaN where the fit has as many parameters as rows. */
function residualSdOf(solved: Solved, squares: number): number {
  const free = solved.design.rowCount - parameterCount(solved);
  return free > 0 ? Math.sqrt(squares / free) : NaN;
}

export function measuresOf(solved: Solved, residuals: Float64Array): OlsMeasures {
  const { design, regressors, solution } = solved;
  const { y, weights, rowCount, blocks } = design;
  const hasConstant =
    regressors.centered ||
    blocks.some(
      ({ codes, values, factors }) => codes && !values && factors.every(({ skip }) => !skip),
    );
  const squares = sumOfSquares(residuals, 0, weights);
  const unexplained = squares / sumOfSquares(y, hasConstant ? mean(y, weights) : 0, weights);
  const free = rowCount > parameterCount(solved) ? rowCount - parameterCount(solved) : NaN;
  return {
    r2: 1 - unexplained,
    adjustedR2: 1 - (unexplained * (rowCount - (hasConstant ? 1 : 0))) / free,
    withinR2: design.effects.length > 0 ? 1 - squares / solution.withinSquares : undefined,
    residualSumOfSquares: squares,
    residualSd: residualSdOf(solved, squares),
  };
}

/** Standard errors with fixest's small-sample factors, and the degrees of freedom of their t tests. */
export function inferenceOf(
  solved: Solved,
  residuals: Float64Array,
  vcov: Vcov | undefined,
  residualSd = residualSdOf(solved, sumOfSquares(residuals, 0, solved.design.weights)),
): Covariance & { degreesOfFreedom: number } {
  const { design } = solved;
  const { rowCount: n, weights } = design;
  const clustered = design.groups.length > 0;
  const free = n - (clustered ? clusteredParameterCount(solved) : parameterCount(solved));
  const degreesOfFreedom = clustered ? clusterCount(design) - 1 : Math.max(free, 1);
  if (Number.isNaN(residualSd)) {
    const note = `The standard errors cannot be estimated: the fit has as many parameters as rows.`;
    return { ...plainCovariance(solved, NaN), errors: "unknown", notes: [note], degreesOfFreedom };
  }
  if (!clustered && (vcov ?? "iid") === "iid")
    return { ...plainCovariance(solved, residualSd ** 2), degreesOfFreedom };
  const weighted = weights ? residuals.map((value, i) => value * weights[i]) : residuals;
  const scale = clustered ? (n - 1) / free : vcov === "hc1" ? n / free : 1;
  return {
    ...robustCovariance(solved, weighted, scale, residualSd ** 2),
    degreesOfFreedom,
  };
}
