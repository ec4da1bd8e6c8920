import * as v from "valibot";
import { AdmError, type ErrorCode } from "../errors/adm-error";
import { checked, optionsSchema } from "../errors/checked";
import type { Reference } from "../execution/reference";
import { buildDesign, type Design } from "../formula/design";
import { encodeRows, type NewRows } from "../formula/encoding";
import { type Pooling, poolOption } from "../formula/pooling";
import type { Learner } from "../interfaces/model";
import { estimateEntries, type EstimateParts } from "./estimates";
import type { Seed } from "../random/hash";
import { seedOption } from "../random/seed-option";
import type { Loader } from "../saving/loader";
import { restore } from "../saving/saved";
import type { ColumnName, Data } from "../table/data";
import { modelEntries, type ModelParts, partsOf } from "./fitted-model";
import { defineKind, type ModelKind, type Specification } from "./kind";
import { LinearPredictor } from "./linear-predictor";
import { ParametricModel } from "./parametric-model";

/** The options that every {@link Estimator} takes. */
export interface EstimatorOptions<Name extends string = string> {
  /** A column of weights, which reach the numeric part as `design.weights`. */
  readonly weights?: Name;
  /** A column of clusters, which reach it as `design.groups[0]`. A bootstrap draws them whole. */
  readonly cluster?: Name;
  /** Merges the rare levels of factors. */
  readonly pool?: Pooling<Name>;
  /** For a numeric part that draws random numbers. Each refit gets one of its own. */
  readonly seed?: Seed;
}

/** What the numeric part of an {@link Estimator} returns. */
export interface Solution<State = undefined> {
  /** One for each of `design.terms`. A model without coefficients has `state` and its own `predict`. */
  readonly estimates?: ArrayLike<number>;
  /** Row-major. Without it the standard errors are blank, and `bootstrap` gives them. */
  readonly covariance?: Float64Array;
  /** Of the t distribution behind intervals; the normal by default. */
  readonly degreesOfFreedom?: number;
  /** Any more that `predict` needs, as plain data. It is saved, so it must hold nobody's own value. */
  readonly state?: State;
  /** Sentences that print with the fit. */
  readonly notes?: readonly string[];
}

/** What {@link defineEstimator} takes. */
export interface EstimatorDefinition<Options extends object, State> {
  /** Its name in errors, in print and in saved files. */
  readonly kind: string;
  /** Where workers find the estimator, as in `{ module: import.meta.url, export: "ridge" }`. */
  readonly reference?: Pick<Reference, "module" | "export">;
  /** Raise it when `state` changes its meaning, so that older files are refused; 1 by default. */
  readonly formatVersion?: number;
  /** Its own options, with their defaults. A caller's value must have the type of the default. */
  readonly defaults?: Options;
  /** The numeric part. It must heed `design.weights`, through which bootstraps resample. */
  solve(design: Design, options: Options & { readonly seed: Seed }): Solution<State>;
  /** Predictions for encoded rows; the terms times the estimates by default. Incomplete rows get NaN anyway. */
  predict?(rows: NewRows, fit: EstimatorFit<State>): Float64Array;
}

/** What an {@link EstimatorFit} saves. */
export interface EstimatorParts<State> extends ModelParts, EstimateParts {
  readonly options: object;
  readonly state: State;
  readonly notes: readonly string[];
}

/** A model fitted by an {@link Estimator}. */
export class EstimatorFit<State = undefined> extends ParametricModel<EstimatorParts<State>> {
  readonly kind: string;
  /** What the numeric part kept besides its estimates. */
  readonly state: State;
  /** Sentences that print with the fit. */
  readonly notes: readonly string[];
  /** Its predictions as a plain line, unless it has a `predict` of its own. */
  readonly line?: LinearPredictor;
  readonly #predict?: (rows: NewRows, fit: this) => Float64Array;

  /** @internal */
  constructor(
    kind: ModelKind,
    parts: EstimatorParts<State>,
    predict?: (rows: NewRows, fit: EstimatorFit<State>) => Float64Array,
  ) {
    super(kind, parts, parts.options);
    this.kind = kind.kind;
    this.state = parts.state;
    this.notes = parts.notes;
    this.line = predict ? undefined : new LinearPredictor(parts);
    this.#predict = predict;
  }

  predict(data: Data): Float64Array {
    if (!this.#predict) return (this.line as LinearPredictor).predict(data);
    const rows = encodeRows(this.encoding, data);
    return this.#predict(rows, this).map((value, row) => (rows.missing[row] ? NaN : value));
  }

  override toString(): string {
    return this.describe({ title: this.kind, body: [this.estimatesText()], notes: this.notes });
  }
}

/** A function that fits a formula, as {@link defineEstimator} makes it. */
export interface Estimator<Options extends object, State = undefined> {
  <D extends Data>(
    data: D,
    formula: string,
    options?: Partial<Options> & EstimatorOptions<ColumnName<D>>,
  ): EstimatorFit<State>;
  /** Opens a saved fit. */
  readonly load: Loader<EstimatorFit<State>>;
  /** The learner of a formula with its checked options. */
  learner(specification: Specification): Learner<EstimatorFit<State>>;
}

type Settings = EstimatorOptions & { readonly seed: Seed };

function settingsSchema(defaults: object): v.GenericSchema<unknown, Settings> {
  const own = Object.entries(defaults).map(([name, usual]: [string, unknown]) => {
    const isAlike = (value: unknown): boolean =>
      usual === undefined || (typeof value === typeof usual && !Number.isNaN(value));
    return [name, v.optional(v.custom(isAlike, `expected a ${typeof usual}.`), () => usual)];
  });
  return optionsSchema({
    weights: v.optional(v.string()),
    cluster: v.optional(v.string()),
    pool: poolOption(),
    seed: seedOption(),
    ...(Object.fromEntries(own) as object),
  });
}

/**
 * Makes an estimator from its numeric part alone. Its fits read formulas, count the rows left out,
 * print, save, load and refit, on any executor; and they serve wherever the built-in ones do.
 *
 * @example
 * export const ridge = defineEstimator({
 *   kind: "ridge",
 *   reference: { module: import.meta.url, export: "ridge" },
 *   defaults: { penalty: 1 },
 *   solve: (design, { penalty }) => ({ estimates: solveRidge(denseColumns(design), design.y, penalty) }),
 * });
 */
export function defineEstimator<Options extends object = object, State = undefined>(
  definition: EstimatorDefinition<Options, State>,
): Estimator<Options, State> {
  const { kind: name, reference, formatVersion = 1, defaults = {}, predict } = definition;
  const fitOf = (parts: EstimatorParts<State>, code: ErrorCode): EstimatorFit<State> => {
    const { terms } = encodeRows(parts.encoding, []);
    const { length } = parts.estimates;
    if (length === terms.length || (length === 0 && predict))
      return new EstimatorFit(kind, parts, predict);
    const message = `${name}: the formula has ${terms.length} terms, but there are ${length} estimates.`;
    throw new AdmError(code, message);
  };
  const kind: ModelKind<EstimatorFit<State>, Settings> = defineKind({
    kind: name,
    reference,
    formatVersion,
    fit(data, { formula, options }, refit) {
      const { weights, cluster, pool } = options;
      const groups = cluster === undefined ? [] : [cluster];
      const roles = { caller: name, weights, rowWeights: refit.weights, groups, pool };
      const design = buildDesign(data, formula, roles);
      const solution = definition.solve(design, options as Options & Settings);
      const estimates = Float64Array.from(solution.estimates ?? []);
      const parts = {
        ...partsOf(design),
        terms: design.terms.slice(0, estimates.length),
        estimates,
        covariance: solution.covariance ?? new Float64Array(estimates.length ** 2).fill(NaN),
        degreesOfFreedom: solution.degreesOfFreedom ?? Infinity,
        options,
        state: solution.state as State,
        notes: solution.notes ?? [],
      };
      return fitOf(parts, "nonconforming");
    },
    open(saved) {
      const schema = v.object({
        ...modelEntries(),
        ...estimateEntries(),
        options: settingsSchema(defaults),
        state: v.optional(v.unknown()),
        notes: v.array(v.string()),
      });
      const parts = restore(saved, name, formatVersion, schema) as EstimatorParts<State>;
      return fitOf(parts, "invalid-saved");
    },
  });
  const estimator = (data: Data, formula: string, given: object = {}): EstimatorFit<State> => {
    const options = checked(settingsSchema(defaults), given, name);
    return kind.fit(data, { formula, options }, {}) as EstimatorFit<State>;
  };
  return Object.assign(estimator, { load: kind.load, learner: kind.learner });
}
