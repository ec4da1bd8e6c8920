import type { ColumnName, Data, FitOptions } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { quantileEntries, type QuantileOptions } from "../fitting/options";
import { type QuantileVcov, sandwichInfluence } from "./influence";
import { LinearQuantiles } from "./linear-quantiles";
import { solveLevels, withErrors } from "./solve-levels";

/** Options of {@link quantileRegression}. */
export interface QuantileRegressionOptions<
  Name extends string = string,
> extends QuantileOptions<Name> {
  /**
   * How standard errors estimate the residuals' density: by a kernel (the default), from the fits at
   * two neighboring levels (`"nid"`), or as one number for all rows (`"iid"`).
   */
  readonly vcov?: QuantileVcov;
}

export function fitLinear(
  data: Data,
  formula: string,
  given: object,
  refit: FitOptions,
): LinearQuantiles {
  const caller = "quantileRegression";
  const vcov = v.optional(v.picklist(["nid", "kernel", "iid"]), "kernel");
  const options = checked(optionsSchema({ ...quantileEntries(), vcov }), given, caller);
  const solved = solveLevels(caller, data, formula, options, refit);
  const sandwich = sandwichInfluence(solved.problem, options.tau, solved.betas, options.vcov);
  const { parts, influence } = withErrors(solved, sandwich, `${options.vcov} standard errors`);
  return new LinearQuantiles(
    { kind: "quantile-regression", formula, options },
    parts,
    fitLinear,
    influence,
  );
}

/**
 * Fits a line to each chosen quantile of the outcome (Koenker and Bassett, "Regression Quantiles").
 * The solution is exact, with ties too. Standard errors are computed when they are first read.
 *
 * @example
 * const fit = quantileRegression(students, "grade ~ gpa + age", { tau: [0.25, 0.5] });
 * fit.at(0.5).coefficients.gpa;
 */
export function quantileRegression<D extends Data>(
  data: D,
  formula: string,
  options: QuantileRegressionOptions<ColumnName<D>> = {},
): LinearQuantiles {
  return fitLinear(data, formula, options, {});
}
