import { AdmError, type ColumnName, type Data } from "@adm/core";
import { checked } from "@adm/core/authoring";
import {
  defineKind,
  type ModelKind,
  type ParametricEstimates,
  type Specification,
} from "@adm/core/model";
import * as v from "valibot";
import type { AndersonRubin } from "./anderson-rubin";
import {
  InstrumentReport,
  type InstrumentParts,
  instrumentsSchema,
  type Overidentification,
} from "./instrument-report";
import {
  inferenceOf,
  measuresOf,
  type OlsMeasures,
  residualsOf,
  solveOutcomes,
} from "./linear-fit";
import { solveLargeFactors } from "./large-factors";
import { prepareQuickRefit } from "./quick-refit";
import {
  contentOf,
  inFormulaOrder,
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
  type RegressionSettings,
  regressorsOf,
} from "./specification";
import { solveTwoStages } from "./two-stages";

type OlsContent = RegressionContent & OlsMeasures & { readonly instruments?: InstrumentParts };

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
  /** The root of that sum over the degrees of freedom. */
  readonly residualSd: number;
  /** With instruments, each instrumented term's regression on the controls and the instruments. */
  readonly firstStages?: Readonly<Record<string, ParametricEstimates>>;
  /** For each instrumented term, the F statistic of the instruments in its first stage, under the fit's kind of errors. */
  readonly firstStageF?: Readonly<Record<string, number>>;
  /** The same for what the instruments tell of it beyond the other instrumented terms (Sanderson and Windmeijer). */
  readonly conditionalF?: Readonly<Record<string, number>>;
  /** The instrumented terms whose conditional F is under 10 or unknown. Their estimates and errors mislead. */
  readonly weaklyInstrumented?: readonly string[];
  /** With more instruments than instrumented terms, the test that they all give the same answer. */
  readonly overidentification?: Overidentification;
  /** Further figures for `regressionTable`. */
  readonly statistics?: Readonly<Record<string, number>>;
  readonly #instruments?: InstrumentReport;

  /** @internal */
  constructor(content: OlsContent, rows?: RowValues) {
    super(olsKind, content, rows);
    this.r2 = content.r2;
    this.adjustedR2 = content.adjustedR2;
    this.withinR2 = content.withinR2;
    this.residualSumOfSquares = content.residualSumOfSquares;
    this.residualSd = content.residualSd;
    if (!content.instruments) return;
    const report = new InstrumentReport(content.instruments, this);
    this.firstStages = report.firstStages;
    this.firstStageF = report.firstStageF;
    this.conditionalF = report.conditionalF;
    this.weaklyInstrumented = report.weak;
    this.overidentification = content.instruments.overidentification;
    this.statistics = report.statistics();
    this.#instruments = report;
  }

  /**
   * The values of the one instrumented coefficient that the instruments do not reject. Unlike the
   * interval of `tidy()`, they keep their coverage however weak the instruments are.
   *
   * @example
   * const [[low, high]] = fit.andersonRubin({ level: 0.9 }).intervals;
   */
  andersonRubin(options: { readonly level?: number } = {}): AndersonRubin {
    if (this.#instruments) return this.#instruments.andersonRubin(options);
    const message =
      'andersonRubin: the fit has no instruments. Write them as in "y ~ controls | x ~ z".';
    throw new AdmError("invalid-option", message);
  }

  override toString(): string {
    const measures = {
      "R²": this.r2,
      "adjusted R²": this.adjustedR2,
      "within R²": this.withinR2,
      "residual SD": this.residualSd,
    };
    const report = this.#instruments;
    return report
      ? this.describeFit("Two-stage least squares", measures, ...report.lines())
      : this.describeFit("OLS", measures);
  }
}

function fitOls(
  data: Data,
  specification: Specification<RegressionSettings>,
  rowWeights?: Float64Array,
): OlsFit {
  const { options } = specification;
  const design = regressionDesign("ols", data, specification, rowWeights);
  const stages = design.firstStage && solveTwoStages(design, design.firstStage, options.vcov);
  const solved =
    stages?.solved ??
    solveLargeFactors(design) ??
    solveOutcomes(design, regressorsOf(design), [design.y]);
  const { residuals, ...centered } = stages ?? residualsOf(solved);
  const measures = measuresOf(solved, residuals);
  const inference = inferenceOf(solved, residuals, options.vcov, measures.residualSd);
  const { coefficients } = solved.solution;
  const content = contentOf(solved, { ...centered, coefficients }, inference, options);
  const more = stages && {
    notes: [...content.notes, ...stages.notes],
    instruments: stages.instruments,
  };
  return new OlsFit(
    { ...inFormulaOrder(content, design.terms), ...measures, ...more },
    rowValuesOf(design, residuals),
  );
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
      instruments: v.optional(instrumentsSchema()),
    });
    return new OlsFit(restoreRegression(saved, "ols", measures));
  },
});

/**
 * Least squares with any number of absorbed fixed effects, and plain, robust or clustered errors.
 * A last part `| x ~ z` instruments x by z, in two stages. Formulas and small-sample rules are those
 * of Bergé's fixest.
 *
 * @example
 * const fit = ols(students, "exam ~ gpa + track | school", { cluster: "school" });
 * fit.coefficients.gpa;
 * fit.predict(nextYear);
 * ols(pupils, "math ~ gender | school | small ~ assignedSmall").firstStageF;
 */
export function ols<D extends Data>(
  data: D,
  formula: string,
  options: OlsOptions<ColumnName<D>> = {},
): OlsFit {
  return fitOls(data, { formula, options: checked(regressionOptions(), options, "ols") });
}
