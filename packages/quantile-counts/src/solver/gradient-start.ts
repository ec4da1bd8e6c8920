import { addScaled } from "@adm/core/numeric";
import { addRows, multiply, norm, type Rows } from "./rows";

const MOST_STEPS = 6;

/** A rough fit to start from. */
export interface Start {
  readonly beta: Float64Array;
  /** About how many rows lie between it and the minimum. A wrong guess costs time only. */
  readonly band: number;
}

/**
 * A few gradient steps from least squares. On whitened rows the loss is nearly round, so they come
 * close for the price of a few pivots. Each row that must still change sign adds about 1 to the
 * gradient, whose length therefore tells the band. Ties and outliers defeat it, and it says so by a
 * wide band. `scratch` holds a value for each row.
 */
export function gradientStart(
  rows: Rows,
  y: Float64Array,
  w: Float64Array,
  tau: number,
  scratch: Float64Array,
): Start {
  const { n, p } = rows;
  for (let i = 0; i < n; i++) scratch[i] = (w[i] * y[i]) / n;
  const beta = addRows(rows, scratch, new Float64Array(p));
  const [g, last] = [new Float64Array(p), new Float64Array(p)];
  let best: Start = { beta, band: Infinity };
  for (let step = 0, length = 0; step < MOST_STEPS && best.band > 20 * p; step++) {
    multiply(rows, beta, scratch);
    let spread = 0;
    for (let i = 0; i < n; i++) {
      const residual = y[i] - scratch[i];
      spread += Math.abs(residual);
      scratch[i] = w[i] * (tau - +(residual < 0));
    }
    last.set(g);
    addRows(rows, scratch, g.fill(0));
    const band = 7 * norm(g) + 8 * p;
    if (band < best.band) best = { beta: beta.slice(), band };
    // The first step suits a bell-shaped density, and the later ones the curvature just seen.
    let kept = 0;
    for (let j = 0; j < p; j++) kept += g[j] * last[j];
    length =
      step === 0 ? (2.8 * spread) / n / n : length / Math.max(0.3, 1 - kept / norm(last) ** 2);
    addScaled(beta, g, length);
  }
  return best;
}
