import { type Data, type EstimateRow, type Table, toTable } from "@adm/core";
import { plural } from "@adm/core/authoring";
import { type Encoding, joinRareLevels } from "@adm/core/formula";
import type { ModelKind, SaveOptions } from "@adm/core/model";
import { logistic } from "@adm/core/numeric";
import type { LogitFit } from "@adm/regression";
import type { Input } from "../counts/baseline";
import { CountFit, type CountParts, type CountQuantileRow } from "../counts/count-fit";
import { partialEffects, type PartialEffectsOptions } from "../counts/partial-effects";
import type { QuantilesOptions } from "../counts/profiles";
import { rowsByLevels } from "../fitting/quantile-fit";

/** The part of a hurdle model that tells zeros from positives. */
export interface ZeroPart {
  readonly fit: LogitFit;
  readonly encoding: Encoding;
  /** The baseline of its inputs over the whole sample. */
  readonly inputs: readonly Input[];
  /** The same for the inputs that only the positive part reads. Older files lack it. */
  readonly others?: readonly Input[];
  /** The number of zeros that it was fitted on. */
  readonly zeros: number;
}

/** One quantile of the whole count, with the chance of a positive one and the level among those. */
export type HurdleQuantileRow = CountQuantileRow & {
  probabilityPositive: number | null;
  positiveTau: number | null;
};

/** The level of the positive part that is level τ of the whole count; 0 where the zeros reach that far. */
function positiveLevel(tau: number, probabilityPositive: number): number {
  return Math.max(0, 1 - (1 - tau) / probabilityPositive);
}

/**
 * The result of `hurdleQuantiles`. The coefficients, partial effects and R¹ at each level are those
 * of the positive counts. Predictions are of the whole count, zeros included.
 */
export class HurdleQuantiles extends CountFit<HurdleQuantileRow> {
  readonly kind = "hurdle-quantiles";
  /** The logit of P(count > 0). Its `predict` gives that probability. */
  readonly zero: LogitFit;

  readonly #zero: ZeroPart;
  readonly #positive: CountParts;

  /** @internal */
  constructor(kind: ModelKind, positive: CountParts, options: object, zero: ZeroPart) {
    const { layout } = positive;
    const support = { ...zero.fit.support, ...layout.encoding.support };
    const rare = joinRareLevels(layout.encoding.rare, zero.fit.encoding.rare);
    const whole = { ...layout, encoding: { ...layout.encoding, support, rare } };
    super(kind, { ...positive, layout: whole }, options, zero.fit.inputs);
    this.zero = zero.fit;

    this.#zero = zero;
    this.#positive = positive;
  }

  /** The median of each row's whole count, which is the paper's point prediction. */
  override predict(data: Data): Float64Array {
    return this.predictAt(data, 0.5);
  }

  /**
   * Quantiles of each row's whole count, at any levels. With p₀ the chance of a zero, it is 0 when
   * τ ≤ p₀, and else the positive part's at `positiveTau`, (τ − p₀) / (1 − p₀). The columns are `row`,
   * `tau`, `quantile`, `jitteredQuantile`, `probabilityPositive` and `positiveTau`. With
   * `given: "positive"` they are the quantiles among the positive counts.
   */
  quantiles(
    data: Data,
    options: QuantilesOptions = {},
  ): Table<{ row: number } & HurdleQuantileRow> {
    const { tau: taus, given } = this.readLevels(options);
    const chances = this.zero.predict(data);
    const cells = rowsByLevels(chances.length, taus);
    const probabilityPositive = cells.row.map((row) => chances[row]);
    const positiveTau = given
      ? cells.tau
      : cells.tau.map((tau, at) => positiveLevel(tau, probabilityPositive[at]));
    const columns = this.evaluate(
      data,
      taus.length,
      (row, k) => positiveTau[row * taus.length + k],
    );
    return toTable({ ...cells, ...columns, probabilityPositive, positiveTau });
  }

  /** Each input's effect on the chance of a positive count, at the whole sample's baseline, with the columns of `tidy()`. */
  probabilityEffects(options: PartialEffectsOptions = {}): Table<EstimateRow> {
    const { fit, encoding, inputs } = this.#zero;
    const slope = (eta: number): number => logistic(eta) * logistic(-eta);
    const layout = { encoding, terms: fit.terms };
    return partialEffects(
      { layout, inputs: this.allInputs(), varied: inputs, estimates: fit, value: logistic, slope },
      options,
    );
  }

  override toString(): string {
    const { fit, zeros } = this.#zero;
    const title = `The chance of a positive count, from ${plural(fit.rowCount, "row")} with ${plural(zeros, "zero")}`;
    const logit = `${title}\n${fit.toString()}`;
    return `${logit}\n\n${this.describeLevels("Quantiles of the positive counts")}`;
  }

  protected override allInputs(): readonly Input[] {
    const { inputs, others = [] } = this.#zero;
    const wholeSample = [...this.#positive.inputs, ...others, ...inputs];
    return [...new Map(wholeSample.map((input) => [input.name, input])).values()];
  }

  protected predictAt(data: Data, tau: number): Float64Array {
    const chances = this.zero.predict(data);
    return this.evaluate(data, 1, (row) => positiveLevel(tau, chances[row])).quantile;
  }

  protected override content(options: SaveOptions): object {
    return { ...super.content(options), zero: { ...this.#zero, fit: this.zero.save(options) } };
  }
}
