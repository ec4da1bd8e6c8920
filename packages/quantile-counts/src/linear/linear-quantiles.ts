import { AdmError, type Data, type Table, toTable } from "@adm/core";
import { checked, oneOrMany, optionsSchema, quote, suggest } from "@adm/core/authoring";
import { INTERCEPT } from "@adm/core/formula";
import { dot, type WaldTest } from "@adm/core/numeric";
import * as v from "valibot";
import { missingColumn, type Refit, type Specification, visitRows } from "../fitting/formula-model";
import type { Level } from "../fitting/level";
import { levelsSchema } from "../fitting/options";
import { QuantileEstimates } from "../fitting/quantile-estimates";
import {
  asRows,
  QuantileFit,
  type QuantileParts,
  rearrange,
  rowsByLevels,
} from "../fitting/quantile-fit";
import { multiply } from "../solver/rows";
import { testEqualSlopes } from "./equal-slopes";
import type { Influence } from "./influence";

/** Options of {@link LinearQuantiles.equalSlopes}. */
export interface EqualSlopesOptions {
  /** The fitted levels to compare; all by default. */
  readonly tau?: readonly number[];
  /** The terms to compare; all but the intercept by default. */
  readonly terms?: string | readonly string[];
}

/** The result of `quantileRegression`: a line for each level. */
export class LinearQuantiles extends QuantileFit {
  readonly kind = "quantile-regression";
  readonly #parts: QuantileParts;
  readonly #influence?: Influence;

  constructor(
    specification: Specification,
    parts: QuantileParts,
    refit: Refit<LinearQuantiles>,
    influence?: Influence,
  ) {
    super(specification, parts, refit);
    this.#parts = parts;
    this.#influence = influence;
  }

  protected view(level: Level): QuantileEstimates {
    return new QuantileEstimates(this, level, (data) =>
      visitRows(
        this.#parts.layout,
        data,
        missingColumn,
        (x, row, out) => (out[row] = dot(x, level.estimates)),
      ),
    );
  }

  protected quantileOf(eta: number): number {
    return eta;
  }

  /**
   * Every fitted quantile of each row, as `row` (from 0), `tau` and `quantile`. Where the lines cross,
   * a row's values are sorted (Chernozhukov, Fernández-Val and Galichon, "Quantile and Probability
   * Curves Without Crossing").
   */
  quantiles(data: Data): Table {
    const betas = asRows(this.#parts.levels.map(({ estimates }) => estimates));
    const values = new Float64Array(betas.n);
    const quantile = visitRows(
      this.#parts.layout,
      data,
      (rows) => missingColumn(rows * betas.n),
      (x, row, out) => {
        rearrange(multiply(betas, x, values));
        out.set(values, row * betas.n);
      },
    );
    return toTable({ ...rowsByLevels(quantile.length / betas.n, this.taus), quantile });
  }

  /**
   * Tests that the slopes are the same at every level, as they are when the terms shift the outcome
   * and leave its spread alone.
   *
   * @example
   * quantileRegression(data, "grade ~ gpa + age", { tau: [0.25, 0.5, 0.75] }).equalSlopes({ terms: "gpa" }).pValue;
   */
  equalSlopes(options: EqualSlopesOptions = {}): WaldTest {
    const slopes = this.terms.filter((term) => term !== INTERCEPT);
    const schema = optionsSchema({
      tau: v.optional(levelsSchema(), this.taus),
      terms: v.optional(oneOrMany(v.string()), slopes),
    });
    const { tau, terms } = checked(schema, options, "equalSlopes");
    const refuse = (message: string): AdmError =>
      new AdmError("invalid-option", `equalSlopes: ${message}`);
    const unknown = terms.find((term) => !this.terms.includes(term));
    if (unknown !== undefined)
      throw refuse(`there is no term ${quote(unknown)}. ${suggest(unknown, slopes)}`);
    if (tau.length < 2 || terms.length === 0)
      throw refuse("it takes two or more levels, and a slope.");
    if (!this.#influence)
      throw refuse("a saved model keeps no covariance between levels. Test the fresh fit.");
    const chosen = tau.map((each) => this.taus.indexOf(this.at(each).tau));
    const positions = [...new Set(terms)].map((term) => this.terms.indexOf(term));
    return testEqualSlopes(this.#parts.levels, this.#influence, chosen, positions);
  }

  override toString(): string {
    return this.describeLevels("Quantile regression");
  }
}
