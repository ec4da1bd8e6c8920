import { AdmError, type ColumnName, type Data } from "@adm/core";
import { checked, Faults, quote, rowNumber, wholeNumber } from "@adm/core/authoring";
import type { Design, Frame } from "@adm/core/formula";
import { defineKind, type ModelKind, type Specification } from "@adm/core/model";
import { logistic, mean, sum } from "@adm/core/numeric";
import * as v from "valibot";
import { parameterCount, plainCovariance, robustCovariance } from "./covariance";
import { maximizeLogit } from "./logit-steps";
import {
  contentOf,
  type RegressionContent,
  RegressionFit,
  type RowValues,
  rowValuesOf,
} from "./regression-fit";
import { restoreRegression } from "./saved";
import {
  logitOptions,
  type LogitOptions,
  regressionDesign,
  regressorsOf,
  type RegressionSettings,
} from "./specification";

interface LogitMeasures {
  readonly deviance: number;
  readonly nullDeviance: number;
  readonly iterations: number;
}

/** A logistic regression, as {@link logit} returns it. */
export class LogitFit extends RegressionFit {
  readonly kind = "logit";
  readonly logLikelihood: number;
  readonly deviance: number;
  /** The deviance of the intercept alone, on the same rows. */
  readonly nullDeviance: number;
  /** McFadden's, `1 − deviance / nullDeviance`. */
  readonly pseudoR2: number;
  readonly iterations: number;

  /** @internal */
  constructor(content: RegressionContent & LogitMeasures, rows?: RowValues) {
    super(logitKind, content, rows);
    this.logLikelihood = -content.deviance / 2;
    this.deviance = content.deviance;
    this.nullDeviance = content.nullDeviance;
    this.pseudoR2 = 1 - content.deviance / content.nullDeviance;
    this.iterations = content.iterations;
  }

  /** The probability that the outcome is 1 in each row, or NaN where an input is missing. */
  override predict(data: Data): Float64Array {
    return super.predict(data).map(logistic);
  }

  override toString(): string {
    return this.describeFit("Logit", {
      "Log-likelihood": this.logLikelihood,
      "pseudo R²": this.pseudoR2,
    });
  }
}

function checkBinary({ y, table, formula, omissions }: Frame): void {
  const faults = new Faults();
  const place = { file: table.source.name, column: formula.outcome.name };
  let used = 0;
  let ones = 0;
  for (let row = 0; row < y.length; row++) {
    if (omissions.marks[row]) continue;
    used++;
    ones += y[row];
    if (y[row] * (1 - y[row]) === 0) continue;
    const message = `${y[row]} is neither 0 nor 1. The outcome can be a test, as in "grade >= 5 ~ gpa".`;
    faults.add({ ...place, row: rowNumber(table, row), value: y[row], message });
  }
  faults.throwIfAny();
  if (used > 0 && ones % used === 0)
    throw new AdmError(
      "separation",
      `logit: ${quote(place.column)} is ${ones / used} in every row in use.`,
    );
}

function deviancesOf(
  { y, weights, rowCount }: Design,
  eta: Float64Array,
): Omit<LogitMeasures, "iterations"> {
  let loss = 0;
  for (let i = 0; i < rowCount; i++) {
    const against = (1 - 2 * y[i]) * eta[i];
    loss += (weights ? weights[i] : 1) * (against > 36 ? against : Math.log1p(Math.exp(against)));
  }
  const share = mean(y, weights);
  const entropy = -share * Math.log(share) - (1 - share) * Math.log1p(-share);
  return { deviance: 2 * loss, nullDeviance: 2 * entropy * (weights ? sum(weights) : rowCount) };
}

function fitLogit(
  data: Data,
  specification: Specification<RegressionSettings>,
  rowWeights?: Float64Array,
): LogitFit {
  const { options } = specification;
  const { maxIterations = 100, tolerance = 1e-9, vcov } = options;
  const design = regressionDesign("logit", data, specification, rowWeights, checkBinary);
  const maximum = maximizeLogit(design, regressorsOf(design), maxIterations, tolerance);
  const { solved, residuals, iterations } = maximum;

  const { weights, rowCount, groups } = design;
  const scale =
    groups.length > 0 || vcov !== "hc1" ? 1 : rowCount / (rowCount - parameterCount(solved));
  const weighted = weights ? residuals.map((value, i) => value * weights[i]) : residuals;
  const covariance =
    groups.length > 0 || (vcov ?? "iid") !== "iid"
      ? robustCovariance(solved, weighted, scale, 1)
      : plainCovariance(solved, 1);
  const content = contentOf(
    solved,
    maximum,
    { ...covariance, degreesOfFreedom: Infinity },
    options,
  );
  const measures = { ...deviancesOf(design, maximum.eta), iterations };
  return new LogitFit({ ...content, ...measures }, rowValuesOf(design, residuals));
}

/** How `logit` fits are refitted, opened and found by workers. */
export const logitKind: ModelKind<LogitFit, RegressionSettings> = /* @__PURE__ */ defineKind({
  kind: "logit",
  reference: { module: "@adm/regression/tasks", export: "logitKind" },
  fit: (data, specification, { weights }) => fitLogit(data, specification, weights),
  otherColumns: () => [],
  open(saved) {
    const measures = { deviance: v.number(), nullDeviance: v.number(), iterations: wholeNumber() };
    return new LogitFit(restoreRegression(saved, "logit", v.object(measures)));
  },
});

/**
 * Logistic regression of a 0/1 outcome by maximum likelihood, with the options of {@link ols}.
 * A term that predicts some rows perfectly is an error of code `"separation"` that names it.
 *
 * @example
 * const fit = logit(students, "passed ~ gpa | school", { cluster: "school" });
 * fit.predict(nextYear); // probabilities
 */
export function logit<D extends Data>(
  data: D,
  formula: string,
  options: LogitOptions<ColumnName<D>> = {},
): LogitFit {
  return fitLogit(data, { formula, options: checked(logitOptions(), options, "logit") });
}
