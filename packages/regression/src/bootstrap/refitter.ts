import {
  AdmError,
  type Estimates,
  type ErrorCode,
  type Learner,
  type Model,
  type Seed,
  type Table,
} from "@adm/core";
import { gather } from "@adm/core/authoring";
import { INTERCEPT } from "@adm/core/formula";
import type { Grouping } from "@adm/core/numeric";
import { predictionsOf } from "../evaluation/scored-rows";
import type { OlsFit } from "../linear/ols";
import { regressionDesign, type Specification } from "../linear/specification";
import { LinearRefit } from "./linear-refit";

const MOST_PRODUCTS = 30_000_000;
/** What an unlucky draw can cause. */
const UNLUCKY: readonly ErrorCode[] = [
  "not-identified",
  "not-converged",
  "separation",
  "invalid-data",
  "invalid-formula",
];

/** A model refitted on one draw of the clusters. */
export interface Refit {
  readonly coefficients: ReadonlyMap<string, number>;
  /** The levels that it saw, where these may differ from the first fit's. */
  readonly support?: Model["support"];
  /** Its predictions for the test rows, if there are any. */
  readonly predicted?: Float64Array;
}

/** What a refit reads. */
export interface RefitInput {
  readonly table: Table;
  /** The cluster of each row of `table`, or −1 for a row that no draw includes. */
  readonly clusters: Grouping;
  /** The column that defines the clusters, unless each row is one. */
  readonly cluster?: string;
  readonly test?: Table;
}

/**
 * Refits with cluster c counted `counts[c]` times. A draw that cannot be fitted gives the reason.
 * Test rows of weight 0 need get no prediction.
 */
export type Refitter = (
  counts: Float64Array,
  seed: Seed,
  testWeights?: Float64Array,
) => Refit | Promise<Refit | string>;

/** The specification behind a learner that is `ols`. */
function olsSpecification({ reference }: Learner): Specification | undefined {
  const isOls = reference?.module === "@adm/regression/tasks" && reference.export === "olsLearner";
  return isOls ? (reference.input as Specification) : undefined;
}

/** Sums serve where a draw changes nothing about the design but the rows' weights. */
function linearRefitOf(
  learner: Learner,
  { table, clusters, cluster }: RefitInput,
): LinearRefit | undefined {
  const specification = olsSpecification(learner);
  if (!specification) return undefined;
  const { pool = {}, singletons } = specification.options;
  const weights = Float64Array.from(clusters.codes, (code) => Number(code >= 0));
  const design = regressionDesign("ols", table, specification, weights);
  const { formula, effects, terms, rows } = design;
  const isFixed =
    Object.keys(pool).every((name) => name === cluster) &&
    formula.variables.every(({ role }) => role === "plain" || role === "factor");
  const products = (cluster === undefined ? 1 : clusters.count) * (terms.length + 1) ** 2;
  if (!isFixed || effects.length + Number(terms[0] === INTERCEPT) !== 1 || products > MOST_PRODUCTS)
    return undefined;
  const { collinear } = learner.fit(table, { weights }) as OlsFit;
  const codes = new Int32Array(gather(clusters.codes, rows));
  const fewestRows = effects.length > 0 && singletons !== "keep" ? 2 : 1;
  return new LinearRefit(design, collinear, { codes, count: clusters.count }, fewestRows);
}

/** Each row's count, given its cluster's. */
export function rowCounts(
  codes: Int32Array,
  counts: Float64Array,
  out: Float64Array = new Float64Array(codes.length),
): Float64Array {
  for (let row = 0; row < codes.length; row++) out[row] = codes[row] < 0 ? 0 : counts[codes[row]];
  return out;
}

/**
 * Refits any learner through its weights. Least squares takes the same fit from per-cluster
 * cross-products, at a cost that does not depend on the number of rows.
 */
export function createRefitter(learner: Learner, input: RefitInput): Refitter {
  const { table, clusters, test } = input;
  const throughLearner = async (counts: Float64Array, seed: Seed): Promise<Refit | string> => {
    try {
      const model = await learner.fit(table, { weights: rowCounts(clusters.codes, counts), seed });
      const coefficients = new Map(
        Object.entries((model as Partial<Estimates>).coefficients ?? {}),
      );
      return {
        coefficients,
        support: model.support,
        predicted: test && predictionsOf(model, test, "A refit"),
      };
    } catch (error) {
      if (error instanceof AdmError && UNLUCKY.includes(error.code)) return error.message;
      throw error;
    }
  };
  const linear = linearRefitOf(learner, input);
  if (!linear) return throughLearner;
  const predict = test && linear.predictor(test);
  return (counts, seed, testWeights) => {
    const draw = linear.fit(counts);
    if (!draw) return throughLearner(counts, seed);
    const coefficients = new Map(linear.terms.map((term, j) => [term, draw.slopes[j]]));
    return {
      coefficients: coefficients.set(INTERCEPT, draw.effects[0]),
      predicted: testWeights && predict?.(draw, testWeights),
    };
  };
}
