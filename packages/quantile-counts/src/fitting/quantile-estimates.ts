import {
  AdmError,
  type Data,
  derive,
  type Estimates,
  type Learner,
  type Model,
  type Reference,
  type Support,
  type Table,
} from "@adm/core";
import { formatNumber, formatTable, once, Printable } from "@adm/core/authoring";
import { type Hypothesis, ParametricEstimates, type WaldTest } from "@adm/core/numeric";
import type { FormulaModel } from "./formula-model";
import { type Level } from "./level";

/** A fit at several levels, as each of them sees it. */
export interface Parent extends FormulaModel {
  at(tau: number): Model;
}

/** The same reference, narrowed to one level. */
function referenceAt(reference: Reference | undefined, tau: number): Reference | undefined {
  return reference && { ...reference, input: { ...(reference.input as object), tau } };
}

/** A learner of fits at several levels, narrowed to one. */
export function learnerAt(learner: Learner<Parent>, tau: number): Learner {
  return {
    fit(data, options) {
      const fit = learner.fit(data, options);
      return fit instanceof Promise ? fit.then((each) => each.at(tau)) : fit.at(tau);
    },
    reference: referenceAt(learner.reference, tau),
  };
}

/** The fit at one level: its estimates, and a `Model` that predicts that quantile. */
export class QuantileEstimates extends Printable implements Estimates, Model {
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
  /** The quantile of each row, on the outcome's scale. */
  readonly predict: (data: Data) => Float64Array;
  readonly #parent: Parent;
  readonly #level: Level;
  readonly #inference: () => ParametricEstimates;

  constructor(parent: Parent, level: Level, predict: (data: Data) => Float64Array) {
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
    this.predict = predict;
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

  get learner(): Learner {
    return learnerAt(this.#parent.learner, this.tau);
  }

  get reference(): Reference | undefined {
    return referenceAt(this.#parent.reference, this.tau);
  }

  /** A row for each term. Where the errors cannot be estimated, a column `note` says why. */
  tidy(options?: { readonly level?: number }): Table {
    return this.explained(this.#inference().tidy(options));
  }

  /** Tests that all the hypotheses hold. The name of a factor stands for all its levels. */
  wald(hypotheses: Hypothesis | readonly Hypothesis[]): WaldTest {
    const { problem } = this.#level.errors;
    if (problem)
      throw new AdmError("not-identified", `wald: there are no standard errors: ${problem}.`);
    return this.#inference().wald(hypotheses);
  }

  protected explained(table: Table): Table {
    const { problem } = this.#level.errors;
    return problem ? derive(table, { note: () => `no standard error: ${problem}` }) : table;
  }

  /** The level, R¹ and the coefficients, as text. */
  summary(): string {
    return `tau = ${this.tau}; R¹ = ${formatNumber(this.r1, 3)}\n${formatTable(this.#inference().tidy())}`;
  }

  override toString(): string {
    return [this.summary(), ...this.notes].join("\n");
  }
}
