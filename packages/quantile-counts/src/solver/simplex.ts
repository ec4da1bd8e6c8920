// The long-step simplex of Barrodale and Roberts ("An Improved Algorithm for Discrete l1 Linear
// Approximation"), in revised form with steepest-edge pricing. It minimizes
//
//   Σ wᵢ ρ(yᵢ − xᵢ·b) − g₀·b,   ρ(r) = r (τ − 1{r < 0}),
//
// where g₀ stands for rows outside it whose signs are taken as known. A vertex fits p rows, the
// basis, exactly. Edge k frees the k-th of them and keeps the others. The search starts from b = 0,
// held by p weightless stand-ins that real rows push out.
import { AdmError } from "@adm/core";
import { scramble } from "@adm/core/authoring";
import { dotAt } from "@adm/core/numeric";
import { Breakpoints } from "./breakpoints";
import { addAt, multiply, norm, type Rows } from "./rows";

const STAND_IN = -1;
const SMALLEST_PIVOT = 1e-9;
const ROUNDING = 1e-13;
const PIVOTS_BETWEEN_REFRESHES = 200;

/** One linear program at a time, on rows with columns of about unit variance and weights near 1. */
export class Simplex implements Rows {
  readonly x: Float64Array;
  n = 0;
  readonly b: Float64Array;
  /** The row that each edge frees, or −1 for a stand-in. */
  readonly basis: Int32Array;
  /** The inverse of the basis, an edge to a row. */
  readonly edges: Float64Array;
  /** g₀ + Σ wᵢ (τ − 1{rᵢ < 0}) xᵢ over the rows outside the basis: the direction of descent. */
  readonly g: Float64Array;
  private readonly y: Float64Array;
  private readonly w: Float64Array;
  /** The side of the fit that a row counts on, 0 in the basis. Where a residual is 0, this decides. */
  private readonly side: Float64Array;
  private readonly r: Float64Array;
  /** How fast each fitted value moves along the chosen edge. */
  private readonly z: Float64Array;
  private readonly direction: Float64Array;
  private readonly kinks: Breakpoints;
  private tau = 0.5;
  private flatSlope = 0;
  /** How far the next step is likely to go. Kinks beyond it are not collected unless needed. */
  private reach = Infinity;

  constructor(
    readonly capacity: number,
    readonly p: number,
  ) {
    this.x = new Float64Array(capacity * p);
    this.y = new Float64Array(capacity);
    this.w = new Float64Array(capacity);
    this.side = new Float64Array(capacity);
    this.r = new Float64Array(capacity);
    this.z = new Float64Array(capacity);
    this.kinks = new Breakpoints(capacity);
    this.b = new Float64Array(p);
    this.g = new Float64Array(p);
    this.direction = new Float64Array(p);
    this.basis = new Int32Array(p);
    this.edges = new Float64Array(p * p);
  }

  /** Starts a program with no rows. The caller sets `g` for all `totalRows` rows, at b = 0. */
  reset(tau: number, totalRows: number): void {
    this.tau = tau;
    this.flatSlope = ROUNDING * (totalRows + 100);
    this.n = 0;
    this.reach = Infinity;
    this.b.fill(0);
    this.g.fill(0);
    this.basis.fill(STAND_IN);
    this.edges.fill(0);
    for (let k = 0; k < this.p; k++) this.edges[k * this.p + k] = 1;
  }

  /** Takes in a row that `g` counts as below the fit if y < 0, and as above it otherwise. */
  add(x: Float64Array, row: number, y: number, weight: number): void {
    const { p } = this;
    const i = this.n++;
    for (let j = 0; j < p; j++) this.x[i * p + j] = x[row * p + j];
    this.y[i] = y;
    this.w[i] = weight;
    this.side[i] = y < 0 ? -1 : 1;
  }

  /**
   * Moves to the minimum, or returns false if there is none. Ties would stall the search, so it
   * first runs with each y moved by a tiny fraction of `scale`, then finishes on the true values.
   * Residuals under `noise` count as 0.
   */
  minimize(scale: number, noise: number): boolean {
    this.settle(scale, 0);
    if (!this.descend()) return false;
    return this.settle(0, noise) === 0 || (this.descend() && this.settle(0, Infinity) === 0);
  }

  /** Whether the loss is level along some edge, so that other coefficients may fit as well. */
  isFlat(): boolean {
    for (let k = 0; k < this.p; k++) if (this.slope(k) < this.flatSlope) return true;
    return false;
  }

  /** Puts b on the basis and each row on its side, for y moved by `shake`. It counts the rows turned. */
  private settle(shake: number, noise: number): number {
    const { x, y, r, z, b, p, n, side, basis, edges } = this;
    for (let i = 0; i < n; i++) r[i] = y[i];
    if (shake > 0)
      for (let i = 0; i < n; i++)
        r[i] += (scramble(i + 1) / 2 ** 31) * 1e-9 * (shake + Math.abs(y[i]));
    for (let pass = 0; pass < 2; pass++) {
      for (let k = 0; k < p; k++) {
        const i = basis[k];
        if (i !== STAND_IN) addAt(b, 0, r[i] - dotAt(x, i * p, b, 0, p), edges, k * p, p);
      }
    }
    multiply(this, b, z);
    const slack = shake > 0 ? 0 : noise + ROUNDING * norm(b);
    let turned = 0;
    for (let i = 0; i < n; i++) {
      r[i] -= z[i];
      if (r[i] * side[i] >= -slack) continue;
      this.turn(i, -side[i]);
      turned++;
    }
    return turned;
  }

  private turn(i: number, side: number): void {
    const { tau, p } = this;
    const before = this.side[i] === 0 ? 0 : this.side[i] > 0 ? tau : tau - 1;
    const after = side === 0 ? 0 : side > 0 ? tau : tau - 1;
    addAt(this.g, 0, this.w[i] * (after - before), this.x, i * p, p);
    this.side[i] = side;
  }

  /** The loss's slope per unit of distance along edge k, in the better of its two senses. */
  private slope(k: number): number {
    const { edges, p, tau } = this;
    const weight = this.basis[k] === STAND_IN ? 0 : this.w[this.basis[k]];
    const pull = dotAt(edges, k * p, this.g, 0, p);
    const length = Math.sqrt(dotAt(edges, k * p, edges, k * p, p));
    return Math.min(weight * (1 - tau) - pull, weight * tau + pull) / length;
  }

  private descend(): boolean {
    const most = 1000 + 200 * this.p + 10 * this.n;
    for (let pivots = 1; pivots <= most; pivots++) {
      let edge = -1;
      let steepest = -this.flatSlope;
      for (let k = 0; k < this.p; k++) {
        const slope = this.slope(k);
        if (slope >= steepest) continue;
        edge = k;
        steepest = slope;
      }
      if (edge < 0) return true;
      if (!this.follow(edge, -steepest)) return false;
      // Exchanging each basic row with itself clears the rounding that the inverse has gathered.
      if (pivots % PIVOTS_BETWEEN_REFRESHES === 0)
        for (let k = 0; k < this.p; k++)
          if (this.basis[k] !== STAND_IN) this.exchange(k, this.basis[k]);
    }
    throw new AdmError("not-converged", `The simplex method found no minimum in ${most} steps.`);
  }

  /** Goes to the lowest point of an edge, past any number of kinks. False if it falls for ever. */
  private follow(edge: number, descent: number): boolean {
    const { p, n, r, z, edges, direction, kinks } = this;
    const sense = dotAt(edges, edge * p, this.g, 0, p) > 0 ? 1 : -1;
    const unit = sense / Math.sqrt(dotAt(edges, edge * p, edges, edge * p, p));
    for (let j = 0; j < p; j++) direction[j] = unit * edges[edge * p + j];
    multiply(this, direction, z);

    const needed = descent - this.flatSlope / 2;
    for (let tries = 1; this.collectKinks() < needed; tries++) {
      if (this.reach === Infinity) return false;
      this.reach = tries < 3 ? 6 * this.reach : Infinity;
    }
    const lowest = kinks.lowest(needed);
    const step = kinks.steps[lowest];
    this.reach = this.reach === Infinity ? 2 * step : Math.max(2 * step, 0.7 * this.reach);

    for (let i = 0; i < n; i++) r[i] -= step * z[i];
    addAt(this.b, 0, step, direction, 0, p);
    for (let k = 0; k < lowest; k++) this.turn(kinks.rows[k], -this.side[kinks.rows[k]]);
    if (this.basis[edge] !== STAND_IN) this.turn(this.basis[edge], -sense);
    this.turn(kinks.rows[lowest], 0);
    this.exchange(edge, kinks.rows[lowest]);
    return true;
  }

  /** Lists the rows that change sign within reach, and returns the slope's whole rise. */
  private collectKinks(): number {
    const { n, r, z, w, side } = this;
    const { rows, steps, rises } = this.kinks;
    const reach = Math.min(this.reach, 1e300);
    let count = 0;
    let total = 0;
    for (let i = 0; i < n; i++) {
      if ((r[i] - reach * z[i]) * side[i] > 0) continue;
      const speed = z[i] * side[i];
      if (speed < SMALLEST_PIVOT) continue;
      rows[count] = i;
      steps[count] = Math.max(0, r[i] / z[i]);
      const rise = w[i] * speed;
      rises[count++] = rise;
      total += rise;
    }
    this.kinks.count = count;
    return total;
  }

  /** Puts a row in the basis at position `edge`, by one Gauss–Jordan step on the inverse. */
  private exchange(edge: number, row: number): void {
    const { x, p, edges } = this;
    const scale = 1 / dotAt(x, row * p, edges, edge * p, p);
    for (let j = 0; j < p; j++) edges[edge * p + j] *= scale;
    for (let k = 0; k < p; k++)
      if (k !== edge) addAt(edges, k * p, -dotAt(x, row * p, edges, k * p, p), edges, edge * p, p);
    this.basis[edge] = row;
  }
}
