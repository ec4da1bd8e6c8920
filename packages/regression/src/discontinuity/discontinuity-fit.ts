import {
  type Bunching,
  type Data,
  derive,
  type DiscontinuityBin,
  type DiscontinuityPoint,
  type DiscontinuityResult,
  type EstimateRow,
  type RegressionSummary,
  type Table,
} from "@adm/core";
import { formatNumber, formatTable, tableOfRows } from "@adm/core/authoring";
import { denseColumns, encodeRows, parseFormula } from "@adm/core/formula";
import { FittedModel, type ModelKind, ParametricEstimates } from "@adm/core/model";
import type { Jump } from "./jump";
import type { DiscontinuityParts } from "./parts";

/** A first stage whose squared t statistic is below this is weak. */
const WEAK = 10;
const CURVE_STEPS = 20;

function notesOf({ firstStage, bunching, options: { treatment } }: DiscontinuityParts): string[] {
  const strength = firstStage && (firstStage.biasCorrected / firstStage.robustStandardError) ** 2;
  return [
    "The p-value and the interval are robust: they allow for the bias of the local fit.",
    strength !== undefined &&
      strength < WEAK &&
      `The cutoff barely changes ${treatment} (F = ${formatNumber(strength, 2)}), so the interval is not to be trusted.`,
    bunching !== undefined &&
      bunching.pValue < 0.05 &&
      `Scores bunch ${bunching.statistic > 0 ? "above" : "below"} the cutoff (p = ${formatNumber(bunching.pValue, 2)}), so people may have chosen their side.`,
  ].filter((note) => note !== false);
}

function valueOf(polynomial: Float64Array, at: number): number {
  return polynomial.reduceRight((value, coefficient) => value * at + coefficient);
}

/** The fitted polynomials, as far as the bandwidth and the bins reach. */
function curvesOf({
  polynomials,
  bins,
  bandwidth,
  options,
}: DiscontinuityParts): DiscontinuityPoint[] {
  return polynomials.flatMap(([outcome, treatment], s) => {
    const sign = s === 0 ? -1 : 1;
    const binned = Math.max(0, ...bins.map(({ score }) => sign * (score - options.cutoff)));
    const step = (sign * Math.min(bandwidth, binned)) / CURVE_STEPS;
    return Array.from({ length: outcome ? CURVE_STEPS + 1 : 0 }, (_, i) => ({
      side: s === 0 ? "below" : "above",
      score: options.cutoff + i * step,
      outcome: valueOf(outcome, i * step),
      treatment: treatment ? valueOf(treatment, i * step) : null,
    }));
  });
}

/** The effect at a cutoff, as {@link discontinuity} returns it. */
export class DiscontinuityFit
  extends FittedModel<DiscontinuityParts>
  implements Jump, DiscontinuityResult, RegressionSummary
{
  readonly kind = "discontinuity";
  readonly score: string;
  readonly treatment?: string;
  readonly cutoff: number;
  readonly estimate: number;
  readonly standardError: number;
  readonly biasCorrected: number;
  readonly robustStandardError: number;
  readonly interval: readonly [low: number, high: number];
  /** The robust p-value of no effect. */
  readonly pValue: number;
  readonly level: number;
  /** How far from the cutoff rows count. */
  readonly bandwidth: number;
  /** The same for the estimate of the bias. */
  readonly biasBandwidth: number;
  /** How many rows lie inside the bandwidth, on each side. */
  readonly rowsUsed: readonly [below: number, above: number];
  /** The jump in the treatment, in a fuzzy design. */
  readonly firstStage?: Jump;
  readonly bunching?: Bunching;
  readonly bins: Table<DiscontinuityBin>;
  readonly curves: Table<DiscontinuityPoint>;
  /** `estimate` under the name of the treatment, or under "(Jump)" in a sharp design. */
  readonly coefficients: Readonly<Record<string, number>>;
  /** `standardError` under the same name. */
  readonly standardErrors: Readonly<Record<string, number>>;
  readonly errors: string;
  readonly statistics: Readonly<Record<string, number>>;
  readonly notes: readonly string[];
  readonly #robust: ParametricEstimates;

  /** @internal */
  constructor(kind: ModelKind, parts: DiscontinuityParts, exact?: { main: number; bias: number }) {
    super(kind, parts, parts.options);
    const { effect, rowsUsed } = parts;
    const { treatment, cutoff, cluster, level } = parts.options;
    const term = treatment ?? "(Jump)";
    this.#robust = new ParametricEstimates({
      terms: [term],
      estimates: Float64Array.of(effect.biasCorrected),
      covariance: Float64Array.of(effect.robustStandardError ** 2),
    });
    const [robust] = this.#robust.tidy({ level }).toRows();
    this.score = parseFormula(this.formula).variables[0].name;
    this.treatment = treatment;
    this.cutoff = cutoff;
    this.estimate = effect.estimate;
    this.standardError = effect.standardError;
    this.biasCorrected = effect.biasCorrected;
    this.robustStandardError = effect.robustStandardError;
    this.interval = [Number(robust.lower), Number(robust.upper)];
    this.pValue = Number(robust.pValue ?? NaN);
    this.level = level;
    this.bandwidth = exact?.main ?? parts.bandwidth;
    this.biasBandwidth = exact?.bias ?? parts.biasBandwidth;
    this.rowsUsed = rowsUsed;
    this.firstStage = parts.firstStage;
    this.bunching = parts.bunching;
    this.bins = tableOfRows(
      ["from", "to", "n", "density", "score", "outcome", "treatment"],
      parts.bins,
    );
    this.curves = tableOfRows(["side", "score", "outcome", "treatment"], curvesOf(parts));
    this.coefficients = Object.freeze({ [term]: effect.estimate });
    this.standardErrors = Object.freeze({ [term]: effect.standardError });
    this.errors = cluster ? `clustered by ${cluster}` : "from nearest neighbors";
    this.statistics = {
      Bandwidth: parts.bandwidth,
      "Within the bandwidth": rowsUsed[0] + rowsUsed[1],
    };
    this.notes = notesOf(parts);
  }

  /** The local polynomial at each row's score, without any covariates; NaN outside the bandwidth. */
  predict(data: Data): Float64Array {
    const { polynomials, bandwidth } = this.parts;
    const [, scores] = denseColumns(encodeRows(this.encoding, data));
    return scores.map((score) => {
      const [outcome] = polynomials[Number(score >= this.cutoff)];
      const gap = score - this.cutoff;
      return outcome && Math.abs(gap) <= bandwidth ? valueOf(outcome, gap) : NaN;
    });
  }

  /** One row, as papers report it: the conventional estimate and error, with the robust test and interval. */
  tidy(options: { readonly level?: number } = {}): Table<EstimateRow> {
    return derive(this.#robust.tidy({ level: this.level, ...options }), {
      estimate: [this.estimate],
      standardError: [this.standardError],
    });
  }

  override toString(): string {
    const { options, bandwidth, biasBandwidth, massPoints } = this.parts;
    const { treatment, firstStage, bunching } = this;
    const [below, above] = this.rowsUsed.map((count) => count.toLocaleString("en-US"));
    const window = `Bandwidth ${formatNumber(bandwidth)} (${formatNumber(biasBandwidth)} for the bias), with ${below} rows below and ${above} above`;
    return this.describe({
      title: `${treatment ? "Fuzzy" : "Sharp"} discontinuity at ${formatNumber(this.cutoff)}`,
      facts: [
        `standard errors ${this.errors}`,
        `${window}; degree ${options.degree}; ${options.kernel} kernel${massPoints ? "; scores repeat" : ""}`,
        options.covariates.length > 0 ? `Covariates: ${options.covariates.join(", ")}` : "",
      ],
      body: [formatTable(this.tidy())],
      measures: [
        firstStage
          ? `First stage: ${treatment} jumps by ${formatNumber(firstStage.estimate)} (standard error ${formatNumber(firstStage.standardError)}).`
          : "",
        bunching
          ? `Test for bunching at the cutoff: p = ${formatNumber(bunching.pValue, 2)}.`
          : "The scores take too few values to test for bunching.",
      ],
      notes: this.notes,
    });
  }
}
