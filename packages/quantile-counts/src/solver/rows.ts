// The solvers pick rows out of the design over and over, so they keep it row by row.

import { dotAt } from "@adm/core/numeric";

/** A matrix stored row after row: entry (i, j) is `x[i * p + j]`. */
export interface Rows {
  readonly x: Float64Array;
  readonly n: number;
  readonly p: number;
}

/** `out = X v`. Four rows at a time share each load of `v`. */
export function multiply({ x, n, p }: Rows, v: Float64Array, out: Float64Array): Float64Array {
  let i = 0;
  for (; i + 3 < n; i += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let j = 0, at = i * p; j < p; j++, at++) {
      const factor = v[j];
      a += x[at] * factor;
      b += x[at + p] * factor;
      c += x[at + 2 * p] * factor;
      d += x[at + 3 * p] * factor;
    }
    out[i] = a;
    out[i + 1] = b;
    out[i + 2] = c;
    out[i + 3] = d;
  }
  for (; i < n; i++) out[i] = dotAt(x, i * p, v, 0, p);
  return out;
}

/** `sum += Xᵀ v`. */
export function addRows({ x, n, p }: Rows, v: Float64Array, sum: Float64Array): Float64Array {
  let i = 0;
  for (; i + 3 < n; i += 4) {
    const a = v[i];
    const b = v[i + 1];
    const c = v[i + 2];
    const d = v[i + 3];
    for (let j = 0, at = i * p; j < p; j++, at++)
      sum[j] += a * x[at] + b * x[at + p] + c * x[at + 2 * p] + d * x[at + 3 * p];
  }
  for (; i < n; i++) addAt(sum, 0, v[i], x, i * p, p);
  return sum;
}

/** Adds `factor` times `length` entries of `from` to `to`. */
export function addAt(
  to: Float64Array,
  toAt: number,
  factor: number,
  from: Float64Array,
  fromAt: number,
  length: number,
): void {
  for (let j = 0; j < length; j++) to[toAt + j] += factor * from[fromAt + j];
}

/** The Euclidean length of a vector. */
export function norm(v: Float64Array): number {
  return Math.sqrt(dotAt(v, 0, v, 0, v.length));
}

/** `sum += Σ vᵢ xᵢ xᵢᵀ`, for a symmetric `sum`. Rows where `v` is 0 cost nothing. */
export function addOuterProducts(
  { x, n, p }: Rows,
  v: Float64Array,
  sum: Float64Array = new Float64Array(p * p),
): Float64Array {
  // A row waits for a second one, which halves the loads and stores of the sum.
  let waiting = -1;
  for (let i = 0; i <= n; i++) {
    if (i < n ? v[i] === 0 : waiting < 0) continue;
    if (waiting < 0) {
      waiting = i;
      continue;
    }
    const first = waiting * p;
    const second = i < n ? i * p : first;
    const weight = i < n ? v[i] : 0;
    for (let j = 0; j < p; j++) {
      const a = v[waiting] * x[first + j];
      const b = weight * x[second + j];
      for (let k = 0, at = j * p; k <= j; k++, at++)
        sum[at] += a * x[first + k] + b * x[second + k];
    }
    waiting = -1;
  }
  for (let j = 0; j < p; j++) for (let k = 0; k < j; k++) sum[k * p + j] = sum[j * p + k];
  return sum;
}
