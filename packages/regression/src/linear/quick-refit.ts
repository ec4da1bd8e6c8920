import type { Data, QuickRefit, Resampling } from "@adm/core";
import { gather } from "@adm/core/authoring";
import { INTERCEPT } from "@adm/core/formula";
import type { Specification } from "@adm/core/model";
import { LinearRefit } from "./linear-refit";
import { regressionDesign, type RegressionSettings } from "./specification";

const MOST_PRODUCTS = 30_000_000;

/**
 * Refits least squares from per-cluster cross-products, at a cost that does not depend on the number
 * of rows. That serves where a draw changes nothing about the design but the rows' weights.
 */
export function prepareQuickRefit(
  specification: Specification<RegressionSettings>,
  { table, clusters, cluster, test }: Resampling,
  fit: (
    data: Data,
    specification: Specification<RegressionSettings>,
    weights: Float64Array,
  ) => { readonly collinear: readonly string[] },
): QuickRefit | undefined {
  const { pool = {}, singletons } = specification.options;
  const weights = Float64Array.from(clusters.codes, (code) => Number(code >= 0));
  const design = regressionDesign("ols", table, specification, weights);
  const { formula, effects, terms, rows } = design;
  const isFixed =
    !formula.instruments &&
    Object.keys(pool).every((name) => name === cluster) &&
    formula.variables.every(({ role }) => role === "plain" || role === "factor");
  const products = (cluster === undefined ? 1 : clusters.count) * (terms.length + 1) ** 2;
  if (!isFixed || effects.length + Number(terms[0] === INTERCEPT) !== 1 || products > MOST_PRODUCTS)
    return undefined;
  const { collinear } = fit(table, specification, weights);
  const codes = new Int32Array(gather(clusters.codes, rows));
  const fewestRows = effects.length > 0 && singletons !== "keep" ? 2 : 1;
  const linear = new LinearRefit(design, collinear, { codes, count: clusters.count }, fewestRows);
  const predict = test && linear.predictor(test);
  return (counts, testWeights) => {
    const draw = linear.fit(counts);
    if (!draw) return undefined;
    const coefficients = new Map(linear.terms.map((term, j) => [term, draw.slopes[j]]));
    return {
      coefficients: coefficients.set(INTERCEPT, draw.effects[0]),
      predicted: testWeights && predict?.(draw, testWeights),
    };
  };
}
