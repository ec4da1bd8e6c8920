// The passes over the rows. Each takes four columns, which shares the loop and the look-up of a
// row's level among them. Sums and effects by level are in lanes.

/** Four columns, or four stretches of one block. */
export type Four = readonly Float64Array[];

/** Adds each centered column's weighted sum by level to `sums`, and returns their sums of squares. */
export function sumByLevel(
  [a, b, c, d]: Four,
  centers: Float64Array,
  codes: Int32Array,
  weights: Float64Array | undefined,
  sums: Float64Array,
): Float64Array {
  // prettier-ignore
  const aCenter = centers[0], bCenter = centers[1], cCenter = centers[2], dCenter = centers[3];
  // prettier-ignore
  let aa = 0, bb = 0, cc = 0, dd = 0;
  for (let i = 0; i < codes.length; i++) {
    const weight = weights === undefined ? 1 : weights[i];
    const at = codes[i] << 2;
    // prettier-ignore
    const p = a[i] - aCenter, q = b[i] - bCenter, r = c[i] - cCenter, s = d[i] - dCenter;
    sums[at] += weight * p;
    sums[at | 1] += weight * q;
    sums[at | 2] += weight * r;
    sums[at | 3] += weight * s;
    aa += weight * p * p;
    bb += weight * q * q;
    cc += weight * r * r;
    dd += weight * s * s;
  }
  return Float64Array.of(aa, bb, cc, dd);
}

/** A fixed effect: each row's level, and each level's value in lanes. */
export interface Effect {
  readonly codes: Int32Array;
  readonly values: Float64Array;
}

/** Writes a stretch of the columns, less their centers and up to two effects, to the start of `out`. */
export function readRows(
  [a, b, c, d]: Four,
  centers: Float64Array,
  first: Effect | undefined,
  second: Effect | undefined,
  from: number,
  length: number,
  [aOut, bOut, cOut, dOut]: Four,
): void {
  // prettier-ignore
  const aCenter = centers[0], bCenter = centers[1], cCenter = centers[2], dCenter = centers[3];
  const { codes, values } = first ?? NONE;
  const { codes: otherCodes, values: others } = second ?? NONE;
  for (let i = 0, row = from; i < length; i++, row++) {
    // prettier-ignore
    let p = a[row] - aCenter, q = b[row] - bCenter, r = c[row] - cCenter, s = d[row] - dCenter;
    if (first !== undefined) {
      const at = codes[row] << 2;
      p -= values[at];
      q -= values[at | 1];
      r -= values[at | 2];
      s -= values[at | 3];
    }
    if (second !== undefined) {
      const at = otherCodes[row] << 2;
      p -= others[at];
      q -= others[at | 1];
      r -= others[at | 2];
      s -= others[at | 3];
    }
    aOut[i] = p;
    bOut[i] = q;
    cOut[i] = r;
    dOut[i] = s;
  }
}

const NONE: Effect = {
  codes: /* @__PURE__ */ new Int32Array(0),
  values: /* @__PURE__ */ new Float64Array(0),
};

/** Multiplies each row of a stretch by its factor. */
export function scaleRows([a, b, c, d]: Four, factors: Float64Array): void {
  for (let i = 0; i < factors.length; i++) {
    const factor = factors[i];
    a[i] *= factor;
    b[i] *= factor;
    c[i] *= factor;
    d[i] *= factor;
  }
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
