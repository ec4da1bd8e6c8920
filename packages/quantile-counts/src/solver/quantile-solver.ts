// Portnoy and Koenker's preprocessing ("The Gaussian Hare and the Laplacian Tortoise"). Given a
// rough fit, only the rows in a band around it can change sign. The simplex works on those, and the
// rest enter as one constant gradient. Their signs are checked afterwards, so the result is exact.
import { AdmError } from "@adm/core";
import { scramble } from "@adm/core/authoring";
import { dotAt } from "@adm/core/numeric";
import { gradientStart, type Start } from "./gradient-start";
import { addRows, multiply, norm, type Rows } from "./rows";
import { Simplex } from "./simplex";

const SAMPLED_ROWS = 256;
/** The rough fit of a cold start uses one row in this many. */
const THINNING = 8;

/** A minimum of Σ wᵢ ρ(yᵢ − xᵢ·β). */
export interface Solution {
  readonly beta: Float64Array;
  /** Whether other coefficients may reach the same loss. */
  readonly flat: boolean;
}

/** How many rows may change sign between two fits whose difference has the variance of one fit to `n` rows. */
export function samplingBand({ n, p }: Rows, tau: number): number {
  return 3.5 * Math.sqrt(tau * (1 - tau) * p * n) + 4 * p;
}

/** Solves quantile regressions on one whitened design, and keeps its buffers from one to the next. */
export class QuantileSolver {
  /** wᵢ (τ − 1{rᵢ < 0}) at the start. */
  private readonly pulls: Float64Array;
  /** The residuals at the start. */
  private readonly offsets: Float64Array;
  /** 1 / |xᵢ|, which turns a residual into the distance that β must move to reach the row. */
  private readonly nearness: Float64Array;
  private readonly inBand: Uint8Array;
  private readonly sample = new Float64Array(SAMPLED_ROWS);
  private members: Int32Array;
  private simplex: Simplex;
  private sampled = 0;

  constructor(readonly rows: Rows) {
    const { x, n, p } = rows;
    this.pulls = new Float64Array(n);
    this.offsets = new Float64Array(n);
    this.nearness = new Float64Array(n);
    this.inBand = new Uint8Array(n);
    this.members = new Int32Array(0);
    this.simplex = new Simplex(0, p);
    for (let i = 0; i < n; i++)
      this.nearness[i] = 1 / (Math.sqrt(dotAt(x, i * p, x, i * p, p)) + 1e-100);
  }

  /** Minimizes the check loss at τ. The weights are positive and average about 1. */
  solve(
    y: Float64Array,
    w: Float64Array,
    tau: number,
    start: Start = this.roughFit(y, w, tau),
  ): Solution {
    const { rows, offsets } = this;
    multiply(rows, start.beta, offsets);
    for (let i = 0; i < rows.n; i++) offsets[i] = y[i] - offsets[i];
    const scale = this.sampleDistances(1e-13 * norm(start.beta));
    for (let band = start.band; ; band *= 3) {
      const share = band / rows.n;
      const width = share > 0.7 ? Infinity : this.sample[Math.floor(share * this.sampled)];
      this.fillBand(w, tau, width);
      const beta = this.solveBand(w, start.beta, scale);
      if (beta) return { beta, flat: this.simplex.isFlat() };
      if (width === Infinity)
        throw new AdmError(
          "not-converged",
          "The simplex method lost its precision: the terms are nearly collinear.",
        );
    }
  }

  /** The change to β that brings the last basis's residuals, as the caller computes them, to 0. */
  correction(residualOf: (row: number) => number): Float64Array {
    const { basis, edges, p } = this.simplex;
    const misses = Float64Array.from(basis, (i) => (i < 0 ? 0 : residualOf(this.members[i])));
    return addRows({ x: edges, n: p, p }, misses, new Float64Array(p));
  }

  /** Gradient steps where the rows are few, and else the exact fit to a fraction of them, found the same way. */
  private roughFit(y: Float64Array, w: Float64Array, tau: number): Start {
    const { x, n, p } = this.rows;
    const band = Math.sqrt(THINNING - 1) * samplingBand(this.rows, tau);
    const m = Math.floor(n / THINNING);
    if (m < 50 * p) {
      const start = gradientStart(this.rows, y, w, tau, this.pulls);
      if (start.band < Math.min(band, 0.7 * n)) return start;
    }
    if (band > 0.7 * n) return { beta: new Float64Array(p), band: n };
    const few = { x: new Float64Array(m * p), y: new Float64Array(m), w: new Float64Array(m) };
    for (let k = 0; k < m; k++) {
      // Dropping the sign bit of the hash makes it a positive number.
      const i = k * THINNING + ((scramble(k) >>> 1) % THINNING);
      for (let j = 0; j < p; j++) few.x[k * p + j] = x[i * p + j];
      few.y[k] = y[i];
      few.w[k] = w[i];
    }
    return { beta: new QuantileSolver({ x: few.x, n: m, p }).solve(few.y, few.w, tau).beta, band };
  }

  /** Sorts some rows' distances from the start, and returns the median of those above `noise`. */
  private sampleDistances(noise: number): number {
    const { n } = this.rows;
    const count = Math.min(SAMPLED_ROWS, Math.ceil(n / 8));
    this.sampled = count;
    const sample = this.sample.subarray(0, count);
    for (let k = 0; k < count; k++) {
      const i = (scramble(k + 1) >>> 1) % n;
      sample[k] = Math.abs(this.offsets[i]) * this.nearness[i];
    }
    sample.sort();
    let ties = 0;
    while (ties < count && sample[ties] <= noise) ties++;
    return ties < count ? sample[Math.floor((ties + count) / 2)] : 1e13 * noise || 1;
  }

  private fillBand(w: Float64Array, tau: number, width: number): void {
    const { rows, offsets, nearness, inBand, pulls } = this;
    let count = 0;
    for (let i = 0; i < rows.n; i++) {
      const isNear = +(Math.abs(offsets[i]) * nearness[i] <= width);
      inBand[i] = isNear;
      count += isNear;
      pulls[i] = w[i] * (tau - +(offsets[i] < 0));
    }
    if (this.simplex.capacity < Math.min(rows.n, 1.25 * count + 1)) {
      this.simplex = new Simplex(Math.min(rows.n, Math.ceil(1.5 * count) + 64), rows.p);
      this.members = new Int32Array(this.simplex.capacity);
    }
    this.simplex.reset(tau, rows.n);
    addRows(rows, pulls, this.simplex.g);
    for (let i = 0; i < rows.n; i++) if (inBand[i]) this.admit(i, w[i]);
  }

  private admit(row: number, weight: number): void {
    this.inBand[row] = 1;
    this.members[this.simplex.n] = row;
    this.simplex.add(this.rows.x, row, this.offsets[row], weight);
  }

  /** Solves, admits the rows that crossed the fit, and repeats. Undefined if the band is too narrow. */
  private solveBand(w: Float64Array, start: Float64Array, scale: number): Float64Array | undefined {
    const { rows, simplex, offsets, inBand } = this;
    while (simplex.minimize(scale, 1e-13 * norm(start))) {
      const before = simplex.n;
      const move = norm(simplex.b);
      for (let i = 0; i < rows.n; i++) {
        // By Cauchy–Schwarz, a row farther off than β has moved has kept its side.
        if (Math.abs(offsets[i]) * this.nearness[i] > move || inBand[i]) continue;
        const residual = offsets[i] - dotAt(rows.x, i * rows.p, simplex.b, 0, rows.p);
        if (residual < 0 === offsets[i] < 0) continue;
        if (simplex.n === simplex.capacity) return undefined;
        this.admit(i, w[i]);
      }
      if (simplex.n === before) return start.map((value, j) => value + simplex.b[j]);
    }
    return undefined;
  }
}

/** Σ wᵢ ρ(yᵢ − fittedᵢ), the loss that quantile regression minimizes. */
export function checkLoss(
  y: Float64Array,
  fitted: Float64Array,
  w: Float64Array,
  tau: number,
): number {
  let loss = 0;
  for (let i = 0; i < y.length; i++) {
    const residual = y[i] - fitted[i];
    loss += w[i] * residual * (tau - +(residual < 0));
  }
  return loss;
}
