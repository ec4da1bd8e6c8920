import { AdmError, type Data, type RegressionSummary, type Table } from "@adm/core";
import {
  formatNumber,
  gather,
  numberColumn,
  once,
  plural,
  tableOf,
  textColumn,
} from "@adm/core/authoring";
import {
  type Design,
  encodeRows,
  type FactorValues,
  linearPredictor,
  parseFormula,
  UNSEEN,
} from "@adm/core/formula";
import {
  type EstimateParts,
  type ModelKind,
  type ModelParts,
  ParametricModel,
  partsOf,
  slopesFor,
} from "@adm/core/model";
import { dot, submatrix } from "@adm/core/numeric";
import type { Covariance, Solved } from "./covariance";
import type { RegressionSettings } from "./specification";

/** What a saved regression holds, besides its measures of fit. */
export interface RegressionContent extends ModelParts, Required<EstimateParts> {
  readonly options: RegressionSettings;
  /** For each fixed effect, the estimate of each level. */
  readonly effects: readonly Float64Array[];
  readonly collinear: readonly string[];
  readonly errors: string;
  readonly notes: readonly string[];
}

/** One value for each row of the training data, with NaN for the rows left out. */
export interface RowValues {
  readonly fitted: Float64Array;
  readonly residuals: Float64Array;
}

/** Coefficients and fixed effects for the centered columns, and what the outcome was centered by. */
export interface CenteredEstimates {
  readonly coefficients: Float64Array;
  readonly effects: Float64Array;
  readonly outcomeCenter: number;
}

/** The kept coefficients on the columns' own origins, and the constant that centering took out. */
export function uncenteredEstimates(
  { regressors, solution }: Solved,
  coefficients: Float64Array,
  outcomeCenter: number,
): { estimates: Float64Array; constant: number } {
  const constant = outcomeCenter - dot(coefficients, Float64Array.from(regressors.centers));
  const estimates = Float64Array.from(solution.factor.kept, (j) => coefficients[j]);
  const at = solution.factor.kept.indexOf(regressors.intercept);
  if (at >= 0) estimates[at] += constant;
  return { estimates, constant };
}

/** Gathers what `ols` and `logit` share. */
export function contentOf(
  solved: Solved,
  { coefficients, effects, outcomeCenter }: CenteredEstimates,
  inference: Covariance & { readonly degreesOfFreedom: number },
  options: RegressionSettings,
): RegressionContent {
  const { design, regressors, solution } = solved;
  const { kept, dropped } = solution.factor;
  const { estimates, constant } = uncenteredEstimates(solved, coefficients, outcomeCenter);
  return {
    terms: kept.map((j) => design.terms[j]),
    estimates,
    ...inference,
    options,
    ...partsOf(design),
    effects: regressors.layout.normalize(
      effects,
      constant,
      design.effects.map(({ shares }) => shares),
    ),
    collinear: dropped.map((j) => design.terms[j]),
  };
}

/** The content with its terms in the formula's order, where they were solved in another. */
export function inFormulaOrder(
  content: RegressionContent,
  order: readonly string[],
): RegressionContent {
  const { terms, estimates, covariance } = content;
  const position = new Map(terms.map((term, j) => [term, j]));
  const at = order.flatMap((term) => position.get(term) ?? []);
  if (at.every((j, k) => j === k)) return content;
  return {
    ...content,
    terms: at.map((j) => terms[j]),
    estimates: gather(estimates, at),
    covariance: submatrix(covariance, terms.length, at),
  };
}

/** Fitted values and residuals of the design's rows, at their places in the data. */
export function rowValuesOf({ rows, table, y }: Design, residuals: Float64Array): RowValues {
  const fitted = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) fitted[i] = y[i] - residuals[i];
  const placed = (values: Float64Array): Float64Array => {
    if (rows.length === table.rowCount) return values;
    const all = new Float64Array(table.rowCount).fill(NaN);
    for (let i = 0; i < rows.length; i++) all[rows[i]] = values[i];
    return all;
  };
  return { fitted: placed(fitted), residuals: placed(residuals) };
}

function addEffect(
  out: Float64Array,
  { codes }: FactorValues,
  effect: Float64Array,
  average: number,
): void {
  for (let row = 0; row < out.length; row++)
    if (codes[row] !== -1) out[row] += codes[row] === UNSEEN ? average : effect[codes[row]];
}

/** What fits by {@link ols} and {@link logit} have in common. */
export abstract class RegressionFit
  extends ParametricModel<RegressionContent>
  implements RegressionSummary
{
  abstract override readonly kind: "ols" | "logit";
  /** The fixed effects, with their numbers of levels. */
  readonly absorbed: readonly { readonly name: string; readonly levelCount: number }[];
  /** The kind of standard errors, in words. */
  readonly errors: string;
  /** Warnings about the standard errors. They print with the fit. */
  readonly notes: readonly string[];
  readonly #rows?: RowValues;
  readonly #forPredicting = once(() => ({
    slopes: slopesFor(encodeRows(this.encoding, []).terms, this.coefficients),
    averages: this.encoding.effects.map(({ shares }, f) => dot(shares, this.parts.effects[f])),
  }));

  /** @internal */
  constructor(kind: ModelKind, content: RegressionContent, rows?: RowValues) {
    super(kind, content, content.options);
    this.absorbed = parseFormula(this.formula, this.encoding.others).effects.map((columns, f) => ({
      name: columns.join("^"),
      levelCount: content.effects[f].length,
    }));
    this.errors = content.errors;
    this.notes = content.notes;
    this.#rows = rows;
  }

  /** The column of weights that the fit was given. */
  get weights(): string | undefined {
    return this.parts.options.weights;
  }

  /** The fitted value of each training row, on the outcome's scale; NaN for a row left out. */
  get fitted(): Float64Array {
    return this.rowValues().fitted;
  }

  /** The outcome less the fitted value in each training row; NaN for a row left out. */
  get residuals(): Float64Array {
    return this.rowValues().residuals;
  }

  /**
   * One prediction for each row, or NaN where an input is missing. A level without an effect of its
   * own gets the pooled effect, or else the average one; {@link unseenLevels} lists those rows.
   */
  predict(data: Data): Float64Array {
    const { slopes, averages } = this.#forPredicting();
    const rows = encodeRows(this.encoding, data);
    const out = linearPredictor(rows, slopes);
    rows.effects.forEach((effect, f) => addEffect(out, effect, this.parts.effects[f], averages[f]));
    return out;
  }

  /**
   * A row for each level of each fixed effect, with its `share` of the rows. The first effect holds
   * the constant, and the others average 0.
   */
  fixedEffects(): Table<{ effect: string; level: string; estimate: number; share: number }> {
    const { effects } = this.encoding;
    return tableOf({
      effect: textColumn(
        effects.flatMap(({ levels }, f) => levels.map(() => this.absorbed[f].name)),
      ),
      level: textColumn(effects.flatMap(({ levels }) => levels)),
      estimate: numberColumn(this.parts.effects.flatMap((estimates) => [...estimates])),
      share: numberColumn(effects.flatMap(({ shares }) => [...shares])),
    });
  }

  /** The printed form, with each measure of fit under its name. */
  protected describeFit(
    title: string,
    measures: Readonly<Record<string, number | undefined>>,
    ...more: string[]
  ): string {
    const effects = this.absorbed.map(
      (each) => `${each.name} (${plural(each.levelCount, "level")})`,
    );
    const known = Object.entries(measures).flatMap(([name, value]) =>
      value === undefined ? [] : `${name} ${formatNumber(value)}`,
    );
    return this.describe({
      title,
      facts: [
        `standard errors ${this.errors}`,
        effects.length > 0 ? `Fixed effects: ${effects.join(", ")}` : "",
      ],
      body: [this.estimatesText()],
      measures: [known.join("; "), ...more],
      notes: this.notes,
    });
  }

  private rowValues(): RowValues {
    if (this.#rows) return this.#rows;
    const message = "A loaded model holds no training rows. Call predict on the data instead.";
    throw new AdmError("invalid-saved", message);
  }
}
