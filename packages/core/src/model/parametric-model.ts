import type { EstimateRow, Estimates } from "../interfaces/model";
import {
  type EstimateParts,
  formatEstimates,
  type Hypothesis,
  ParametricEstimates,
  type WaldTest,
} from "./estimates";
import type { Table } from "../table/table";
import { FittedModel, type ModelParts } from "./fitted-model";
import type { ModelKind } from "./kind";

/** A {@link FittedModel} with coefficients and their covariance, and so with intervals and tests. */
export abstract class ParametricModel<Parts extends ModelParts = ModelParts>
  extends FittedModel<Parts>
  implements Estimates, EstimateParts
{
  /** The terms that were estimated. */
  readonly terms: readonly string[];
  /** The coefficients in the order of `terms`. */
  readonly estimates: Float64Array;
  readonly covariance: Float64Array;
  readonly degreesOfFreedom: number;
  readonly coefficients: Readonly<Record<string, number>>;
  readonly standardErrors: Readonly<Record<string, number>>;
  readonly #inference: ParametricEstimates;

  constructor(
    kind: ModelKind,
    parts: Parts & EstimateParts,
    options: object,
    otherInputs?: readonly string[],
  ) {
    super(kind, parts, options, otherInputs);
    const inference = new ParametricEstimates(parts);
    this.terms = inference.terms;
    this.estimates = inference.estimates;
    this.covariance = inference.covariance;
    this.degreesOfFreedom = inference.degreesOfFreedom;
    this.coefficients = inference.coefficients;
    this.standardErrors = inference.standardErrors;
    this.#inference = inference;
  }

  /** A row for each term: `term`, `estimate`, `standardError`, `statistic`, `pValue`, `lower`, `upper`. */
  tidy(options?: { readonly level?: number }): Table<EstimateRow> {
    return this.#inference.tidy(options);
  }

  /**
   * Tests that all the hypotheses hold. The name of a factor stands for all its levels.
   *
   * @example
   * fit.wald(["gpa", "track"]).pValue;
   * fit.wald({ terms: { math: 1, language: -1 } }); // the two slopes are equal
   */
  wald(hypotheses: Hypothesis | readonly Hypothesis[]): WaldTest {
    return this.#inference.wald(hypotheses);
  }

  /** The estimates that may be shown, as a table for `describe`. */
  protected estimatesText(mostRows?: number): string {
    return formatEstimates(this.tidy(), this.withheld, mostRows);
  }
}
