import {
  addScaled,
  cholesky,
  combineColumns,
  crossProduct,
  dot,
  solveCholesky,
} from "@adm/core/numeric";
import type { LocalFit } from "./local-fit";
import type { Side } from "./sides";

/** How the outcome, and the treatment if there is one, are cleared of the covariates. */
export interface Adjustment {
  /** For the outcome and then the treatment, the multiple of each column that gives its cleared form. */
  readonly responses: readonly Float64Array[];
  /** The positions, among the covariates, of those that the others or the score explain. */
  readonly dropped: readonly number[];
}

/**
 * Regresses the first `responseCount` columns on the rest, beside each fit's own polynomial, as in
 * Calonico, Cattaneo, Farrell and Titiunik, "Regression Discontinuity Designs Using Covariates".
 */
export function adjustForCovariates(fits: readonly LocalFit[], responseCount: number): Adjustment {
  const size = fits[0].side.columns.length;
  const covariates = size - responseCount;
  const responses = Array.from({ length: responseCount }, (_, j) =>
    new Float64Array(size).fill(1, j, j + 1),
  );
  if (covariates === 0) return { responses, dropped: [] };
  const products = new Float64Array(size * size);
  for (const fit of fits) {
    const residuals = fit.side.columns.map((column) => {
      const left = fit.residuals(column);
      const whole = column.subarray(0, fit.count);
      // What rounding leaves of a column that the polynomial fits exactly must not pass for variation.
      return dot(left, left) > 1e-20 * dot(whole, whole) ? left : left.fill(0);
    });
    addScaled(products, crossProduct(residuals, { weights: fit.weights }), 1);
  }
  const withCovariates = (j: number): Float64Array =>
    products.subarray(j * size + responseCount, (j + 1) * size);
  const matrix = new Float64Array(covariates * covariates);
  for (let k = 0; k < covariates; k++)
    matrix.set(withCovariates(responseCount + k), k * covariates);
  const factor = cholesky(matrix, covariates);
  responses.forEach((response, j) =>
    addScaled(response.subarray(responseCount), solveCholesky(factor, withCovariates(j)), -1),
  );
  return { responses, dropped: factor.dropped };
}

/** The sum of a side's columns, each times its multiple, on the nearest `count` rows. */
export function combined({ columns }: Side, multiples: Float64Array, count: number): Float64Array {
  if (columns.length === 1 && multiples[0] === 1) return columns[0];
  return combineColumns(columns, multiples, new Float64Array(count));
}

/**
 * The multiples of the columns whose error is, to first order, that of the ratio of two estimates:
 * δ(Y / T) = δY / T − Y δT / T².
 */
export function linearizedRatio(
  [outcome, treatment]: readonly Float64Array[],
  [top, bottom]: readonly number[],
): Float64Array {
  return outcome.map((multiple, j) => (multiple - (top / bottom) * treatment[j]) / bottom);
}
