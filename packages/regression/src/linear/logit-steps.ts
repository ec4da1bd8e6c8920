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

  /** Adds `length × step` to the log-odds, and returns the likelihood's slope along the step there. */
  move(step: Float64Array, length: number): number {
    const { eta, residuals, working, weights } = this;
    const { y, weights: given } = this.design;
    let slope = 0;
    for (let i = 0; i < eta.length; i++) {
      const sign = 2 * y[i] - 1;
      const odds = Math.exp(Math.min(sign * (eta[i] += length * step[i]), 700));
      const miss = 1 / (1 + odds);
      const variance = Math.max(odds * miss * miss, LEAST_VARIANCE);
      const weight = given ? given[i] : 1;
      residuals[i] = sign * miss;
      working[i] = (sign * miss) / variance;
      weights[i] = weight * variance;
      slope += weight * sign * miss * step[i];
    }
    return slope;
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

function isSettled(step: Float64Array, eta: Float64Array, tolerance: number): boolean {
  for (let i = 0; i < step.length; i++)
    if (!(Math.abs(step[i]) <= tolerance * (1 + Math.abs(eta[i])))) return false;
  return true;
}

/** The error for a direction that brings some rows ever closer to their outcome, and harms none. */
function separationError({ design, regressors, solution }: Solved, largest: number): AdmError {
  const { terms, formula, effects } = design;
  const reach = regressors.columns.map(
    (column, j) =>
      Math.abs(solution.coefficients[j]) * Math.sqrt(sumOfSquares(column, regressors.centers[j])),
  );
  const floor = Math.max(
    1e-3 * largest,
    ...reach.map((value, j) => (terms[j] === INTERCEPT ? 0 : value / 10)),
  );
  const guilty = terms.filter((term, j) => term !== INTERCEPT && reach[j] >= floor).map(quote);
  const names =
    guilty.length > 0
      ? guilty.slice(0, 10).join(", ")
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
  let collinear: string | undefined;

  for (let iterations = 1; iterations <= maxIterations; iterations++) {
    const within = new WithinColumns(
      [...columns, rows.working],
      [...centers, 0],
      layout,
      rows.weights,
    );
    const solution = solveLeastSquares(within);
    // The weights have starved a column that the data do identify.
    if ((collinear ??= solution.factor.dropped.join()) !== solution.factor.dropped.join()) break;
    const solved = { design, regressors, within, solution };
    const lessEffects = within.effectsOf(Float64Array.from([...solution.coefficients, -1]));
    within.combine(solution.coefficients, lessEffects, step.fill(0));
    const { largest, against } = extremes(step, design.y);
    if (largest > 0.5 && against <= 1e-7 * largest) throw separationError(solved, largest);

    // A step gains for sure if it ends uphill, or moves no row's log-odds by more than 1.
    let length = 1;
    for (let slope = rows.move(step, 1); slope < 0 && length * largest > 1;)
      slope = rows.move(step, -(length /= 2));
    addScaled(coefficients, solution.coefficients, length);
    addScaled(effects, lessEffects, -length);
    if (isSettled(step, rows.eta, tolerance))
      return {
        coefficients,
        effects,
        outcomeCenter,
        solved,
        eta: rows.eta,
        residuals: rows.residuals,
        iterations,
      };
  }
  const advice = "Look for terms that nearly determine the outcome, or raise maxIterations.";
  throw new AdmError("not-converged", `logit: the fit did not converge. ${advice}`);
}
