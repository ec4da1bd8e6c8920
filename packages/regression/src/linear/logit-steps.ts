// Newton's method for the logit, each step a weighted least-squares fit. `eta` is each row's
// log-odds, `p` its probability and `y` its 0/1 outcome.
import { AdmError } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { type Design, INTERCEPT } from "@adm/core/formula";
import { addScaled, mean, sumOfSquares } from "@adm/core/numeric";
import type { Solved } from "./covariance";
import { solveLeastSquares } from "./least-squares";
import type { CenteredEstimates } from "./regression-fit";
import type { Regressors } from "./specification";
import { WithinColumns } from "./within";

/** Keeps the working outcome finite where a probability rounds to 0 or 1. */
const LEAST_VARIANCE = 1e-15;

/** Whether a row's outcome is so probable that it no longer affects the estimates. */
function isCertain(residual: number): boolean {
  return Math.abs(residual) < 1e-10;
}

/** The log-odds, and what a step from them needs. */
class Rows {
  readonly eta: Float64Array;
  /** `y − p`. */
  readonly residuals: Float64Array;
  /** `(y − p) / (p (1 − p))`, the outcome of the step's regression. */
  readonly working: Float64Array;
  /** The row's weight times `p (1 − p)`. */
  readonly weights: Float64Array;

  constructor(private readonly design: Design) {
    const blank = (): Float64Array => new Float64Array(design.rowCount);
    [this.eta, this.residuals, this.working, this.weights] = [blank(), blank(), blank(), blank()];
  }

  /** Adds `length × step` to the log-odds, and returns the likelihood's shape along the step there. */
  move(step: Float64Array, length: number): { slope: number; curvature: number } {
    const { eta, residuals, working, weights } = this;
    const { y, weights: given } = this.design;
    let slope = 0;
    let curvature = 0;
    for (let i = 0; i < eta.length; i++) {
      const sign = 2 * y[i] - 1;
      eta[i] += length * step[i];
      const odds = Math.exp(Math.min(sign * eta[i], 700));
      const miss = 1 / (1 + odds);
      const variance = Math.max(odds * miss * miss, LEAST_VARIANCE);
      const weight = given ? given[i] : 1;
      residuals[i] = sign * miss;
      working[i] = (sign * miss) / variance;
      weights[i] = weight * variance;
      slope += weight * sign * miss * step[i];
      curvature += weight * variance * step[i] * step[i];
    }
    return { slope, curvature };
  }

  /** Takes as much of a step as gains, and returns that length. `largest` is its largest move. */
  advance(step: Float64Array, largest: number, early: boolean): number {
    const whole = this.move(step, 1);
    const further = whole.slope / whole.curvature;
    if (early && further > 0.05 && further < 1) {
      // The first steps fall short, and lengthening one costs much less than another.
      if (this.move(step, further).slope > -whole.slope / 2) return 1 + further;
      this.move(step, -further);
    }
    // A step gains for sure if it ends uphill, or moves no row's log-odds by more than 1.
    let length = 1;
    for (let { slope } = whole; slope < 0 && length * largest > 1;) {
      length /= 2;
      slope = this.move(step, -length).slope;
    }
    return length;
  }
}

/** A step's largest move in any row, and its largest move away from a row's outcome. */
function extremes(step: Float64Array, y: Float64Array): { largest: number; against: number } {
  let toward = 0;
  let against = 0;
  for (let i = 0; i < step.length; i++) {
    const move = (2 * y[i] - 1) * step[i];
    if (move > toward) toward = move;
    if (-move > against) against = -move;
  }
  return { largest: Math.max(toward, against), against };
}

/** Whether a step leaves every row in place, but for those whose outcome is already certain. */
function isSettled(step: Float64Array, { eta, residuals }: Rows, tolerance: number): boolean {
  for (let i = 0; i < step.length; i++) {
    const still = Math.abs(step[i]) <= tolerance * (1 + Math.abs(eta[i]));
    if (!still && !isCertain(residuals[i])) return false;
  }
  return true;
}

/** The terms that carry a step, if any moves the log-odds by more than `least`. */
function movingTerms(
  { design, solution }: Solved,
  regressors: Regressors,
  least: number,
): string[] {
  const reach = regressors.columns.map((column, j) =>
    design.terms[j] === INTERCEPT
      ? 0
      : Math.abs(solution.coefficients[j]) * Math.sqrt(sumOfSquares(column, regressors.centers[j])),
  );
  const floor = Math.max(least, Math.max(...reach) / 10);
  return design.terms.filter((_, j) => reach[j] >= floor);
}

/** The error for terms, or else fixed effects, that bring some rows ever closer to their outcome. */
function separationError({ formula, effects }: Design, terms: readonly string[]): AdmError {
  const names =
    terms.length > 0
      ? terms.slice(0, 10).map(quote).join(", ")
      : `the fixed effects ${effects.map(({ name }) => quote(name)).join(", ")}`;
  const advice = "Leave the term or those rows out, or pool rare levels.";
  const message = `${quote(formula.outcome.name)} is predicted perfectly in some rows by ${names}`;
  return new AdmError("separation", `logit: ${message}, so no finite estimate exists. ${advice}`);
}

/** The maximum of a logit's likelihood. */
export interface LogitMaximum extends CenteredEstimates {
  /** The last step's regression, whose cross-product is the information matrix. */
  readonly solved: Solved;
  readonly eta: Float64Array;
  readonly residuals: Float64Array;
  readonly iterations: number;
}

export function maximizeLogit(
  design: Design,
  regressors: Regressors,
  maxIterations: number,
  tolerance: number,
): LogitMaximum {
  const { columns, centers, layout, centered } = regressors;
  const rows = new Rows(design);
  const share = mean(design.y, design.weights);
  const outcomeCenter = centered ? Math.log(share / (1 - share)) : 0;
  const step = new Float64Array(design.rowCount).fill(outcomeCenter);
  rows.move(step, 1);
  const coefficients = new Float64Array(columns.length);
  const effects = new Float64Array(layout.size);
  let collinear: readonly number[] | undefined;
  const regress = (weights: Float64Array): Solved => {
    const within = new WithinColumns([...columns, rows.working], [...centers, 0], layout, weights);
    const solution = solveLeastSquares(within);
    // A column that vanishes as the weights change varies only in rows that have become certain.
    const known = collinear ?? solution.factor.dropped;
    collinear = known;
    const starved = solution.factor.dropped.filter((j) => !known.includes(j));
    if (starved.length > 0)
      throw separationError(
        design,
        starved.map((j) => design.terms[j]),
      );
    return { design, regressors, within, solution };
  };

  for (let iterations = 1; iterations <= maxIterations; iterations++) {
    const solved = regress(rows.weights);
    const { within, solution } = solved;
    const lessEffects = within.effectsOf(Float64Array.from([...solution.coefficients, -1]));
    within.combine(solution.coefficients, lessEffects, step.fill(0));
    const { largest, against } = extremes(step, design.y);
    if (largest > 0.5 && against <= 1e-7 * largest)
      throw separationError(design, movingTerms(solved, regressors, 1e-3 * largest));

    const length = rows.advance(step, largest, iterations <= 2);
    addScaled(coefficients, solution.coefficients, length);
    addScaled(effects, lessEffects, -length);
    if (!isSettled(step, rows, tolerance)) continue;
    // A level's effect may drift among certain rows at no cost, but the other rows must fix each slope.
    const { eta, residuals } = rows;
    if (residuals.some(isCertain))
      regress(rows.weights.map((w, i) => (isCertain(residuals[i]) ? 0 : w)));
    return { coefficients, effects, outcomeCenter, solved, eta, residuals, iterations };
  }
  const advice = "Look for terms that nearly determine the outcome, or raise maxIterations.";
  throw new AdmError("not-converged", `logit: the fit did not converge. ${advice}`);
}
