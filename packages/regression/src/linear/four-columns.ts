// The passes over the rows. Each takes four columns, which shares the loop and the look-up of a
// row's level among them. Sums and effects by level are in lanes: level l has its four values at
// 4l to 4l + 3. The loops write those as `l << 2` and `at | 1` to `at | 3`, which are the same numbers
// but spare V8 a check for overflow; `| 0` does that for a sum. Within a loop, a to d are the columns
// and p to s their values in one row.

/** Four columns, or four stretches of one block. */
export type Four = readonly Float64Array[];

/** Each row's level, and each level's value in lanes. */
export interface Effect {
  readonly codes: Int32Array;
  readonly values: Float64Array;
}

const NONE: Effect = {
  codes: /* @__PURE__ */ new Int32Array(0),
  values: /* @__PURE__ */ new Float64Array(0),
};

/** Adds the centered columns' weighted sums by level to one or two effects, and returns their sums of squares. */
export function sumByLevel(
  [a, b, c, d]: Four,
  centers: Float64Array,
  weights: Float64Array | undefined,
  { codes, values: sums }: Effect,
  second?: Effect,
): Float64Array {
  // prettier-ignore
  const aCenter = centers[0], bCenter = centers[1], cCenter = centers[2], dCenter = centers[3];
  const { codes: otherCodes, values: others } = second ?? NONE;
  // prettier-ignore
  let aa = 0, bb = 0, cc = 0, dd = 0;
  for (let i = 0; i < codes.length; i++) {
    const weight = weights === undefined ? 1 : weights[i];
    // prettier-ignore
    const aGap = a[i] - aCenter, bGap = b[i] - bCenter, cGap = c[i] - cCenter, dGap = d[i] - dCenter;
    // prettier-ignore
    const p = weight * aGap, q = weight * bGap, r = weight * cGap, s = weight * dGap;
    aa += aGap * p;
    bb += bGap * q;
    cc += cGap * r;
    dd += dGap * s;
    let at = codes[i] << 2;
    sums[at] += p;
    sums[at | 1] += q;
    sums[at | 2] += r;
    sums[at | 3] += s;
    if (second === undefined) continue;
    at = otherCodes[i] << 2;
    others[at] += p;
    others[at | 1] += q;
    others[at | 2] += r;
    others[at | 3] += s;
  }
  return Float64Array.of(aa, bb, cc, dd);
}

/** Subtracts each row's effect, times its factor, from the sums of the row's level. */
export function subtractByLevel(
  effect: Effect,
  factors: Float64Array,
  { codes, values: sums }: Effect,
): void {
  const { codes: own, values } = effect;
  for (let i = 0; i < codes.length; i++) {
    const factor = factors[i];
    const at = codes[i] << 2;
    const from = own[i] << 2;
    sums[at] -= factor * values[from];
    sums[at | 1] -= factor * values[from | 1];
    sums[at | 2] -= factor * values[from | 2];
    sums[at | 3] -= factor * values[from | 3];
  }
}

/**
 * Writes a stretch of the columns to the start of `out`: less their centers and any effects, and
 * times `factors`, which has an entry for each row of the stretch.
 */
export function readRows(
  [a, b, c, d]: Four,
  centers: Float64Array,
  effects: readonly Effect[],
  from: number,
  factors: Float64Array,
  [aOut, bOut, cOut, dOut]: Four,
): void {
  // prettier-ignore
  const aCenter = centers[0], bCenter = centers[1], cCenter = centers[2], dCenter = centers[3];
  const count = effects.length;
  const { codes, values } = effects[0] ?? NONE;
  const { codes: otherCodes, values: others } = effects[1] ?? NONE;
  for (let i = 0; i < factors.length; i++) {
    const row = (from + i) | 0;
    // prettier-ignore
    let p = a[row] - aCenter, q = b[row] - bCenter, r = c[row] - cCenter, s = d[row] - dCenter;
    if (count > 0) {
      const at = codes[row] << 2;
      p -= values[at];
      q -= values[at | 1];
      r -= values[at | 2];
      s -= values[at | 3];
    }
    if (count > 1) {
      const at = otherCodes[row] << 2;
      p -= others[at];
      q -= others[at | 1];
      r -= others[at | 2];
      s -= others[at | 3];
    }
    const factor = factors[i];
    aOut[i] = factor * p;
    bOut[i] = factor * q;
    cOut[i] = factor * r;
    dOut[i] = factor * s;
  }
  // A callback here would move `from` and `factors` to the heap, and slow the loop above.
  for (const further of effects.slice(2))
    for (const [lane, out] of [aOut, bOut, cOut, dOut].entries())
      subtractLane(further, lane, from, factors, out);
}

function subtractLane(
  { codes, values }: Effect,
  lane: number,
  from: number,
  factors: Float64Array,
  out: Float64Array,
): void {
  for (let i = 0; i < factors.length; i++)
    out[i] -= factors[i] * values[(codes[from + i] << 2) | lane];
}

/** Adds the centered columns, each times its coefficient, to `out`. */
export function addColumns(
  [a, b, c, d]: Four,
  centers: Float64Array,
  coefficients: Float64Array,
  out: Float64Array,
): void {
  // prettier-ignore
  const aCenter = centers[0], bCenter = centers[1], cCenter = centers[2], dCenter = centers[3];
  // prettier-ignore
  const p = coefficients[0], q = coefficients[1], r = coefficients[2], s = coefficients[3];
  for (let i = 0; i < out.length; i++)
    out[i] +=
      p * (a[i] - aCenter) + q * (b[i] - bCenter) + r * (c[i] - cCenter) + s * (d[i] - dCenter);
}
