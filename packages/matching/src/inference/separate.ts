// Finds weights under which each contest's admitted outscore its refused. The loss is that of a logit
// with a cutoff for each contest, whose slope κ grows until the two sides are apart. Where no weights
// part them it tends to the sum of the distances on the wrong side, which a few faulty records move little.
import { logistic, minimizeNewton } from "@adm/core/numeric";
import type { Contest, Contests } from "./contests";

/** A row this many units of 1/κ on the right side of the cutoff adds nothing to the loss. */
const FAR = 18;
const STEEPEST = 1e6;
const GROWTH = 4;

/** The loss at one slope, with each contest's cutoff set to its best value. */
class CutoffLoss {
  /** For the rows near the cutoff: their number, and κ × score. */
  private readonly rows: Int32Array;
  private readonly z: Float64Array;
  private readonly center: Float64Array;
  private admitted = 0;
  private count = 0;

  constructor(private readonly contests: Contests) {
    const most = contests.list.reduce((longest, { from, to }) => Math.max(longest, to - from), 0);
    this.rows = new Int32Array(most);
    this.z = new Float64Array(most);
    this.center = new Float64Array(contests.size);
  }

  /** Returns one contest's loss, and adds its gradient and Hessian in the weights. */
  add(
    contest: Contest,
    w: Float64Array,
    kappa: number,
    gradient: Float64Array,
    hessian: Float64Array,
  ): number {
    const { scores, terms, size } = this.contests;
    const { rows, z, center } = this;
    const [lowest, highest] = this.contests.score(contest, w);
    const overlap = kappa * (scores[highest] - scores[lowest]);
    if (overlap < -2 * FAR) return 0;
    const [low, high] = [Math.min(overlap, 0), Math.max(overlap, 0)];
    this.count = 0;
    for (let row = contest.from; row < contest.to; row++) {
      if (row === contest.split) this.admitted = this.count;
      const value = kappa * (scores[row] - scores[lowest]);
      if (row < contest.split ? value > high + FAR : value < low - FAR) continue;
      rows[this.count] = row;
      z[this.count++] = value;
    }
    const cutoff = this.bestCutoff(low - FAR, high + FAR);
    let loss = 0;
    let total = 0;
    center.fill(0);
    for (let i = 0; i < this.count; i++) {
      const side = i < this.admitted ? 1 : -1;
      const margin = side * (z[i] - cutoff);
      if (margin > FAR) continue;
      const small = Math.exp(-Math.abs(margin));
      const wrong = (margin > 0 ? small : 1) / (1 + small);
      const curvature = kappa * kappa * wrong * (1 - wrong);
      loss += Math.max(-margin, 0) + Math.log1p(small);
      total += curvature;
      for (let j = 0, at = rows[i] * size, origin = lowest * size; j < size; j++) {
        const x = terms[at + j] - terms[origin + j];
        gradient[j] -= kappa * side * wrong * x;
        center[j] += curvature * x;
        for (let k = 0; k <= j; k++)
          hessian[j * size + k] += curvature * x * (terms[at + k] - terms[origin + k]);
      }
    }
    for (let j = 0; j < size && total > 0; j++)
      for (let k = 0; k <= j; k++) hessian[j * size + k] -= (center[j] * center[k]) / total;
    return loss;
  }

  /** The cutoff at which both sides err equally, by Newton's method on the log of their ratio. */
  private bestCutoff(low: number, high: number): number {
    const { z, admitted, count } = this;
    let cutoff = (low + high) / 2;
    for (let round = 0; round < 60; round++) {
      // prettier-ignore
      let under = 0, over = 0, underSlope = 0, overSlope = 0;
      for (let i = 0; i < admitted; i++) {
        const wrong = logistic(cutoff - z[i]);
        under += wrong;
        underSlope += wrong * (1 - wrong);
      }
      for (let i = admitted; i < count; i++) {
        const wrong = logistic(z[i] - cutoff);
        over += wrong;
        overSlope += wrong * (1 - wrong);
      }
      const excess = Math.log(under / over);
      if (Math.abs(excess) < 1e-9) break;
      if (excess > 0) high = cutoff;
      else low = cutoff;
      const next = cutoff - excess / (underSlope / under + overSlope / over);
      cutoff = next > low && next < high ? next : (low + high) / 2;
    }
    return cutoff;
  }
}

/**
 * Weights near `prior` that part the admitted from the refused, or come closest to it. It yields the
 * weights after each slope from `kappa` up, so that a caller can rest; the last are the answer.
 */
export function* separatingWeights(
  contests: Contests,
  prior: Float64Array,
  kappa: number,
): Generator<Float64Array, void> {
  const loss = new CutoffLoss(contests);
  const { size } = contests;
  const objective = (w: Float64Array, gradient: Float64Array, hessian: Float64Array): number => {
    let value = 0;
    for (const contest of contests.list) value += loss.add(contest, w, kappa, gradient, hessian);
    for (let j = 0; j < size; j++) {
      value += 0.5 * (w[j] - prior[j]) ** 2;
      gradient[j] += w[j] - prior[j];
      hessian[j * size + j] += 1;
    }
    return value;
  };
  let w = prior;
  yield w;
  for (; size > 0 && kappa < STEEPEST && contests.leastLead(w) <= 0; kappa *= GROWTH) {
    w = minimizeNewton(objective, w, {
      maxIterations: 30,
      tolerance: 1e-4 / Math.sqrt(contests.list.length),
    }).x;
    yield w;
  }
}
