import {
  AdmError,
  type Data,
  type Model,
  type Reference,
  type Saved,
  type Support,
  toTable,
} from "@adm/core";
import {
  formatNumber,
  formatTable,
  labelsOf,
  plural,
  quote,
  restore,
  save,
  wholeNumber,
} from "@adm/core/authoring";
import {
  describeLeftOut,
  encodeRows,
  type Encoding,
  encodingSchema,
  type LeftOut,
  leftOutCounts,
  leftOutSchema,
  linearPredictor,
  parseFormula,
} from "@adm/core/formula";
import { estimateEntries, type EstimateParts, ParametricEstimates } from "@adm/core/model";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { isCohort, readCohort, readPairs } from "../design/cohort";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import { coefficientVector, type Tastes, tastesSchema, type UtilityModel } from "./utility-model";

const KIND = "choice-model";
const FEW_CLUSTERS = 10;
const TITLES = {
  "truth-telling": "Rank-ordered logit, reading lists as truthful",
  "order-among-listed": "Rank-ordered logit on the order of the listed options",
  stability: "Logit on the programs that each applicant could have had",
  "two-dimensional": "Two-dimensional model, from the moment equalities",
};

/** A fitted choice model as plain data. */
export interface ChoiceFitParts extends EstimateParts {
  readonly reading: keyof typeof TITLES;
  readonly encoding: Encoding;
  readonly pairs: PairColumns;
  readonly tastes: Tastes;
  readonly outside: boolean;
  readonly person?: string;
  readonly vcov: "iid" | "robust" | "clustered";
  readonly clusters?: number;
  readonly collinear: readonly string[];
  readonly logLikelihood: number;
  readonly nullLogLikelihood: number;
  readonly people: number;
  readonly peopleWithoutChoice: number;
  readonly comparisons: number;
  readonly iterations: number;
  readonly leftOut: LeftOut;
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

/** Estimated tastes. Save them with `toJSON()`, and open them with {@link loadChoiceModel}. */
export class ChoiceFit extends ParametricEstimates implements Model, UtilityModel {
  /** What the lists were taken to show. */
  readonly reading: ChoiceFitParts["reading"];
  readonly formula: string;
  readonly encoding: Encoding;
  readonly pairs: PairColumns;
  readonly tastes: Tastes;
  readonly outside: boolean;
  readonly vcov: ChoiceFitParts["vcov"];
  readonly clusters?: number;
  /** The terms dropped because they never differ between one person's options, or repeat other terms. */
  readonly collinear: readonly string[];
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
  /** The rows of the table, or the applicants of the cohort, that were not used. */
  readonly leftOut: LeftOut;
  readonly inputs: readonly string[];
  readonly support: Support;
  private readonly beta: Float64Array;

  constructor(private readonly parts: ChoiceFitParts) {
    super(parts);
    this.reading = parts.reading;
    this.formula = parts.encoding.formula;
    this.encoding = parts.encoding;
    this.pairs = parts.pairs;
    this.tastes = parts.tastes;
    this.outside = parts.outside;
    this.vcov = parts.vcov;
    this.clusters = parts.clusters;
    this.collinear = parts.collinear;
    this.logLikelihood = parts.logLikelihood;
    this.nullLogLikelihood = parts.nullLogLikelihood;
    this.people = parts.people;
    this.peopleWithoutChoice = parts.peopleWithoutChoice;
    this.comparisons = parts.comparisons;
    this.iterations = parts.iterations;
    this.leftOut = parts.leftOut;
    const { inputs } = parseFormula(this.formula, parts.encoding.others);
    this.inputs = [...new Set([parts.person ?? "applicant", ...inputs])];
    this.support = parts.encoding.support;
    this.beta = coefficientVector(
      encodeRows(parts.encoding, []).terms,
      this.coefficients,
      "invalid-saved",
    );
  }

  get reference(): Reference {
    return { module: "@adm/matching", export: "loadChoiceModel", input: this.toJSON() };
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
    const { codes, labels } = labelsOf(table, this.inputs[0]);
    return sharesWithin(this.utilities(table), codes, labels.length, this.outside);
  }

  toJSON(): Saved {
    return save(KIND, 1, { ...this.parts, leftOut: leftOutCounts(this.leftOut) });
  }

  override toString(): string {
    const { clusters, collinear, peopleWithoutChoice: unused } = this;
    const errors = clusters ? `clustered in ${plural(clusters, "group")}` : this.vcov;
    const dropped =
      collinear.slice(0, 8).map(quote).join(", ") + (collinear.length > 8 ? ", …" : "");
    return [
      `${TITLES[this.reading]}: ${this.formula}`,
      `${plural(this.people, "person", "people")}, ${plural(this.comparisons, "comparison")}, log-likelihood ${formatNumber(this.logLikelihood, 7)}. Errors: ${errors}.`,
      formatTable(this.tidy()),
      describeLeftOut(this.leftOut),
      unused > 0 && `${plural(unused, "person", "people")} had no choice that could be used.`,
      collinear.length > 0 &&
        `${plural(collinear.length, "term")} dropped as not identified: ${dropped}.`,
      clusters && clusters < FEW_CLUSTERS && "With so few clusters the errors are unreliable.",
    ]
      .filter(Boolean)
      .join("\n");
  }
}

/** Opens a choice model that `toJSON()` saved, from the object or its JSON text. */
export function loadChoiceModel(saved: unknown): ChoiceFit {
  const count = wholeNumber();
  const schema = v.object({
    ...estimateEntries(),
    reading: v.picklist(Object.keys(TITLES) as (keyof typeof TITLES)[]),
    encoding: encodingSchema(),
    pairs: pairsOption(),
    tastes: tastesSchema(),
    outside: v.boolean(),
    person: v.optional(v.string()),
    vcov: v.picklist(["iid", "robust", "clustered"]),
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
  return new ChoiceFit(restore(saved, KIND, 1, schema));
}
