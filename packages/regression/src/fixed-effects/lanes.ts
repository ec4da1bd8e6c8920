// Four columns are solved at once. A vector holds their values for each level side by side, in
// "lanes", so that one look-up of a level serves all four. Level l has them at 4l to 4l + 3, which
// the hottest loops write as `l << 2` and `at | 1` to `at | 3` to spare V8 a check for overflow.
import type { Links } from "./links";

export const LANES = 4;

/** The inner product in each lane. */
export function dotLanes(x: Float64Array, y: Float64Array): Float64Array {
  // prettier-ignore
  let a = 0, b = 0, c = 0, d = 0;
  for (let at = 0; at < x.length; at += LANES) {
    a += x[at] * y[at];
    b += x[at + 1] * y[at + 1];
    c += x[at + 2] * y[at + 2];
    d += x[at + 3] * y[at + 3];
  }
  return Float64Array.of(a, b, c, d);
}

/** Adds `source` to `target`, each lane times its own scale. */
export function addLanes(target: Float64Array, source: Float64Array, scales: Float64Array): void {
  // prettier-ignore
  const a = scales[0], b = scales[1], c = scales[2], d = scales[3];
  for (let at = 0; at < target.length; at += LANES) {
    target[at] += a * source[at];
    target[at + 1] += b * source[at + 1];
    target[at + 2] += c * source[at + 2];
    target[at + 3] += d * source[at + 3];
  }
}

/** Writes `x` to `out` with all lanes of a level times that level's scale. */
export function scaleLevels(
  x: Float64Array,
  scales: Float64Array,
  out: Float64Array,
): Float64Array {
  for (let level = 0, at = 0; at < out.length; level++, at += LANES) {
    const scale = scales[level];
    out[at] = scale * x[at];
    out[at + 1] = scale * x[at + 1];
    out[at + 2] = scale * x[at + 2];
    out[at + 3] = scale * x[at + 3];
  }
  return out;
}

/** A sparse matrix, whose row `r` has `weights[k]` in column `target[k]` for `k` from `start[r]`. */
export interface Sparse extends Pick<Links, "start" | "target"> {
  readonly weights: Float64Array;
}

/**
 * Adds the matrix times `x` to `out`. With `out = x` it is a back substitution, from the last row up.
 * Otherwise it goes down the rows, which reads memory faster.
 */
export function addProduct(
  { start, target, weights }: Sparse,
  x: Float64Array,
  out: Float64Array,
): void {
  for (let step = 0, last = start.length - 2; step <= last; step++) {
    const row = out === x ? last - step : step;
    // prettier-ignore
    let a = 0, b = 0, c = 0, d = 0;
    for (let k = start[row], end = start[row + 1]; k < end; k++) {
      const weight = weights[k];
      const at = target[k] << 2;
      a += weight * x[at];
      b += weight * x[at | 1];
      c += weight * x[at | 2];
      d += weight * x[at | 3];
    }
    out[row * LANES] += a;
    out[row * LANES + 1] += b;
    out[row * LANES + 2] += c;
    out[row * LANES + 3] += d;
  }
}

/** Adds the transpose times `x` to `out`, from the first row down. With `out = x` it is a forward substitution. */
export function addTransposedProduct(
  { start, target, weights }: Sparse,
  x: Float64Array,
  out: Float64Array,
): void {
  for (let row = 0; row < start.length - 1; row++) {
    // prettier-ignore
    const a = x[row * LANES], b = x[row * LANES + 1], c = x[row * LANES + 2], d = x[row * LANES + 3];
    for (let k = start[row], end = start[row + 1]; k < end; k++) {
      const weight = weights[k];
      const at = target[k] << 2;
      out[at] += weight * a;
      out[at | 1] += weight * b;
      out[at | 2] += weight * c;
      out[at | 3] += weight * d;
    }
  }
}

/** One lane as a vector of its own. */
export function laneOf(x: Float64Array, lane: number): Float64Array {
  const out = new Float64Array(x.length / LANES);
  for (let level = 0; level < out.length; level++) out[level] = x[level * LANES + lane];
  return out;
}
