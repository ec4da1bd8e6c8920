// Both methods follow Nocedal and Wright, "Numerical Optimization".
import { type Cholesky, cholesky, solveCholesky } from "./cholesky";
import { addScaled, dot } from "./matrix";

/** When a minimizer stops. */
export interface MinimizeOptions {
  /** The most steps to take. */
  readonly maxIterations?: number;
  /** Stop once a full step promises a gain below `tolerance × (1 + |value|)`. */
  readonly tolerance?: number;
}

/** Where a minimizer stands. The caller throws if it ends without `converged`. */
export interface Minimum {
  readonly x: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
  readonly iterations: number;
  readonly converged: boolean;
}

/** Returns the value at `x` and adds the gradient to an array that arrives zeroed. */
export type Objective = (x: Float64Array, gradient: Float64Array) => number;

/** As {@link Objective}, and adds the Hessian too, of which the lower triangle is enough. */
export type SmoothObjective = (
  x: Float64Array,
  gradient: Float64Array,
  hessian: Float64Array,
) => number;

type Point = Pick<Minimum, "x" | "value" | "gradient">;

/** Halves a step until the value falls enough, allowing for its rounding. */
function backtrack<At extends Point>(
  evaluate: (x: Float64Array) => At,
  from: Point,
  descent: Float64Array,
): At | undefined {
  const gain = dot(from.gradient, descent);
  const rounding = 1e-13 * Math.abs(from.value);
  for (let length = 1; length > 1e-18; length /= 2) {
    const next = evaluate(from.x.map((value, j) => value - length * descent[j]));
    if (Number.isFinite(next.value) && next.value <= from.value - 1e-4 * length * gain + rounding)
      return next;
  }
  return undefined;
}

/** Factors the Hessian, with its diagonal raised as far as it takes to make it positive definite. */
function dampedFactor(hessian: Float64Array, size: number): Cholesky {
  let factor = cholesky(hessian, size, 1e-14);
  for (let damping = 1e-8; factor.dropped.length > 0 && damping < 1e12; damping *= 10) {
    const damped = hessian.slice();
    for (let at = 0; at < damped.length; at += size + 1)
      damped[at] += damping * (Math.abs(hessian[at]) || 1);
    factor = cholesky(damped, size, 1e-14);
  }
  return factor;
}

/** Newton's method with step halving, damped where the Hessian is not positive definite. */
export function minimizeNewton(
  objective: SmoothObjective,
  start: Float64Array,
  { maxIterations = 100, tolerance = 1e-12 }: MinimizeOptions = {},
): Minimum & { readonly hessian: Float64Array } {
  const size = start.length;
  const evaluate = (x: Float64Array): Point & { hessian: Float64Array } => {
    const gradient = new Float64Array(size);
    const hessian = new Float64Array(size * size);
    const value = objective(x, gradient, hessian);
    for (let j = 0; j < size; j++)
      for (let k = 0; k < j; k++) hessian[k * size + j] = hessian[j * size + k];
    return { x, value, gradient, hessian };
  };
  let point = evaluate(start.slice());
  let iterations = 0;
  let converged = false;
  while (!converged && iterations < maxIterations) {
    const factor = dampedFactor(point.hessian, size);
    if (factor.dropped.length > 0) break;
    const descent = solveCholesky(factor, point.gradient);
    converged = dot(point.gradient, descent) / 2 <= tolerance * (1 + Math.abs(point.value));
    const next = backtrack(evaluate, point, descent);
    if (!next) break;
    point = next;
    iterations++;
  }
  return { ...point, iterations, converged };
}

/** A past step `s`, the change `y` that it made in the gradient, and their product. */
interface Curvature {
  readonly s: Float64Array;
  readonly y: Float64Array;
  readonly sy: number;
}

function twoLoops(gradient: Float64Array, history: readonly Curvature[]): Float64Array {
  const q = gradient.slice();
  const alphas = history.map(({ s, y, sy }) => {
    const alpha = dot(s, q) / sy;
    addScaled(q, y, -alpha);
    return alpha;
  });
  const [last] = history;
  const scale = last ? last.sy / dot(last.y, last.y) : 1 / (Math.sqrt(dot(q, q)) || 1);
  for (let j = 0; j < q.length; j++) q[j] *= scale;
  for (let at = history.length - 1; at >= 0; at--) {
    const { s, y, sy } = history[at];
    addScaled(q, s, alphas[at] - dot(y, q) / sy);
  }
  return q;
}

/** L-BFGS one iteration at a time, so that a long fit can report progress and be cancelled. */
export function* lbfgsSteps(
  objective: Objective,
  start: Float64Array,
  { maxIterations = 1000, tolerance = 1e-12 }: MinimizeOptions = {},
): Generator<Minimum, void> {
  const evaluate = (x: Float64Array): Point => {
    const gradient = new Float64Array(x.length);
    return { x, value: objective(x, gradient), gradient };
  };
  let point = evaluate(start.slice());
  let history: Curvature[] = [];
  for (let iterations = 0, small = 0; ; iterations++) {
    const from = point;
    const descent = twoLoops(from.gradient, history);
    const gain = dot(from.gradient, descent) / 2;
    // The curvature is an estimate, so one small promise is not yet convergence.
    small = gain <= tolerance * (1 + Math.abs(from.value)) ? small + 1 : 0;
    const converged = small >= 3;
    yield { ...from, iterations, converged };
    if (converged || iterations >= maxIterations) return;
    const next = backtrack(evaluate, from, descent);
    if (!next && history.length === 0) return;
    point = next ?? from;
    const s = point.x.map((value, j) => value - from.x[j]);
    const y = point.gradient.map((value, j) => value - from.gradient[j]);
    const sy = dot(s, y);
    history = sy > 0 ? [{ s, y, sy }, ...history.slice(0, 9)] : [];
  }
}

/** L-BFGS, for problems with too many parameters for a Hessian. */
export function minimizeLbfgs(
  objective: Objective,
  start: Float64Array,
  options?: MinimizeOptions,
): Minimum {
  let last: Minimum | undefined;
  for (last of lbfgsSteps(objective, start, options));
  return last as Minimum;
}
