import type { Cholesky } from "./cholesky";
import { addScaled, dot } from "./matrix";

/** `X = QR`, with `R′` in the form of the Cholesky factor of `X′X`. */
export interface Qr extends Cholesky {
  /** The Householder vector of each kept column, of length 1, from its pivot row down. */
  readonly reflectors: readonly Float64Array[];
}

function reflect(reflectors: readonly Float64Array[], column: Float64Array): void {
  reflectors.forEach((reflector, pivot) => {
    const tail = column.subarray(pivot);
    addScaled(tail, reflector, -2 * dot(reflector, tail));
  });
}

/**
 * Householder's QR, for columns too nearly dependent for their cross-product. It overwrites them.
 * Column `j` is dropped when the earlier ones leave a length of at most `floors[j]`, by default
 * 1e-10 of its own.
 */
export function qr(columns: readonly Float64Array[], floors?: ArrayLike<number>): Qr {
  const size = columns.length;
  const lower = new Float64Array(size * size);
  const reflectors: Float64Array[] = [];
  const kept: number[] = [];
  const dropped: number[] = [];
  let leastShare = 1;
  columns.forEach((column, j) => {
    const whole = Math.sqrt(dot(column, column));
    reflect(reflectors, column);
    const tail = column.subarray(kept.length);
    const left = Math.sqrt(dot(tail, tail));
    if (!(left > (floors?.[j] ?? 1e-10 * whole))) return void dropped.push(j);
    for (let pivot = 0; pivot < kept.length; pivot++) lower[j * size + kept[pivot]] = column[pivot];
    lower[j * size + j] = tail[0] > 0 ? -left : left;
    tail[0] -= lower[j * size + j];
    const length = Math.sqrt(dot(tail, tail));
    for (let i = 0; i < tail.length; i++) tail[i] /= length;
    leastShare = Math.min(leastShare, (left / whole) ** 2);
    reflectors.push(tail);
    kept.push(j);
  });
  return { size, lower, kept, dropped, leastShare, reflectors };
}

/** `Q′y` at the kept columns; `solveUpper` turns it into the least-squares coefficients. */
export function projectQr({ size, kept, reflectors }: Qr, y: Float64Array): Float64Array {
  const rotated = y.slice();
  reflect(reflectors, rotated);
  const z = new Float64Array(size);
  for (let pivot = 0; pivot < kept.length; pivot++) z[kept[pivot]] = rotated[pivot];
  return z;
}
