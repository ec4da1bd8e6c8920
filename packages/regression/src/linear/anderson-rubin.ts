// Anderson and Rubin, "Estimation of the Parameters of a Single Equation in a Complete System of
// Stochastic Equations". At the true β the instruments have no effect on y − βx, however little they
// move x. The confidence set holds each β at which an F test does not reject that.
import { formatNumber, Printable } from "@adm/core/authoring";
import { cholesky, combineColumns, dot, fTail, solveLower } from "@adm/core/numeric";

const GRID_POINTS = 100;
const HALVINGS = 60;

/** The instruments' coefficients for y − βx, and their covariance, as polynomials in t = β − estimate. */
export interface ReducedForm {
  /** The parts that go with 1 and t. */
  readonly coefficients: readonly Float64Array[];
  /** The parts that go with 1, t and t². */
  readonly covariance: readonly Float64Array[];
}

/** `b′Ω⁻¹b`. It is infinite for an exact fit, and NaN where the clusters are too few to tell Ω. */
export function waldStatistic(coefficients: Float64Array, covariance: Float64Array): number {
  if (covariance.every((value) => value === 0)) return coefficients.some(Boolean) ? Infinity : 0;
  const factor = cholesky(covariance, coefficients.length);
  const z = solveLower(factor, coefficients);
  return factor.dropped.length > 0 ? NaN : dot(z, z);
}

/** The confidence set of an instrumented coefficient. */
export class AndersonRubin extends Printable {
  /** @internal */
  constructor(
    /** The instrumented term. */
    readonly term: string,
    /** The confidence level. */
    readonly level: number,
    /**
     * Usually one interval. Weak instruments give infinite ends or several pieces, and instruments that
     * contradict each other give none.
     */
    readonly intervals: readonly (readonly [low: number, high: number])[],
    /** Of the test that the coefficient is 0. */
    readonly pValue: number,
  ) {
    super();
  }

  override toString(): string {
    const pieces = this.intervals.map((ends) => ends.map((end) => formatNumber(end)).join(" to "));
    const set = pieces.join(" and ") || "none, as the instruments contradict each other";
    return `Anderson–Rubin ${formatNumber(100 * this.level)}% interval for ${this.term}: ${set}`;
  }
}

/** The point between two others at which a function peaks, by golden sections. */
function peakBetween(height: (at: number) => number, low: number, high: number): number {
  for (let step = 0; step < HALVINGS; step++) {
    const [left, right] = [0.382, 0.618].map((share) => low + share * (high - low));
    if (height(left) < height(right)) low = left;
    else high = right;
  }
  return (low + high) / 2;
}

/**
 * The search runs over an angle θ from −π/2 to π/2, with t = scale × tan θ, which reaches both
 * infinities. It tries a grid on that scale and one on the standard error's, and then the peaks
 * between their points, and halves each step in which the verdict changes.
 */
export function andersonRubin(
  { coefficients, covariance }: ReducedForm,
  fit: { term: string; estimate: number; standardError: number; degreesOfFreedom: number },
  level: number,
): AndersonRubin {
  const count = coefficients[0].length;
  const natural = Math.sqrt(covariance[0][0] / covariance[2][0]);
  const scale = Math.min(natural, 1e6 * fit.standardError) || 1;
  const statisticAt = (angle: number): number => {
    const [a, b] = [Math.cos(angle), scale * Math.sin(angle)];
    const effects = combineColumns(coefficients, [a, b], new Float64Array(count));
    const omega = combineColumns(
      covariance,
      [a * a, a * b, b * b],
      new Float64Array(count * count),
    );
    return waldStatistic(effects, omega) / count;
  };
  const pValueAt = (angle: number): number => {
    const statistic = statisticAt(angle);
    // What cannot be tested is not rejected.
    if (Number.isNaN(statistic)) return 1;
    return statistic === Infinity ? 0 : fTail(statistic, count, fit.degreesOfFreedom);
  };
  const holds = (angle: number): boolean => pValueAt(angle) >= 1 - level;

  const even = Array.from({ length: GRID_POINTS + 1 }, (_, k) => Math.PI * (k / GRID_POINTS - 0.5));
  const near = even
    .slice(1, -1)
    .map((angle) => Math.atan((Math.tan(angle) * fit.standardError) / scale) || 0);
  const grid = [...new Set([...even, ...near])].sort((a, b) => a - b);
  const values = grid.map(statisticAt);
  const turns = grid.slice(1, -1).flatMap((angle, k) => {
    const sign = Math.sign(values[k + 1] - values[k]);
    const isTurn = sign * (values[k + 1] - values[k + 2]) > 0;
    if (!isTurn || holds(angle) !== sign > 0) return [];
    return peakBetween((at) => sign * statisticAt(at), grid[k], grid[k + 2]);
  });
  const angles = [...grid, ...turns].sort((a, b) => a - b);
  const verdicts = angles.map(holds);
  const ends = verdicts[0] ? [-Infinity] : [];
  for (let k = 1; k < angles.length; k++) {
    if (verdicts[k] === verdicts[k - 1]) continue;
    let [low, high] = [angles[k - 1], angles[k]];
    for (let step = 0; step < HALVINGS; step++) {
      const middle = (low + high) / 2;
      if (holds(middle) === verdicts[k]) high = middle;
      else low = middle;
    }
    ends.push(fit.estimate + scale * Math.tan(high));
  }
  if (verdicts[angles.length - 1]) ends.push(Infinity);
  const intervals = ends.flatMap((end, k) => (k % 2 === 0 ? [[end, ends[k + 1]] as const] : []));
  return new AndersonRubin(fit.term, level, intervals, pValueAt(Math.atan(-fit.estimate / scale)));
}
