import {
  AdmError,
  type Data,
  type EstimateRow,
  type Estimates,
  type LassoResult,
  type Saved,
  select,
  type Table,
  toTable,
} from "@adm/core";
import { checked, formatNumber, plural, restore, tableOfRows } from "@adm/core/authoring";
import { encodeRows, INTERCEPT, linearPredictor } from "@adm/core/formula";
import {
  FittedModel,
  formatEstimates,
  modelEntries,
  type ModelKind,
  type ModelParts,
} from "@adm/core/model";
import * as v from "valibot";
import {
  lambdaSchema,
  type LassoSettings,
  lassoSettingsSchema,
  type PenaltyChoice,
} from "./options";

/** A fitted path as plain data. */
export interface LassoParts extends ModelParts {
  readonly settings: LassoSettings;
  readonly lambdas: Float64Array;
  readonly r2: Float64Array;
  /** The coefficients at each penalty. */
  readonly estimates: readonly Float64Array[];
  readonly validation?: { readonly mse: Float64Array; readonly standardError: Float64Array };
}

function choosePenalties({ lambdas, validation }: LassoParts): { min?: number; "1se"?: number } {
  if (!validation) return {};
  const { mse, standardError } = validation;
  const best = mse.indexOf(Math.min(...mse));
  const simplest = mse.findIndex((error) => error <= mse[best] + standardError[best]);
  return { min: lambdas[best], "1se": lambdas[simplest] };
}

/** The coefficients at a penalty, on a straight line between the two nearest on the path. */
function estimatesAt({ lambdas, estimates }: LassoParts, lambda: number): Float64Array {
  const below = lambdas.findIndex((each) => each <= lambda);
  if (lambdas[below] === lambda) return estimates[below];
  if (below <= 0) {
    const range = `${formatNumber(lambdas[lambdas.length - 1])} to ${formatNumber(lambdas[0])}`;
    const message = `lasso: the path runs from ${range}. Fit again with { lambda: ${lambda} }.`;
    throw new AdmError("invalid-option", message);
  }
  const share = (lambda - lambdas[below]) / (lambdas[below - 1] - lambdas[below]);
  return estimates[below].map((value, j) => value + share * (estimates[below - 1][j] - value));
}

/**
 * A lasso at its chosen penalty, with its whole path. Shrunken and selected coefficients have no
 * standard errors by formula; `bootstrap` shows how much they vary.
 */
export class LassoFit extends FittedModel<LassoParts> implements Estimates, LassoResult {
  readonly kind = "lasso";
  readonly lambda: number;
  /** The penalty of least cross-validated error. There is none if the penalty was given. */
  readonly lambdaMin?: number;
  /** The largest penalty whose error is within one standard error of the least. */
  readonly lambda1se?: number;
  /** The estimate of every term, 0 for those left out. */
  readonly coefficients: Readonly<Record<string, number>>;
  /** Empty: the usual formulas do not hold after shrinking and selection. */
  readonly standardErrors: Readonly<Record<string, number>> = Object.freeze({});
  /** What a table of this fit should say. */
  readonly notes: readonly string[] = ["Penalized coefficients have no standard errors."];
  /** The terms that are not 0, besides the intercept. */
  readonly selected: readonly string[];
  readonly #kind: ModelKind;
  private readonly terms: readonly string[];
  private readonly estimates: Float64Array;

  /** @internal */
  constructor(kind: ModelKind, parts: LassoParts) {
    super(kind, parts, parts.settings);
    this.#kind = kind;
    const chosen = choosePenalties(parts);
    const choice = parts.settings.lambda;
    const lambda = typeof choice === "number" ? choice : chosen[choice];
    if (lambda === undefined) {
      const message = `lasso: "${choice}" needs cross-validation, and this fit was given its penalty.`;
      throw new AdmError("invalid-option", message);
    }
    [this.lambda, this.lambdaMin, this.lambda1se] = [lambda, chosen.min, chosen["1se"]];
    this.terms = encodeRows(parts.encoding, []).terms;
    this.estimates = estimatesAt(parts, lambda);
    this.coefficients = Object.freeze(
      Object.fromEntries(this.terms.map((term, j) => [term, this.estimates[j]])),
    );
    this.selected = this.selectedIn(this.estimates).map((j) => this.terms[j]);
  }

  predict(data: Data): Float64Array {
    return linearPredictor(encodeRows(this.parts.encoding, data), this.estimates);
  }

  /** The same fit at another penalty on its path. */
  at(lambda: PenaltyChoice): LassoFit {
    const settings = { ...this.parts.settings, lambda: checked(lambdaSchema(), lambda, "at") };
    return new LassoFit(this.#kind, { ...this.parts, settings });
  }

  get path(): LassoResult["path"] {
    const { lambdas, estimates, r2, validation } = this.parts;
    const nonzero = estimates.map((each) => this.selectedIn(each).length);
    const columns = { lambda: lambdas, nonzero, r2 };
    return validation ? toTable({ ...columns, ...validation }) : toTable(columns);
  }

  get coefficientPath(): LassoResult["coefficientPath"] {
    const rows = this.parts.estimates.flatMap((estimates, k) =>
      this.selectedIn(estimates).map((j) => {
        return { lambda: this.parts.lambdas[k], term: this.terms[j], estimate: estimates[j] };
      }),
    );
    return tableOfRows(["lambda", "term", "estimate"], rows);
  }

  /** The intercept and the selected terms, in the columns of any `tidy`; all but `term` and `estimate` are blank. */
  tidy(): Table<EstimateRow> {
    const term = this.terms.filter((each, j) => each === INTERCEPT || this.estimates[j] !== 0);
    const blank = new Float64Array(term.length).fill(NaN);
    const estimate = term.map((each) => this.coefficients[each]);
    return toTable({
      term,
      estimate,
      standardError: blank,
      statistic: blank,
      pValue: blank,
      lower: blank,
      upper: blank,
    });
  }

  override toString(): string {
    const { settings, validation, lambdas } = this.parts;
    const mix = settings.alpha === 1 ? "Lasso" : settings.alpha === 0 ? "Ridge" : "Elastic net";
    const name = settings.postLasso ? "Post-lasso OLS" : mix;
    const mse = validation?.mse[lambdas.indexOf(this.lambda)];
    const error = mse === undefined ? "" : `; cross-validated RMSE ${formatNumber(Math.sqrt(mse))}`;
    const candidates = this.terms.filter((term) => term !== INTERCEPT).length;
    const kept = `${this.selected.length} of ${plural(candidates, "term")} kept`;
    return this.describe({
      title: name,
      facts: ["", `Penalty ${formatNumber(this.lambda)}: ${kept}${error}`],
      body: [formatEstimates(select(this.tidy(), ["term", "estimate"]), this.withheld)],
    });
  }

  private selectedIn(estimates: Float64Array): number[] {
    return [...estimates.keys()].filter((j) => estimates[j] !== 0 && this.terms[j] !== INTERCEPT);
  }
}

function isCoherent({ encoding, lambdas, r2, estimates, validation }: LassoParts): boolean {
  const width = encodeRows(encoding, []).terms.length;
  const columns = [
    r2,
    estimates,
    ...(validation ? [validation.mse, validation.standardError] : []),
  ];
  return (
    columns.every((column) => column.length === lambdas.length) &&
    estimates.every((each) => each.length === width)
  );
}

/** The checked parts of a saved lasso. */
export function restoreLasso(saved: Saved): LassoParts {
  const numbers = v.pipe(
    v.instance(Float64Array),
    v.check((values) => values.every(Number.isFinite), "a number is not finite."),
  );
  const parts: v.GenericSchema<unknown, LassoParts> = v.object({
    ...modelEntries(),
    settings: lassoSettingsSchema(),
    lambdas: v.pipe(
      numbers,
      v.check((values) => values.length <= 1000, "the path is too long."),
    ),
    r2: numbers,
    estimates: v.array(numbers),
    validation: v.optional(v.object({ mse: numbers, standardError: numbers })),
  });
  const schema = v.pipe(parts, v.check(isCoherent, "its path does not fit its formula."));
  return restore(saved, "lasso", 1, schema);
}
