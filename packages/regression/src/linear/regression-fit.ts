import {
  AdmError,
  type Data,
  type Learner,
  type Model,
  type Reference,
  type RegressionSummary,
  type Saved,
  type Support,
  type Table,
  toTable,
} from "@adm/core";
import { formatNumber, plural, save } from "@adm/core/authoring";
import {
  describeLeftOut,
  type Design,
  type Encoding,
  encodeRows,
  type FactorValues,
  type LeftOut,
  leftOutCounts,
  linearPredictor,
  parseFormula,
  UNSEEN,
  type UnseenLevels,
} from "@adm/core/formula";
import { dot, type EstimateParts, ParametricEstimates } from "@adm/core/numeric";
import type { Covariance, Solved } from "./covariance";
import type { Specification } from "./specification";

/** What a saved regression holds, besides its measures of fit. */
export interface RegressionContent extends Required<EstimateParts> {
  readonly options: Specification["options"];
  readonly encoding: Encoding;
  /** For each fixed effect, the estimate of each level. */
  readonly effects: readonly Float64Array[];
  readonly collinear: readonly string[];
  readonly rowCount: number;
  readonly leftOut: LeftOut;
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

/** Puts estimates back on the columns' own origins, and gathers what `ols` and `logit` share. */
export function contentOf(
  { design, regressors, solution }: Solved,
  { coefficients, effects, outcomeCenter }: CenteredEstimates,
  inference: Covariance & { readonly degreesOfFreedom: number },
  options: Specification["options"],
): RegressionContent {
  const { kept, dropped } = solution.factor;
  const constant = outcomeCenter - dot(coefficients, Float64Array.from(regressors.centers));
  const estimates = Float64Array.from(kept, (j) => coefficients[j]);
  if (regressors.intercept) estimates[0] += constant;
  return {
    terms: kept.map((j) => design.terms[j]),
    estimates,
    ...inference,
    options,
    encoding: design.encoding,
    effects: regressors.layout.normalize(
      effects,
      constant,
      design.effects.map(({ shares }) => shares),
    ),
    collinear: dropped.map((j) => design.terms[j]),
    rowCount: design.rowCount,
    leftOut: design.leftOut,
  };
}

/** Fitted values and residuals of the design's rows, at their places in the data. */
export function rowValuesOf({ rows, table, y }: Design, residuals: Float64Array): RowValues {
  const fitted = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) fitted[i] = y[i] - residuals[i];
  const placed = (values: Float64Array): Float64Array => {
    if (rows.length === table.rowCount) return values;
    const all = new Float64Array(table.rowCount).fill(NaN);
    rows.forEach((row, i) => (all[row] = values[i]));
    return all;
  };
  return { fitted: placed(fitted), residuals: placed(residuals) };
}

function addEffect(out: Float64Array, { codes, shares }: FactorValues, effect: Float64Array): void {
  const average = dot(shares, effect);
  for (let row = 0; row < out.length; row++)
    if (codes[row] !== -1) out[row] += codes[row] === UNSEEN ? average : effect[codes[row]];
}

/** What fits by {@link ols} and {@link logit} have in common. */
export abstract class RegressionFit
  extends ParametricEstimates
  implements Model, RegressionSummary
{
  abstract readonly kind: "ols" | "logit";
  abstract readonly learner: Learner<RegressionFit>;
  readonly formula: string;
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  /** The number of rows used. */
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  /** Terms left out because earlier terms or the fixed effects explain them. */
  readonly collinear: readonly string[];
  /** The fixed effects, with their numbers of levels. */
  readonly absorbed: readonly { readonly name: string; readonly levelCount: number }[];
  /** The kind of standard errors, in words. */
  readonly errors: string;
  /** Warnings about the standard errors. They print with the fit. */
  readonly notes: readonly string[];
  readonly #content: RegressionContent;
  readonly #rows?: RowValues;

  constructor(content: RegressionContent, rows?: RowValues) {
    super(content);
    const { encoding } = content;
    const formula = parseFormula(encoding.formula, encoding.others);
    this.formula = encoding.formula;
    this.outcome = formula.outcome.name;
    this.inputs = formula.inputs;
    this.support = encoding.support;
    this.rowCount = content.rowCount;
    this.leftOut = content.leftOut;
    this.collinear = content.collinear;
    this.absorbed = formula.effects.map((columns, f) => ({
      name: columns.join("^"),
      levelCount: content.effects[f].length,
    }));
    this.errors = content.errors;
    this.notes = content.notes;
    this.#content = content;
    this.#rows = rows;
  }

  /** The fitted value of each training row, on the outcome's scale; NaN for a row left out. */
  get fitted(): Float64Array {
    return this.rowValues().fitted;
  }

  /** The outcome less the fitted value in each training row; NaN for a row left out. */
  get residuals(): Float64Array {
    return this.rowValues().residuals;
  }

  /** How a worker obtains this fit. */
  get reference(): Reference {
    return { module: "@adm/regression", export: "loadModel", input: this.toJSON() };
  }

  /**
   * One prediction for each row, or NaN where an input is missing. A level without an effect of its
   * own gets the pooled effect, or else the average one; {@link unseenLevels} lists those rows.
   */
  predict(data: Data): Float64Array {
    const rows = encodeRows(this.#content.encoding, data);
    const slopes = new Map(Object.entries(this.coefficients));
    const out = linearPredictor(
      rows,
      rows.terms.map((term) => slopes.get(term) ?? 0),
    );
    rows.effects.forEach((effect, f) => addEffect(out, effect, this.#content.effects[f]));
    return out;
  }

  /** For each factor and fixed effect, the rows of `data` that `predict` gives a stand-in effect. */
  unseenLevels(data: Data): readonly UnseenLevels[] {
    return encodeRows(this.#content.encoding, data).unseen;
  }

  /**
   * A row for each level of each fixed effect: `effect`, `level`, `estimate`, and its `share` of the
   * rows. The first effect holds the constant, and the others average 0.
   */
  fixedEffects(): Table {
    const { encoding, effects } = this.#content;
    return toTable({
      effect: encoding.effects.flatMap(({ levels }, f) => levels.map(() => this.absorbed[f].name)),
      level: encoding.effects.flatMap(({ levels }) => levels),
      estimate: effects.flatMap((estimates) => [...estimates]),
      share: encoding.effects.flatMap(({ shares }) => [...shares]),
    });
  }

  /** The fit without its rows, for {@link loadModel}. */
  toJSON(): Saved {
    return save(this.kind, 1, { ...this.#content, leftOut: leftOutCounts(this.leftOut) });
  }

  override toString(): string {
    const effects = this.absorbed.map(
      (each) => `${each.name} (${plural(each.levelCount, "level")})`,
    );
    const measures = this.measures().flatMap(([name, value]) =>
      value === undefined ? [] : `${name} ${formatNumber(value)}`,
    );
    const shown = this.collinear.slice(0, 10).join(", ");
    const more = this.collinear.length > 10 ? ` and ${this.collinear.length - 10} more` : "";
    return [
      `${this.kind === "ols" ? "OLS" : "Logit"}: ${this.formula}`,
      `${plural(this.rowCount, "row")}; standard errors ${this.errors}`,
      effects.length > 0 && `Fixed effects: ${effects.join(", ")}`,
      this.terms.length > 0 && `\n${super.toString()}\n`,
      measures.join("; "),
      describeLeftOut(this.leftOut),
      shown && `Left out as collinear: ${shown}${more}.`,
      ...this.notes,
    ]
      .filter(Boolean)
      .join("\n");
  }

  /** The measures of fit to print, each with its name. */
  protected abstract measures(): (readonly [string, number | undefined])[];

  private rowValues(): RowValues {
    if (this.#rows) return this.#rows;
    const message = "A loaded model holds no training rows. Call predict on the data instead.";
    throw new AdmError("invalid-saved", message);
  }
}
