import { type Cholesky, cholesky, solveCholesky } from "@adm/core/numeric";
import { type Gram, ONES, productsAmong } from "./gram";

/** Keeps the factor whole where the active terms are collinear. */
const JITTER = 1e-7;
/** About how many steps a solve takes on a fresh factor. */
const FEW_STEPS = 6;

/**
 * Turns a residual into a search direction. It divides by the diagonal, which is enough for dummies
 * and for tall data. Once slow solves have cost as much as a Cholesky factor of the active terms
 * would, it makes one, which stays useful while a few terms enter and leave.
 */
export class Preconditioner {
  private factor?: Cholesky;
  private members = new Int32Array(0);
  /** Multiplications that a fresh factor would have saved. */
  private wasted = 0;

  constructor(
    private readonly gram: Gram,
    private readonly mean: Float64Array,
    private readonly variance: Float64Array,
    private readonly l2: Float64Array,
  ) {}

  /** Writes the direction to `out` at the active terms. `residual` is 0 at all others. */
  apply(residual: Float64Array, active: Int32Array, out: Float64Array): void {
    const { variance, l2, factor, members } = this;
    for (let i = 0; i < active.length; i++)
      out[active[i]] = residual[active[i]] / (variance[active[i]] + l2[active[i]]);
    if (!factor) return;
    const gathered = new Float64Array(members.length);
    for (let i = 0; i < members.length; i++) gathered[i] = residual[members[i]];
    const solved = solveCholesky(factor, gathered);
    for (let i = 0; i < members.length; i++) out[members[i]] = solved[i];
  }

  /** Notes how many steps a solve took on some terms, and factors those if that now pays. */
  record(steps: number, active: Int32Array): void {
    const { gram, mean, variance, l2 } = this;
    const size = active.length;
    const product = size * gram.dense;
    const spent = steps * (product + this.members.length ** 2);
    this.wasted += Math.max(0, spent - FEW_STEPS * (product + size * size));
    if (this.wasted <= size ** 3 / 6) return;
    const matrix = productsAmong(gram, active);
    for (let a = 0; a < size; a++) {
      const j = active[a];
      for (let b = 0; b < a; b++)
        matrix[a * size + b] = matrix[a * size + b] / gram.block[ONES] - mean[j] * mean[active[b]];
      matrix[a * size + a] = variance[j] * (1 + JITTER) + l2[j];
    }
    this.factor = cholesky(matrix, size);
    this.members = active.slice();
    this.wasted = 0;
  }
}
