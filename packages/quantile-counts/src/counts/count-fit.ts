import { AdmError, type Data, type Table, toTable } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { missingColumn, type Refit, type Specification, visitRows } from "../fitting/formula-model";
import type { Level } from "../fitting/level";
import { levelsSchema } from "../fitting/options";
import { type Parent, QuantileEstimates } from "../fitting/quantile-estimates";
import { QuantileFit, type QuantileParts, rowsByLevels } from "../fitting/quantile-fit";
import { stack } from "../fitting/stack";
import { type Input, type Profile, profileOf } from "./baseline";
import { type CurveParts, QuantileCurve } from "./curve";
import { partialEffects, type PartialEffectsOptions } from "./partial-effects";
import { type ProfilesOptions, profileTable, type QuantilesOptions } from "./profiles";

/** Quantiles of a count, as plain data. */
export interface CountParts extends QuantileParts {
  readonly curve: CurveParts;
  readonly inputs: readonly Input[];
}

/** The fit of a count's quantile at one level. Its coefficients are those of log(q − τ), with q in units. */
export class CountEstimates extends QuantileEstimates {
  readonly #parts: CountParts;
  readonly #inputs: readonly Input[];

  constructor(
    parent: Parent,
    level: Level,
    predict: (data: Data) => Float64Array,
    parts: CountParts,
    inputs: readonly Input[],
  ) {
    super(parent, level, predict);
    this.#inputs = inputs;
    this.#parts = parts;
  }

  /**
   * Each input's effect on the jittered quantile τ + exp(x·β), times `unit`, at the baseline: a
   * derivative for a measurement, and a discrete change otherwise. The columns are those of `tidy()`.
   */
  partialEffects(options: PartialEffectsOptions = {}): Table {
    const { layout, inputs, curve } = this.#parts;
    const value = (eta: number): number => curve.unit * Math.exp(eta);
    return this.explained(
      partialEffects(
        { layout, inputs: this.#inputs, varied: inputs, estimates: this, value, slope: value },
        options,
      ),
    );
  }
}

/** What quantiles of a count have in common, with a hurdle or without. */
export abstract class CountFit extends QuantileFit<CountEstimates> {
  /** The size of one count on the outcome's scale. */
  readonly unit: number;
  readonly #parts: CountParts;

  constructor(specification: Specification, parts: CountParts, refit: Refit<CountFit>) {
    super(specification, parts, refit);
    this.unit = parts.curve.unit;
    this.#parts = parts;
  }

  /** The reference person: measurements at their means, 0/1 columns at 0, and categories at their first level. */
  get baseline(): Profile {
    return profileOf(this.allInputs(), {}, "baseline");
  }

  abstract quantiles(data: Data, options?: QuantilesOptions): Table;

  /**
   * `quantiles` for the baseline person, with one input varied.
   *
   * @example
   * fit.profiles({ vary: "math", at: { gender: "male" } });
   */
  profiles(options: ProfilesOptions = {}): Table {
    return profileTable(this.allInputs(), options, (profiles, levels) =>
      this.quantiles(profiles, levels),
    );
  }

  /** The partial effects at every level: `tau`, then the columns of `at(tau).partialEffects()`. */
  partialEffects(options?: PartialEffectsOptions): Table {
    return stack(this.taus.map((tau) => [{ tau }, this.at(tau).partialEffects(options)]));
  }

  protected allInputs(): readonly Input[] {
    return this.#parts.inputs;
  }

  protected readLevels(options: QuantilesOptions): { tau: number[]; given?: "positive" } {
    const entries = {
      tau: v.optional(levelsSchema(), this.taus),
      given: v.optional(v.literal("positive")),
    };
    return checked(optionsSchema(entries), options, "quantiles");
  }

  /** `count` quantiles for each row. A level of 0 or less gives 0, and NaN gives NaN. */
  protected evaluate(
    data: Data,
    count: number,
    levelOf: (row: number, k: number) => number,
  ): { quantile: Float64Array; jitteredQuantile: Float64Array } {
    const curve = new QuantileCurve(this.#parts.curve);
    const allocate = (rows: number): Record<"quantile" | "jitteredQuantile", Float64Array> => ({
      quantile: missingColumn(rows * count),
      jitteredQuantile: missingColumn(rows * count),
    });
    return visitRows(this.#parts.layout, data, allocate, (x, row, out) => {
      curve.moveTo(x);
      for (let k = 0; k < count; k++) {
        const tau = levelOf(row, k);
        if (Number.isNaN(tau)) continue;
        out.quantile[row * count + k] = tau > 0 ? curve.outcome(tau) : 0;
        out.jitteredQuantile[row * count + k] = tau > 0 ? this.unit * curve.jittered(tau) : 0;
      }
    });
  }

  protected abstract predictAt(data: Data, tau: number): Float64Array;

  protected view(level: Level): CountEstimates {
    return new CountEstimates(
      this,
      level,
      (data) => this.predictAt(data, level.tau),
      this.#parts,
      this.allInputs(),
    );
  }

  protected quantileOf(eta: number, tau: number): number {
    return this.unit * (tau + Math.exp(eta));
  }

  protected override content(): object {
    return { ...super.content(), curve: this.#parts.curve, inputs: this.#parts.inputs };
  }
}

/** The result of `countQuantiles`. */
export class CountQuantiles extends CountFit {
  readonly kind = "count-quantiles";

  /**
   * The quantiles of each row, which never cross or leave the possible range: `row` (from 0), `tau`,
   * `quantile` on the outcome's scale, and `jitteredQuantile`, which is τ + exp(x·β) times `unit`.
   */
  quantiles(data: Data, options: QuantilesOptions = {}): Table {
    const levels = this.readLevels(options);
    if (levels.given)
      throw new AdmError(
        "invalid-option",
        'quantiles: "given" needs a model from hurdleQuantiles.',
      );
    const taus = levels.tau.map((tau) => this.at(tau).tau);
    const columns = this.evaluate(data, taus.length, (_, k) => taus[k]);
    return toTable({ ...rowsByLevels(columns.quantile.length / taus.length, taus), ...columns });
  }

  override toString(): string {
    return this.describeLevels("Count quantiles");
  }

  protected predictAt(data: Data, tau: number): Float64Array {
    return this.evaluate(data, 1, () => tau).quantile;
  }
}
