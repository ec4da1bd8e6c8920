import { dotAt } from "./matrix";

/** `A = LL′` for the columns of `A` that do not depend on earlier ones. */
export interface Cholesky {
  readonly size: number;
  /** `L`, with a row and a column of zeros for each dropped column. */
  readonly lower: Float64Array;
  readonly kept: readonly number[];
  readonly dropped: readonly number[];
  /** The least share of a kept column's diagonal that the earlier columns leave unexplained. */
  readonly leastShare: number;
}

/**
 * Factors a symmetric positive semidefinite matrix, of which it reads the lower triangle. A column
 * is dropped when the earlier ones leave at most the share `tolerance` of its diagonal, a test that
 * no change of units can move.
 */
export function cholesky(matrix: Float64Array, size: number, tolerance = 1e-11): Cholesky {
  const lower = new Float64Array(size * size);
  const kept: number[] = [];
  const dropped: number[] = [];
  // Where the row at hand is not 0. The dummies of a factor that comes first have few such places.
  const filled = new Int32Array(size);
  let leastShare = 1;
  for (let j = 0; j < size; j++) {
    const row = j * size;
    let left = matrix[row + j];
    let count = 0;
    for (const k of kept) {
      const other = k * size;
      let sum = matrix[row + k];
      if (count === k) for (let m = 0; m < k; m++) sum -= lower[row + m] * lower[other + m];
      else
        for (let at = 0; at < count; at++)
          sum -= lower[row + filled[at]] * lower[other + filled[at]];
      if (sum === 0) continue;
      filled[count++] = k;
      lower[row + k] = sum / lower[other + k];
      left -= lower[row + k] * lower[row + k];
    }
    if (left > 0 && left > tolerance * matrix[row + j]) {
      lower[row + j] = Math.sqrt(left);
      leastShare = Math.min(leastShare, left / matrix[row + j]);
      kept.push(j);
    } else {
      lower.fill(0, row, row + j);
      dropped.push(j);
    }
  }
  return { size, lower, kept, dropped, leastShare };
}

/** Solves `Lz = b`, with 0 for each dropped column. */
export function solveLower({ size, lower, kept }: Cholesky, b: ArrayLike<number>): Float64Array {
  const z = new Float64Array(size);
  for (const j of kept) {
    let sum = b[j];
    for (let k = 0; k < j; k++) sum -= lower[j * size + k] * z[k];
    z[j] = sum / lower[j * size + j];
  }
  return z;
}

/** Solves `L′x = z` in place. */
export function solveUpper({ size, lower, kept }: Cholesky, z: Float64Array): Float64Array {
  for (let at = kept.length - 1; at >= 0; at--) {
    const j = kept[at];
    if (z[j] === 0) continue;
    const value = z[j] / lower[j * size + j];
    z[j] = value;
    for (let k = 0; k < j; k++) z[k] -= lower[j * size + k] * value;
  }
  return z;
}

/** Solves `Ax = b`, with 0 for each dropped column. */
export function solveCholesky(factor: Cholesky, b: ArrayLike<number>): Float64Array {
  return solveUpper(factor, solveLower(factor, b));
}

/** The inverse of `A`, with a row and a column of zeros for each dropped column. */
export function invertCholesky(factor: Cholesky): Float64Array {
  const { size, lower, kept } = factor;
  // Row j is column j of L⁻¹, which starts at its diagonal. The inverse holds the products of these rows.
  const rows = new Float64Array(size * size);
  for (const [at, j] of kept.entries()) {
    rows[j * size + j] = 1 / lower[j * size + j];
    for (const i of kept.slice(at + 1))
      rows[j * size + i] =
        -dotAt(lower, i * size + j, rows, j * size + j, i - j) / lower[i * size + i];
  }
  const inverse = new Float64Array(size * size);
  for (const j of kept)
    for (let k = 0; k <= j; k++) {
      inverse[j * size + k] = dotAt(rows, j * size + j, rows, k * size + j, size - j);
      inverse[k * size + j] = inverse[j * size + k];
    }
  return inverse;
}
