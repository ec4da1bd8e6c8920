// Weighted least squares of the last of some within-columns on the others. The cross-product is
// fast but squares the condition number, so nearly dependent columns go to Householder's QR.
import { AdmError } from "@adm/core";
import {
  type Cholesky,
  cholesky,
  diagonal,
  invertCholesky,
  projectQr,
  qr,
  solveCholesky,
  solveUpper,
  submatrix,
  sum,
  sumOfSquares,
} from "@adm/core/numeric";
import type { WithinColumns } from "./within";

/** Past this variance inflation, the cross-product keeps fewer than 11 digits. */
const MOST_INFLATION = 1e5;
/** Below this many multiplications, QR takes no time worth saving. */
const SMALL_PROBLEM = 20_000;

export interface LeastSquares {
  /** For the last column, one for each regressor, with 0 for a collinear one. */
  readonly coefficients: Float64Array;
  /** The same for each outcome, where the last several columns are outcomes. */
  readonly byOutcome: readonly Float64Array[];
  /** Of the columns' cross-product. */
  readonly factor: Cholesky;
  /** Whether the columns are so nearly dependent that scores must be rotated before they are squared. */
  readonly delicate: boolean;
  /** The outcome's sum of squares about its center and the fixed effects. */
  readonly withinSquares: number;
}

/**
 * The length below which what is left of each column counts as nothing: a share of its spread, or
 * the rounding of its stored values if it lies far from 0. Units do not matter.
 */
function floorsOf(within: WithinColumns, squares: Float64Array): Float64Array {
  const share = within.layout.pairs.length > 0 ? 1e-7 : 1e-8;
  const weight = within.weights ? sum(within.weights) : within.rowCount;
  return squares.map((own, j) =>
    Math.max(
      share * Math.sqrt(within.squares[j] ?? own),
      1e-14 * Math.abs(within.centers[j]) * Math.sqrt(weight),
    ),
  );
}

/** Whether the kept columns explain column `j` down to its floor, judged on the rows themselves. */
function isCollinear(
  within: WithinColumns,
  factor: Cholesky,
  products: Float64Array,
  j: number,
  floor: number,
): boolean {
  const earlier = { ...factor, kept: factor.kept.filter((k) => k < j) };
  const combination = new Float64Array(within.columns.length);
  combination.set(solveCholesky(earlier, products.subarray(j * factor.size)));
  combination[j] = -1;
  const left = new Float64Array(within.rowCount);
  within.combine(combination, within.effectsOf(combination), left);
  return sumOfSquares(left, 0, within.weights) <= floor ** 2;
}

/** Regresses each of the last `outcomes` columns on all before those. */
export function solveLeastSquares(within: WithinColumns, outcomes = 1): LeastSquares {
  const width = within.columns.length;
  const size = width - outcomes;
  const targets = Array.from({ length: outcomes }, (_, k) => size + k);
  const all = within.crossProduct();
  if (!all.every(Number.isFinite))
    throw new AdmError("invalid-data", "The values are too large to square. Rescale the columns.");
  const withinSquares = all[all.length - 1];
  const products = submatrix(all, width, [...Array(size).keys()]);
  const squares = diagonal(products, size);
  const floors = floorsOf(within, squares);
  const absorbed = (j: number): boolean => squares[j] <= floors[j] ** 2;
  for (let j = 0; j < size; j++) if (absorbed(j)) products[j * size + j] = 0;

  const factor = cholesky(products, size, 1 / MOST_INFLATION);
  const inverse = invertCholesky(factor);
  const trusted =
    within.rowCount * size * size > SMALL_PROBLEM &&
    factor.kept.every((j) => squares[j] * inverse[j * size + j] <= MOST_INFLATION) &&
    factor.kept.every((j) => factor.lower[j * size + j] > floors[j]) &&
    factor.dropped.every((j) => absorbed(j) || isCollinear(within, factor, products, j, floors[j]));
  if (trusted) {
    const byOutcome = targets.map((j) => solveCholesky(factor, all.subarray(j * width)));
    return {
      coefficients: byOutcome[outcomes - 1],
      byOutcome,
      factor,
      delicate: false,
      withinSquares,
    };
  }
  const copies = within.weighted();
  const careful = qr(copies.slice(0, size), floors);
  const byOutcome = targets.map((j) => solveUpper(careful, projectQr(careful, copies[j])));
  return {
    coefficients: byOutcome[outcomes - 1],
    byOutcome,
    factor: careful,
    delicate: true,
    withinSquares,
  };
}
