import { AdmError, type Data, type Saved, toTable } from "@adm/core";
import { formatNumber, labelsOf, plural, restore, wholeNumber } from "@adm/core/authoring";
import {
  encodeRows,
  encodingSchema,
  INTERCEPT,
  leftOutSchema,
  linearPredictor,
} from "@adm/core/formula";
import {
  estimateEntries,
  type EstimateParts,
  type ModelKind,
  type ModelParts,
  ParametricModel,
  type SaveOptions,
  type Vcov,
} from "@adm/core/model";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { isCohort, readCohort, readPairs } from "../design/cohort";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import { coefficientVector, type Tastes, tastesSchema, type UtilityModel } from "./utility-model";

export const CHOICE_MODEL = "choice-model";
const FEW_CLUSTERS = 10;
const TITLES = {
  "truth-telling": "Rank-ordered logit, taking lists as truthful",
  "order-among-listed": "Rank-ordered logit on the order of the listed options",
  stability: "Logit on the programs that each applicant could have had",
  "two-dimensional": "Two-dimensional model, from the moment equalities",
};

/** What a choice model takes the lists or placements to reveal. */
export type ChoiceAssumption =
  "truth-telling" | "order-among-listed" | "stability" | "two-dimensional";

/** A fitted choice model as plain data. Its `rowCount` is the number of people. */
export interface ChoiceFitParts extends ModelParts, EstimateParts {
  readonly assumption: ChoiceAssumption;
  readonly pairs: PairColumns;
  readonly tastes: Tastes;
  readonly outside: boolean;
  readonly person?: string;
  /** What a refit takes. Only a fit to one table has them. */
  readonly options?: object;
  readonly vcov: Vcov | "clustered";
  readonly clusters?: number;
  readonly logLikelihood: number;
  readonly nullLogLikelihood: number;
  readonly peopleWithoutChoice: number;
  readonly comparisons: number;
  readonly iterations: number;
}

/** Each row's logit probability within its group, where a row without a utility gets NaN. */
function sharesWithin(
  utility: Float64Array,
  group: Int32Array,
  groups: number,
  outside: boolean,
): Float64Array {
  const most = new Float64Array(groups).fill(outside ? 0 : -Infinity);
  utility.forEach((value, row) => {
    if (value > most[group[row]]) most[group[row]] = value;
  });
  const weights = utility.map((value, row) =>
    group[row] < 0 ? NaN : Math.exp(value - most[group[row]]),
  );
  const totals = most.map((value) => (outside ? Math.exp(-value) : 0));
  weights.forEach((weight, row) => {
    if (weight > 0) totals[group[row]] += weight;
  });
  return weights.map((weight, row) => weight / totals[group[row]]);
}

/** Estimated preferences. Save them with `toJSON()`, and open them with `loadChoiceModel`. */
export class ChoiceFit extends ParametricModel<ChoiceFitParts> implements UtilityModel {
  readonly kind = "choice-model";
  /** What the lists were taken to reveal. */
  readonly assumption: ChoiceAssumption;
  readonly pairs: PairColumns;
  readonly tastes: Tastes;
  readonly outside: boolean;
  /** The kind of standard errors, and the number of clusters if they are clustered. */
  readonly vcov: Vcov | "clustered";
  readonly clusters?: number;
  /** For the two-dimensional model, the sum over pairs, which overlap. */
  readonly logLikelihood: number;
  /** The same with every coefficient 0. */
  readonly nullLogLikelihood: number;
  /** The people whose choices were used, and those who had none to use. */
  readonly people: number;
  readonly peopleWithoutChoice: number;
  /** The places on lists, placements or pairs that were used. */
  readonly comparisons: number;
  readonly iterations: number;
  private readonly beta: Float64Array;

  /** @internal */
  constructor(kind: ModelKind, parts: ChoiceFitParts) {
    super(kind, parts, parts.options ?? {}, [parts.person ?? "applicant"]);
    this.assumption = parts.assumption;
    this.pairs = parts.pairs;
    this.tastes = parts.tastes;
    this.outside = parts.outside;
    this.vcov = parts.vcov;
    this.clusters = parts.clusters;
    this.logLikelihood = parts.logLikelihood;
    this.nullLogLikelihood = parts.nullLogLikelihood;
    this.people = parts.rowCount;
    this.peopleWithoutChoice = parts.peopleWithoutChoice;
    this.comparisons = parts.comparisons;
    this.iterations = parts.iterations;
    const { terms } = encodeRows(parts.encoding, []);
    this.beta = coefficientVector(terms, this.coefficients, "invalid-saved");
  }

  /** The kind of standard errors, in words. */
  get errors(): string {
    return this.clusters ? `clustered in ${plural(this.clusters, "group")}` : this.vcov;
  }

  private rowsOf(data: Data | MarketData): Data {
    if (!isCohort(data)) return data;
    const { market, space } = readCohort(data, this.pairs);
    const { applicant, program } = readPairs(data.applications, "applications", market);
    return space.table(this.inputs, applicant, program);
  }

  /** The mean utility of each row of a table, or of a cohort's applications; NaN where an input is missing. */
  utilities(data: Data | MarketData): Float64Array {
    return linearPredictor(encodeRows(this.encoding, this.rowsOf(data)), this.beta);
  }

  /**
   * The chance that each row is its person's favorite among their rows. One person's chances add up
   * to 1, less that of any outside option.
   */
  predict(data: Data | MarketData): Float64Array {
    if (this.tastes !== "independent") {
      const message =
        "predict: the two-dimensional model has no logit chances. Use utilities(), or simulate with strategicLists().";
      throw new AdmError("invalid-option", message);
    }
    if (Array.isArray(data) && data.length === 0) return new Float64Array(0);
    const table = toTable(this.rowsOf(data), { only: this.inputs });
    const { codes, labels } = labelsOf(table, this.parts.person ?? "applicant");
    return sharesWithin(this.utilities(table), codes, labels.length, this.outside);
  }

  protected override content(options: SaveOptions): object {
    const { assumption, rowCount, ...rest } = super.content(options) as ChoiceFitParts;
    return { ...rest, reading: assumption, people: rowCount };
  }

  override toString(): string {
    const { clusters = Infinity, peopleWithoutChoice: unused } = this;
    return this.describe({
      title: TITLES[this.assumption],
      size: `${plural(this.people, "person", "people")}, ${plural(this.comparisons, "comparison")}`,
      facts: [`log-likelihood ${formatNumber(this.logLikelihood, 7)}. Errors: ${this.errors}.`],
      body: [this.estimatesText()],
      notes: [
        unused > 0 ? `${plural(unused, "person", "people")} had no choice that could be used.` : "",
        clusters < FEW_CLUSTERS ? "With so few clusters the errors are unreliable." : "",
      ],
    });
  }
}

/** The parts of a saved choice model, with every term of its formula either estimated or dropped. */
export function restoreChoiceParts(
  saved: Saved,
  options: v.GenericSchema<unknown, object>,
): ChoiceFitParts {
  const count = wholeNumber();
  const schema = v.object({
    ...estimateEntries(),
    reading: v.picklist(Object.keys(TITLES) as ChoiceAssumption[]),
    encoding: encodingSchema(),
    pairs: pairsOption(),
    tastes: tastesSchema(),
    outside: v.boolean(),
    person: v.optional(v.string()),
    options: v.optional(options),
    vcov: v.picklist(["iid", "robust", "hc1", "clustered"]),
    clusters: v.optional(count),
    collinear: v.array(v.string()),
    logLikelihood: v.number(),
    nullLogLikelihood: v.number(),
    people: count,
    peopleWithoutChoice: count,
    comparisons: count,
    iterations: count,
    leftOut: leftOutSchema(),
  });
  const isWhole = ({ encoding, terms, collinear }: v.InferOutput<typeof schema>): boolean => {
    const known = new Set([INTERCEPT, ...terms, ...collinear]);
    return encodeRows(encoding, []).terms.every((term) => known.has(term));
  };
  const whole = v.pipe(schema, v.check(isWhole, "a term of its formula is missing."));
  const { reading, people, ...rest } = restore(saved, CHOICE_MODEL, 1, whole);
  return { ...rest, assumption: reading, rowCount: people };
}
