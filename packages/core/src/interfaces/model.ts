import type { Portable } from "../execution/reference";
import type { Seed } from "../random/hash";
import type { Data } from "../table/data";
import type { Table } from "../table/table";

/** The range of each number and the levels of each category in the rows that a model was fitted on. */
export type Support = Readonly<
  Record<
    string,
    { readonly min: number; readonly max: number } | { readonly levels: readonly string[] }
  >
>;

/** Anything that predicts an outcome from columns. */
export interface Model extends Portable {
  /** One value for each row, in order, on the outcome's scale; NaN where an input is missing. */
  predict(data: Data): Float64Array;
  /** The outcome's column, or its expression in a formula. */
  readonly outcome?: string;
  /** The columns that `predict` reads. */
  readonly inputs?: readonly string[];
  /** What the training rows covered, so that a study can flag predictions outside it. */
  readonly support?: Support;
  /** Fits the same specification to other rows. */
  readonly learner?: Learner;
}

/** What bootstraps and cross-validation pass when they refit. */
export interface FitOptions {
  /** A weight for each row, which multiplies any weights of the specification. Rows at 0 are left out. */
  readonly weights?: Float64Array;
  readonly seed?: Seed;
}

/** A model's specification, which can be fitted again. */
export interface Learner<Fitted extends Model = Model> extends Portable {
  fit(data: Data, options?: FitOptions): Fitted | Promise<Fitted>;
}

/** The estimates of a parametric fit. */
export interface Estimates {
  /** The estimate of each term. */
  readonly coefficients: Readonly<Record<string, number>>;
  readonly standardErrors: Readonly<Record<string, number>>;
  /** A row for each term: `term`, `estimate`, `standardError`, `statistic`, `pValue`, `lower`, `upper`. */
  tidy(options?: { readonly level?: number }): Table;
}
