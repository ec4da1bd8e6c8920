import type { ColumnName, Data, FitOptions } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import { defineKind, type ModelKind, type Vcov, vcovOption } from "@adm/core/model";
import { TASKS } from "../fitting/layout";
import { quantileEntries, type QuantileOptions } from "../fitting/options";
import { checkLevels, restoreParts, savedQuantileEntries } from "../fitting/saved";
import { sandwichInfluence } from "./influence";
import { LinearQuantiles } from "./linear-quantiles";
import { solveLevels, withErrors } from "./solve-levels";

const KIND = "quantile-regression";

/** Options of {@link quantileRegression}. */
export interface QuantileRegressionOptions<
  Name extends string = string,
> extends QuantileOptions<Name> {
  /**
   * `"iid"` takes one density of the residuals for all rows. The sandwiches, `"robust"` and `"hc1"`, take
   * each row's from a kernel. Or name the density yourself: `"kernel"`, the default, or `"nid"`, from the
   * fits at two neighboring levels.
   */
  readonly vcov?: Vcov | "kernel" | "nid";
}

function fitLinear(data: Data, formula: string, given: object, refit: FitOptions): LinearQuantiles {
  const caller = "quantileRegression";
  const schema = optionsSchema({ ...quantileEntries(), vcov: vcovOption("kernel", "nid") });
  const { vcov = "kernel", ...rest } = checked(schema, given, caller);
  const solved = solveLevels(caller, data, formula, rest, refit);
  const sandwich = sandwichInfluence(solved.problem, rest.tau, solved.betas, vcov);
  const { parts, influence } = withErrors(solved, sandwich, `${vcov} standard errors`);
  return new LinearQuantiles(quantileRegressionKind, parts, { ...rest, vcov }, influence);
}

/** How a quantile regression is refitted, opened and found by workers. */
export const quantileRegressionKind: ModelKind<LinearQuantiles> = /* @__PURE__ */ defineKind({
  kind: KIND,
  reference: { module: TASKS, export: "quantileRegressionKind" },
  fit: (data, { formula, options }, refit) => fitLinear(data, formula, options, refit),
  otherColumns: () => [],
  open(saved): LinearQuantiles {
    const { parts, options } = restoreParts(saved, KIND, savedQuantileEntries());
    checkLevels(parts, options);
    return new LinearQuantiles(quantileRegressionKind, parts, options);
  },
});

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
