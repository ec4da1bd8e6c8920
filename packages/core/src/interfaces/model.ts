import type { Portable } from "../execution/reference";
import type { Seed } from "../random/hash";
import type { Data } from "../table/data";
import type { Table } from "../table/table";

/** The range of each number, rounded outward, and the levels of each category in the rows that a model was fitted on. */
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
  /** Set where the model is an estimated effect of admission. A study then reports it as one. */
  readonly effect?: ProgramEffect;
}

/** The causal effect of an offer at some programs, against wherever else the applicant would go. */
export interface ProgramEffect {
  /** The ids of those programs. */
  readonly programs: readonly string[];
  /** The effect, in the outcome's units. */
  readonly estimate: number;
  /** Its standard error. */
  readonly standardError: number;
  /** Of the t distribution behind its intervals; the normal by default. */
  readonly degreesOfFreedom?: number;
  /** How many points from a cutoff counted as near, if that was not left to the default. */
  readonly bandwidth?: number;
  /** Whether it failed a check of its assumptions, which a report then says. */
  readonly doubtful?: boolean;
}

/** What bootstraps and cross-validation pass when they refit. */
export interface FitOptions {
  /** A weight for each row, which multiplies any weights of the specification. Rows at 0 are left out. */
  readonly weights?: Float64Array;
  /** The seed of a fit that draws random numbers. */
  readonly seed?: Seed;
}

/** A model's specification, which can be fitted again. */
export interface Learner<Fitted extends Model = Model> extends Portable {
  fit(data: Data, options?: FitOptions): Fitted | Promise<Fitted>;
  /** Every column that `fit` reads, so that no other need be converted or sent to a worker. */
  readonly columns?: readonly string[];
  /** The columns by which the specification clusters its rows. A bootstrap draws by them unless told otherwise. */
  readonly clusters?: readonly string[];
  /** Prepares a faster way to the refits that `fit` would give. Undefined where there is none for these rows. */
  prepareRefit?(resampling: Resampling): QuickRefit | undefined;
}

/** The rows that a bootstrap draws from. */
export interface Resampling {
  readonly table: Table;
  /** The cluster of each row, from 0 to `count − 1`, or −1 for a row that no draw includes. */
  readonly clusters: { readonly codes: Int32Array; readonly count: number };
  /** The column that defines the clusters, unless each row is one. */
  readonly cluster?: string;
  /** Rows that each refit is to predict. */
  readonly test?: Table;
}

/** A model refitted on one draw of the clusters. */
export interface Refit {
  readonly coefficients: ReadonlyMap<string, number>;
  /** Its predictions for the test rows, which the next refit may overwrite. */
  readonly predicted?: Float64Array;
}

/**
 * Refits with cluster c counted `counts[c]` times. Test rows of weight 0 need no prediction. Where it
 * gives undefined, the learner's `fit` takes that draw.
 */
export type QuickRefit = (counts: Float64Array, testWeights?: Float64Array) => Refit | undefined;

/** A row of `tidy()`. All but the first two are null where the standard error is unknown. */
export type EstimateRow = {
  term: string;
  estimate: number;
  standardError: number | null;
  statistic: number | null;
  pValue: number | null;
  lower: number | null;
  upper: number | null;
};

/** The estimates of a parametric fit. */
export interface Estimates {
  /** The estimate of each term. */
  readonly coefficients: Readonly<Record<string, number>>;
  readonly standardErrors: Readonly<Record<string, number>>;
  /** A row for each term: `term`, `estimate`, `standardError`, `statistic`, `pValue`, `lower`, `upper`. */
  tidy(options?: { readonly level?: number }): Table;
}
