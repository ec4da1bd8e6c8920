import { AdmError, type Data, type Table, toTable } from "@adm/core";
import { checked, oneOrMany, optionsSchema, unknownName } from "@adm/core/authoring";
import { INTERCEPT, visitRows } from "@adm/core/formula";
import { LinearPredictor, type ModelKind, type WaldTest } from "@adm/core/model";
import * as v from "valibot";
import { missingColumn } from "../fitting/layout";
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

  /** @internal */
  constructor(kind: ModelKind, parts: QuantileParts, options: object, influence?: Influence) {
    super(kind, parts, options);
    this.#parts = parts;
    this.#influence = influence;
  }

  /** What `predict` gives, as a plain line. There is none if it has several levels but no median. */
  get line(): LinearPredictor | undefined {
    const tau = this.taus.length === 1 ? this.taus[0] : 0.5;
    return this.taus.includes(tau) ? this.at(tau).line : undefined;
  }

  protected view(level: Level): QuantileEstimates {
    const line = new LinearPredictor({ ...this.#parts.layout, estimates: level.estimates });
    return new QuantileEstimates(this, level, line);
  }

  protected quantileOf(eta: number): number {
    return eta;
  }

  /**
   * Every fitted quantile of each row, as `row` (from 0), `tau` and `quantile`. Where the lines cross,
   * a row's values are sorted (Chernozhukov, Fernández-Val and Galichon, "Quantile and Probability
   * Curves Without Crossing").
   */
  quantiles(data: Data): Table<{ row: number; tau: number; quantile: number | null }> {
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
    if (unknown !== undefined) throw unknownName("equalSlopes: there is no term", unknown, slopes);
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
