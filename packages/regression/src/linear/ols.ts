import type { ColumnName, Data } from "@adm/core";
import { checked } from "@adm/core/authoring";
import { defineKind, type ModelKind, type Specification } from "@adm/core/model";
import { mean, sumOfSquares } from "@adm/core/numeric";
import * as v from "valibot";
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
import { prepareQuickRefit } from "./quick-refit";
import {
  contentOf,
  type RegressionContent,
  RegressionFit,
  type RowValues,
  rowValuesOf,
} from "./regression-fit";
import { restoreRegression } from "./saved";
import {
  type OlsOptions,
  regressionDesign,
  regressionOptions,
  regressorsOf,
  type RegressionSettings,
} from "./specification";
import { roughCenter, WithinColumns } from "./within";

interface OlsMeasures {
  readonly r2: number;
  readonly adjustedR2: number;
  readonly withinR2?: number;
  readonly residualSumOfSquares: number;
  readonly residualSd: number;
}

/** A linear regression, as {@link ols} returns it. */
export class OlsFit extends RegressionFit {
  readonly kind = "ols";
  /** About the mean, or about 0 if the model has no constant. */
  readonly r2: number;
  readonly adjustedR2: number;
  /** The share that the terms explain of what the fixed effects leave. */
  readonly withinR2?: number;
  /** Weighted, if the fit is. */
  readonly residualSumOfSquares: number;
  readonly residualSd: number;

  /** @internal */
  constructor(content: RegressionContent & OlsMeasures, rows?: RowValues) {
    super(olsKind, content, rows);
    this.r2 = content.r2;
    this.adjustedR2 = content.adjustedR2;
    this.withinR2 = content.withinR2;
    this.residualSumOfSquares = content.residualSumOfSquares;
    this.residualSd = content.residualSd;
  }

  override toString(): string {
    return this.describeFit("OLS", {
      "R²": this.r2,
      "adjusted R²": this.adjustedR2,
      "within R²": this.withinR2,
      "residual SD": this.residualSd,
    });
  }
}

function measuresOf(solved: Solved, residuals: Float64Array): OlsMeasures {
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
    residualSd: Math.sqrt(squares / free),
  };
}

/** Standard errors with fixest's small-sample factors, and the degrees of freedom of their t tests. */
function inferenceOf(
  solved: Solved,
  residuals: Float64Array,
  residualSd: number,
  vcov: OlsOptions["vcov"],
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

function fitOls(
  data: Data,
  specification: Specification<RegressionSettings>,
  rowWeights?: Float64Array,
): OlsFit {
  const design = regressionDesign("ols", data, specification, rowWeights);
  const regressors = regressorsOf(design);
  const { y, weights } = design;
  const outcomeCenter = regressors.centered ? roughCenter(y) : 0;
  const { columns, centers, layout } = regressors;
  const within = new WithinColumns([...columns, y], [...centers, outcomeCenter], layout, weights);
  const solution = solveLeastSquares(within);
  const solved = { design, regressors, within, solution };

  const { coefficients } = solution;
  const combination = Float64Array.from([...coefficients.map((value) => -value), 1]);
  const effects = within.effectsOf(combination);
  const residuals = within.combine(combination, effects, new Float64Array(y.length));

  const { options } = specification;
  const measures = measuresOf(solved, residuals);
  const inference = inferenceOf(solved, residuals, measures.residualSd, options.vcov);
  const content = contentOf(solved, { coefficients, effects, outcomeCenter }, inference, options);
  return new OlsFit({ ...content, ...measures }, rowValuesOf(design, residuals));
}

/** How `ols` fits are refitted, opened and found by workers. */
export const olsKind: ModelKind<OlsFit, RegressionSettings> = /* @__PURE__ */ defineKind({
  kind: "ols",
  reference: { module: "@adm/regression/tasks", export: "olsKind" },
  fit: (data, specification, { weights }) => fitOls(data, specification, weights),
  otherColumns: () => [],
  prepareRefit: (specification, resampling) => prepareQuickRefit(specification, resampling, fitOls),
  open(saved) {
    const measure = v.union([v.number(), v.nan()]);
    const measures = v.object({
      r2: measure,
      adjustedR2: measure,
      withinR2: v.optional(measure),
      residualSumOfSquares: measure,
      residualSd: measure,
    });
    return new OlsFit(restoreRegression(saved, "ols", measures));
  },
});

/**
 * Least squares with any number of absorbed fixed effects, and plain, robust or clustered errors.
 * Formulas and small-sample rules are those of Bergé's fixest.
 *
 * @example
 * const fit = ols(students, "exam ~ gpa + track | school", { cluster: "school" });
 * fit.coefficients.gpa;
 * fit.predict(nextYear);
 */
export function ols<D extends Data>(
  data: D,
  formula: string,
  options: OlsOptions<ColumnName<D>> = {},
): OlsFit {
  return fitOls(data, { formula, options: checked(regressionOptions(), options, "ols") });
}
