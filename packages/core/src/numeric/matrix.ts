// A matrix is a Float64Array in row-major order. A tall one is an array of columns.

/** The inner product of two vectors. */
export function dot(a: Float64Array, b: Float64Array): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 1 < a.length; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  return even + odd + (i < a.length ? a[i] * b[i] : 0);
}

/** The inner product of `length` entries of `a` and `b`, which start at `aAt` and `bAt`. */
export function dotAt(
  a: Float64Array,
  aAt: number,
  b: Float64Array,
  bAt: number,
  length: number,
): number {
  let sum = 0;
  for (let j = 0; j < length; j++) sum += a[aAt + j] * b[bAt + j];
  return sum;
}

/** Adds `scale × source` to `target`. */
export function addScaled(target: Float64Array, source: Float64Array, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * source[i];
}

/** The product `AB`, where `A` has `inner` columns and `B` has `inner` rows. `B` may be a vector. */
export function multiply(a: Float64Array, b: Float64Array, inner: number): Float64Array {
  if (inner === 0) return new Float64Array(0);
  const rows = a.length / inner;
  const columns = b.length / inner;
  const out = new Float64Array(rows * columns);
  /** Where the row of `A` at hand is not 0. Four such entries share one pass over the row of the product. */
  const filled = new Int32Array(inner);
  for (let i = 0; i < rows; i++) {
    const [from, to] = [i * inner, i * columns];
    let count = 0;
    for (let k = 0; k < inner; k++) if (a[from + k] !== 0) filled[count++] = k;
    let at = 0;
    for (; at + 3 < count; at += 4) {
      const p = a[from + filled[at]];
      const q = a[from + filled[at + 1]];
      const r = a[from + filled[at + 2]];
      const s = a[from + filled[at + 3]];
      const first = filled[at] * columns;
      const second = filled[at + 1] * columns;
      const third = filled[at + 2] * columns;
      const fourth = filled[at + 3] * columns;
      for (let j = 0; j < columns; j++)
        out[to + j] =
          out[to + j] + p * b[first + j] + q * b[second + j] + r * b[third + j] + s * b[fourth + j];
    }
    for (; at < count; at++) {
      const scale = a[from + filled[at]];
      const row = filled[at] * columns;
      for (let j = 0; j < columns; j++) out[to + j] += scale * b[row + j];
    }
  }
  return out;
}

/** The transpose of a matrix with `columns` columns. */
export function transpose(matrix: Float64Array, columns: number): Float64Array {
  const rows = matrix.length / columns;
  const out = new Float64Array(matrix.length);
  // A band of rows at a time, so that both matrices are read from the cache.
  for (let from = 0; from < rows; from += 16) {
    const to = Math.min(from + 16, rows);
    for (let j = 0; j < columns; j++)
      for (let i = from; i < to; i++) out[j * rows + i] = matrix[i * columns + j];
  }
  return out;
}

/** The rows and columns `kept` of a square matrix. */
export function submatrix(
  matrix: Float64Array,
  size: number,
  kept: readonly number[],
): Float64Array {
  const count = kept.length;
  const out = new Float64Array(count * count);
  for (let i = 0; i < count; i++)
    for (let j = 0, row = kept[i] * size; j < count; j++)
      out[i * count + j] = matrix[row + kept[j]];
  return out;
}

/** The diagonal of a square matrix. */
export function diagonal(matrix: Float64Array, size: number): Float64Array {
  return new Float64Array(size).map((_, j) => matrix[j * size + j]);
}

/** Adds the columns, each times its coefficient, to `out`, and returns it. */
export function combineColumns(
  columns: readonly Float64Array[],
  coefficients: ArrayLike<number>,
  out: Float64Array,
): Float64Array {
  let j = 0;
  for (; j + 3 < columns.length; j += 4) {
    const [a, b, c, d] = columns.slice(j, j + 4);
    const p = coefficients[j];
    const q = coefficients[j + 1];
    const r = coefficients[j + 2];
    const s = coefficients[j + 3];
    for (let i = 0; i < out.length; i++) out[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i];
  }
  for (; j < columns.length; j++) addScaled(out, columns[j], coefficients[j]);
  return out;
}
