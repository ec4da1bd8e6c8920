import {
  AdmError,
  type Data,
  derive,
  type EstimateRow,
  type Estimates,
  type Learner,
  type Model,
  type Reference,
  type Saved,
  type SavedKind,
  type Support,
  type Table,
} from "@adm/core";
import {
  formatNumber,
  once,
  Printable,
  resolveReference,
  restore,
  save,
} from "@adm/core/authoring";
import {
  type FittedModel,
  formatEstimates,
  type Hypothesis,
  type LinearPredictor,
  ParametricEstimates,
  type SaveOptions,
  type WaldTest,
} from "@adm/core/model";
import * as v from "valibot";
import { TASKS } from "./layout";
import type { Level } from "./level";

const KIND = "quantile-level";

/** A fit at several levels, as each of them sees it. */
export interface FitAtLevels extends FittedModel {
  readonly terms: readonly string[];
  readonly taus: readonly number[];
  at(tau: number): QuantileEstimates;
}

/** A row of a level's `tidy()`. Where the errors cannot be estimated, `note` says why. */
export type QuantileRow = EstimateRow & { note?: string };

/** The reference of a fit or a learner, narrowed to one level. */
function referenceAt(whole: Reference | undefined, tau: number): Reference | undefined {
  return whole && { module: TASKS, export: "atLevel", input: { whole, tau } };
}

/** A learner of fits at several levels, narrowed to one. */
function learnerAt(learner: Learner<FitAtLevels>, tau: number): Learner<QuantileEstimates> {
  return {
    ...learner,
    fit(data, options) {
      const fit = learner.fit(data, options);
      return fit instanceof Promise ? fit.then((each) => each.at(tau)) : fit.at(tau);
    },
    reference: referenceAt(learner.reference, tau),
  };
}

/** One level of a fit or of its learner, on a worker. */
export async function atLevel(input: {
  readonly whole: FitAtLevels | Learner<FitAtLevels> | Reference;
  readonly tau: number;
}): Promise<Model | Learner> {
  const whole = await resolveReference(input.whole);
  return "at" in whole ? whole.at(input.tau) : learnerAt(whole, input.tau);
}

/** How one saved level opens. It holds the whole fit. */
export const quantileLevelKind: SavedKind<QuantileEstimates> = {
  kind: KIND,
  open(saved, load) {
    const { whole, tau } = restore(
      saved,
      KIND,
      1,
      v.object({ whole: v.unknown(), tau: v.number() }),
    );
    const fit = load(whole) as Partial<FitAtLevels>;
    if (fit.at && fit.taus?.includes(tau)) return fit.at(tau);
    throw new AdmError("invalid-saved", `Saved ${KIND}: the fit in it has no level ${tau}.`);
  },
};

/** The fit at one level: its estimates, and a `Model` that predicts that quantile. */
export class QuantileEstimates extends Printable implements Estimates, Model {
  readonly kind = KIND;
  readonly tau: number;
  readonly terms: readonly string[];
  /** The coefficients in the order of `terms`. */
  readonly estimates: Float64Array;
  readonly coefficients: Readonly<Record<string, number>>;
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  /** How many rows these coefficients were fitted on. */
  readonly rowCount: number;
  readonly collinear: readonly string[];
  /** The terms that rest on fewer than 5 rows. Printing leaves their estimates out. */
  readonly withheld: readonly string[];
  /** For a linear quantile, its predictions as a plain line. */
  readonly line?: LinearPredictor;
  /** The quantile of each row, on the outcome's scale. */
  readonly predict: (data: Data) => Float64Array;
  readonly #parent: FitAtLevels;
  readonly #level: Level;
  readonly #inference: () => ParametricEstimates;

  /** @internal */
  constructor(
    parent: FitAtLevels,
    level: Level,
    predictor: LinearPredictor | ((data: Data) => Float64Array),
  ) {
    super();
    const { terms } = parent;
    const { estimates } = level;
    this.tau = level.tau;
    this.terms = terms;
    this.estimates = estimates;
    this.coefficients = Object.freeze(
      Object.fromEntries(terms.map((term, j) => [term, estimates[j]])),
    );
    this.outcome = parent.outcome;
    this.inputs = parent.inputs;
    this.support = parent.support;
    this.rowCount = parent.rowCount;
    this.collinear = parent.collinear;
    this.withheld = parent.withheld;
    this.line = typeof predictor === "function" ? undefined : predictor;
    this.predict = typeof predictor === "function" ? predictor : (data) => predictor.predict(data);
    this.#parent = parent;
    this.#level = level;
    this.#inference = once(() => new ParametricEstimates({ terms, estimates, ...level.errors }));
  }

  /** NaN where they cannot be estimated, and then `notes` and `tidy()` say why. */
  get standardErrors(): Readonly<Record<string, number>> {
    return this.#inference().standardErrors;
  }

  /** Row-major, in the order of `terms`. */
  get covariance(): Float64Array {
    return this.#level.errors.covariance;
  }

  /** Of the t distribution behind intervals and p-values. */
  get degreesOfFreedom(): number {
    return this.#level.errors.degreesOfFreedom;
  }

  /** The weighted check loss of the fitted quantiles, on the outcome's scale. */
  get objective(): number {
    return this.#level.quality.objective;
  }

  /** R¹(τ): the share of a constant quantile's loss that the terms remove. */
  get r1(): number {
    return this.#level.quality.r1;
  }

  /** What a reader of these estimates must know. */
  get notes(): readonly string[] {
    const { notes, errors } = this.#level;
    const missing = errors.problem
      ? [`The standard errors cannot be estimated: ${errors.problem}.`]
      : [];
    return [...notes, ...missing];
  }

  /** Fits this level to other rows. */
  get learner(): Learner<QuantileEstimates> {
    return learnerAt(this.#parent.learner, this.tau);
  }

  /** How a worker obtains this level. */
  get reference(): Reference | undefined {
    return referenceAt(this.#parent.reference, this.tau);
  }

  /** This level with the fit that it belongs to, for `loadCountModel`. */
  save(options?: SaveOptions): Saved {
    return save(KIND, 1, { whole: this.#parent.save(options), tau: this.tau });
  }

  /** What `save()` gives. `JSON.stringify` calls it. */
  toJSON(): Saved {
    return this.save();
  }

  /** A row for each term. Where the errors cannot be estimated, a column `note` says why. */
  tidy(options?: { readonly level?: number }): Table<QuantileRow> {
    return this.explained(this.#inference().tidy(options));
  }

  /** Tests that all the hypotheses hold. The name of a factor stands for all its levels. */
  wald(hypotheses: Hypothesis | readonly Hypothesis[]): WaldTest {
    const { problem } = this.#level.errors;
    if (problem)
      throw new AdmError("not-identified", `wald: there are no standard errors: ${problem}.`);
    return this.#inference().wald(hypotheses);
  }

  protected explained(table: Table<EstimateRow>): Table<QuantileRow> {
    const { problem } = this.#level.errors;
    return problem ? derive(table, { note: () => `no standard error: ${problem}` }) : table;
  }

  /** The level, R¹ and the coefficients, as text. */
  summary(): string {
    return `tau = ${this.tau}; R¹ = ${formatNumber(this.r1, 3)}\n${formatEstimates(this.#inference().tidy(), this.withheld)}`;
  }

  override toString(): string {
    return [this.summary(), ...this.notes].join("\n");
  }
}
