import { AdmError, type Data, type Table, toTable } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import { visitRows } from "@adm/core/formula";
import type { ModelKind, SaveOptions } from "@adm/core/model";
import * as v from "valibot";
import { missingColumn } from "../fitting/layout";
import type { Level } from "../fitting/level";
import { levelsSchema } from "../fitting/options";
import {
  type FitAtLevels,
  QuantileEstimates,
  type QuantileRow,
} from "../fitting/quantile-estimates";
import { QuantileFit, type QuantileParts, rowsByLevels } from "../fitting/quantile-fit";
import { stackLevels } from "../fitting/stack";
import { type Input, type Profile, profileOf } from "./baseline";
import { type CurveParts, QuantileCurve } from "./curve";
import { partialEffects, type PartialEffectsOptions } from "./partial-effects";
import { type ProfilesOptions, profileTable, type QuantilesOptions } from "./profiles";

/** Quantiles of a count, as plain data. */
export interface CountParts extends QuantileParts {
  readonly curve: CurveParts;
  readonly inputs: readonly Input[];
}

/** One quantile of a count: on the outcome's scale, and before the jitter is taken off. */
export type CountQuantileRow = {
  tau: number;
  quantile: number | null;
  jitteredQuantile: number | null;
};

/** The fit of a count's quantile at one level. Its coefficients are those of log(q − τ), with q in units. */
export class CountEstimates extends QuantileEstimates {
  readonly #parts: CountParts;
  readonly #inputs: readonly Input[];

  /** @internal */
  constructor(
    parent: FitAtLevels,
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
  partialEffects(options: PartialEffectsOptions = {}): Table<QuantileRow> {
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
export abstract class CountFit<
  Row extends CountQuantileRow = CountQuantileRow,
> extends QuantileFit<CountEstimates> {
  /** The size of one count on the outcome's scale. */
  readonly unit: number;
  readonly #parts: CountParts;

  /** @internal */
  constructor(
    kind: ModelKind,
    parts: CountParts,
    options: object,
    otherInputs?: readonly string[],
  ) {
    super(kind, parts, options, otherInputs);
    this.unit = parts.curve.unit;
    this.#parts = parts;
  }

  /** The reference person: measurements at their means, 0/1 columns at 0, and categories at their first level. */
  get baseline(): Profile {
    return profileOf(this.allInputs(), {}, "baseline");
  }

  /** The quantiles of each row. */
  abstract quantiles(data: Data, options?: QuantilesOptions): Table<{ row: number } & Row>;

  /**
   * `quantiles` for the baseline person, with one input varied.
   *
   * @example
   * fit.profiles({ vary: "math", at: { gender: "male" } });
   */
  profiles(
    options: ProfilesOptions = {},
  ): Table<{ input?: string; value?: number | string } & Row> {
    return profileTable(this.allInputs(), options, (profiles, levels) =>
      this.quantiles(profiles, levels),
    ) as Table<Row>;
  }

  /** The partial effects at every level: `tau`, then the columns of `at(tau).partialEffects()`. */
  partialEffects(options?: PartialEffectsOptions): Table<{ tau: number } & QuantileRow> {
    return stackLevels(this.taus, (tau) => this.at(tau).partialEffects(options));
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
      // Partial effects describe the rows of this fit, which behind a hurdle are the positive counts.
      this.allInputs().map(
        (input) => this.#parts.inputs.find(({ name }) => name === input.name) ?? input,
      ),
    );
  }

  protected quantileOf(eta: number, tau: number): number {
    return this.unit * (tau + Math.exp(eta));
  }

  protected override content(options: SaveOptions): object {
    return { ...super.content(options), curve: this.#parts.curve, inputs: this.#parts.inputs };
  }
}

/** The result of `countQuantiles`. */
export class CountQuantiles extends CountFit {
  readonly kind = "count-quantiles";

  /**
   * The quantiles of each row, which never cross or leave the possible range: `row` (from 0), `tau`,
   * `quantile` on the outcome's scale, and `jitteredQuantile`, which is τ + exp(x·β) times `unit`.
   */
  quantiles(data: Data, options: QuantilesOptions = {}): Table<{ row: number } & CountQuantileRow> {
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
