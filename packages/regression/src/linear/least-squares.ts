// Weighted least squares of the last of some within-columns on the others. The cross-product is
// fast but squares the condition number, so nearly dependent columns go to Householder's QR.
import { AdmError } from "@adm/core";
import { gather } from "@adm/core/authoring";
import {
  type Cholesky,
  cholesky,
  diagonal,
  projectQr,
  qr,
  solveCholesky,
  solveUpper,
  submatrix,
  sum,
  sumOfSquares,
} from "@adm/core/numeric";
import type { Columns, WithinColumns } from "./within";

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
  /** `L⁻¹` for the kept columns, where `LL′` is their cross-product. */
  readonly inverseRoot: Float64Array;
  /** Whether the columns are so nearly dependent that scores must be rotated before they are squared. */
  readonly delicate: boolean;
  /** The outcome's sum of squares about its center and the fixed effects. */
  readonly withinSquares: number;
}

/**
 * The length below which what is left of each column counts as nothing: a share of its spread, or
 * the rounding of its stored values if it lies far from 0. Units do not matter.
 */
function floorsOf(within: Columns, squares: Float64Array): Float64Array {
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
  within: Columns,
  factor: Cholesky,
  products: Float64Array,
  j: number,
  floor: number,
): boolean {
  const earlier = { ...factor, kept: factor.kept.filter((k) => k < j) };
  const combination = new Float64Array(within.centers.length);
  combination.set(solveCholesky(earlier, products.subarray(j * factor.size)));
  combination[j] = -1;
  const left = new Float64Array(within.rowCount);
  within.combine(combination, within.effectsOf(combination), left);
  return sumOfSquares(left, 0, within.weights) <= floor ** 2;
}

function inverseRootOf(factor: Cholesky): Float64Array {
  const { kept, size } = factor;
  const inverse = new Float64Array(kept.length ** 2);
  const unit = new Float64Array(size);
  kept.forEach((j, at) => {
    unit.fill(0)[j] = 1;
    inverse.set(gather(solveUpper(factor, unit), kept), at * kept.length);
  });
  return inverse;
}

/** The variance of each kept coefficient, for errors of variance 1. */
function variancesOf(inverseRoot: Float64Array, size: number): Float64Array {
  const variances = new Float64Array(size);
  for (let row = 0; row < size; row++)
    for (let j = 0; j <= row; j++) variances[j] += inverseRoot[row * size + j] ** 2;
  return variances;
}

/** A solution from the cross-product, with what the other way needs where it cannot be trusted. */
export interface Attempt {
  readonly solution: LeastSquares;
  readonly isTrusted: boolean;
  readonly floors: Float64Array;
}

/**
 * Regresses each of the last `outcomes` columns on all before those, through their cross-product. The
 * column `exempt` may have any variance inflation.
 */
export function attemptLeastSquares(within: Columns, outcomes: number, exempt = -1): Attempt {
  const width = within.centers.length;
  const size = width - outcomes;
  const all = within.crossProduct();
  if (!diagonal(all, width).every(Number.isFinite))
    throw new AdmError("invalid-data", "The values are too large to square. Rescale the columns.");
  const products = submatrix(all, width, [...Array(size).keys()]);
  const squares = diagonal(products, size);
  const floors = floorsOf(within, squares);
  const absorbed = (j: number): boolean => squares[j] <= floors[j] ** 2;
  for (let j = 0; j < size; j++) if (absorbed(j)) products[j * size + j] = 0;

  const factor = cholesky(products, size, 1 / MOST_INFLATION);
  const inverseRoot = inverseRootOf(factor);
  const variances = variancesOf(inverseRoot, factor.kept.length);
  const isTrusted =
    within.rowCount * size * size > SMALL_PROBLEM &&
    factor.kept.every((j, at) => j === exempt || squares[j] * variances[at] <= MOST_INFLATION) &&
    factor.kept.every((j) => factor.lower[j * size + j] > floors[j]) &&
    factor.dropped.every((j) => absorbed(j) || isCollinear(within, factor, products, j, floors[j]));
  const byOutcome = Array.from({ length: outcomes }, (_, k) =>
    solveCholesky(factor, all.subarray((size + k) * width)),
  );
  const coefficients = byOutcome[outcomes - 1];
  const withinSquares = all[all.length - 1];
  const solution = { coefficients, byOutcome, factor, inverseRoot, delicate: false, withinSquares };
  return { solution, isTrusted, floors };
}

/** The same by whichever way keeps the digits. */
export function solveLeastSquares(within: WithinColumns, outcomes = 1): LeastSquares {
  const { solution, isTrusted, floors } = attemptLeastSquares(within, outcomes);
  if (isTrusted) return solution;
  const copies = within.weighted();
  const factor = qr(copies.slice(0, -outcomes), floors);
  const byOutcome = copies.slice(-outcomes).map((y) => solveUpper(factor, projectQr(factor, y)));
  const coefficients = byOutcome[outcomes - 1];
  const inverseRoot = inverseRootOf(factor);
  return { ...solution, coefficients, byOutcome, factor, inverseRoot, delicate: true };
}
