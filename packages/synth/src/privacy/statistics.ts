import type { ColumnName, Data } from "@adm/core";
import { formatNumber, quote } from "@adm/core/authoring";
import { clamp } from "@adm/core/numeric";
import { boundsOf } from "./domain";
import type { Guarantee } from "./noise-budget";
import { clampedNumbers } from "./private-rows";
import {
  openRelease,
  type PrivateCountOptions,
  type PrivateOptions,
  PrivateResult,
  releaseOptions,
} from "./release";
import { checkNoise } from "./warnings";

/** Each value is rounded to one of this many steps on either side of 0, so that sums are whole. */
const STEPS = 2 ** 20;

/** A number released with differential privacy. */
export class PrivateEstimate extends PrivateResult {
  /** @internal */
  constructor(
    readonly estimate: number,
    /** The standard deviation of the privacy noise alone, not of sampling. */
    readonly standardError: number,
    loss: Guarantee,
  ) {
    super(loss);
  }

  override toString(): string {
    const noise = formatNumber(this.standardError, 2);
    return this.describe(`${formatNumber(this.estimate)} ± ${noise}`);
  }
}

/** The sum of `(value − center) / reach` in whole steps, and the number of values in it. */
function stepSum(values: Float64Array, center: number, reach: number): [number, number] {
  let sum = 0;
  let count = 0;
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += clamp(Math.round(((value - center) / reach) * STEPS), -STEPS, STEPS);
    count++;
  }
  return [sum, count];
}

/**
 * The number of rows, with noise. With `person` and no `maxRows`, that is the number of people.
 *
 * @example
 * privateCount(applications, { epsilon: 0.1, person: "applicant" }).estimate;
 */
export function privateCount<D extends Data>(
  data: D,
  options: PrivateCountOptions<ColumnName<D>>,
): PrivateEstimate {
  const settings = releaseOptions(options, "privateCount");
  const { rows, budget } = openRelease(data, [], settings, "privateCount");
  const { values, deviation } = budget.measure("count", [rows.rowCount], 1, settings.maxRows);
  return new PrivateEstimate(values[0], deviation, budget.guarantee);
}

/** The sum of a column clamped to its domain, with noise. What is no finite number adds nothing. */
export function privateSum<D extends Data>(
  data: D,
  column: ColumnName<D>,
  options: PrivateOptions<ColumnName<D>>,
): PrivateEstimate {
  const settings = releaseOptions(options, "privateSum");
  const bounds = boundsOf(settings.domain, column);
  const { rows, budget } = openRelease(data, [column], settings, "privateSum");
  const reach = Math.max(-bounds.min, bounds.max);
  const [sum] = stepSum(clampedNumbers(rows, column, bounds), 0, reach);
  const { values, deviation } = budget.measure("sum", [sum], 1, settings.maxRows * STEPS);
  const unit = reach / STEPS;
  return new PrivateEstimate(values[0] * unit, deviation * unit, budget.guarantee);
}

/**
 * The mean of a column clamped to its domain: a noisy sum about the middle of the range over a noisy
 * count, each at half of the budget. What is no finite number is left out of both.
 *
 * @example
 * privateMean(applicants, "gpa", { epsilon: 0.5, domain: { gpa: { min: 1, max: 6 } } });
 */
export function privateMean<D extends Data>(
  data: D,
  column: ColumnName<D>,
  options: PrivateOptions<ColumnName<D>>,
): PrivateEstimate {
  const settings = releaseOptions(options, "privateMean");
  const bounds = boundsOf(settings.domain, column);
  const { rows, budget } = openRelease(data, [column], settings, "privateMean");
  const reach = (bounds.max - bounds.min) / 2;
  const center = bounds.min + reach;
  const [steps, rowCount] = stepSum(clampedNumbers(rows, column, bounds), center, reach);
  const sum = budget.measure("sum", [steps], 0.5, settings.maxRows * STEPS);
  const count = budget.measure("count", [rowCount], 0.5, settings.maxRows);
  checkNoise(budget, `those with a number in ${quote(column)}`, count);
  const size = Math.max(1, count.values[0]);
  const offset = clamp(sum.values[0] / STEPS / size, -1, 1);
  const spread = Math.hypot(sum.deviation / STEPS, offset * count.deviation) / size;
  const mean = clamp(center + offset * reach, bounds.min, bounds.max);
  return new PrivateEstimate(mean, reach * Math.min(1, spread), budget.guarantee);
}
