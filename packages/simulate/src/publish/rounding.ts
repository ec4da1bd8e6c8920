import type { StudyInterval } from "@adm/core";

/** The first of 1, 2, 5, 10, 20, … or their tenths that is at least `least`; 1 for no size at all. */
export function roundStep(least: number): number {
  if (!(least > 0 && least < Infinity)) return 1;
  const power = Math.floor(Math.log10(least));
  const steps = [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`));
  return steps.find((step) => step >= least) ?? steps[3];
}

/** A multiple of a step from `roundStep`, free of binary noise. */
export function roundTo(value: number, step: number, round = Math.round): number {
  const nearest = Math.round(value / step);
  const steps = Math.abs(value / step - nearest) < 1e-9 ? nearest : round(value / step);
  return (step < 1 ? steps / Math.round(1 / step) : steps * step) + 0;
}

/** The smallest interval between multiples of a step that holds the given one. */
export function roundOutward({ lower, upper }: StudyInterval, step: number): StudyInterval {
  return { lower: roundTo(lower, step, Math.floor), upper: roundTo(upper, step, Math.ceil) };
}

/** The standard deviation of the values that are not NaN. */
export function spreadOf(values: Float64Array): number {
  let [count, mean, squares] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    const gap = values[i] - mean;
    mean += gap / ++count;
    squares += gap * (values[i] - mean);
  }
  return Math.sqrt(squares / count);
}

/**
 * The step for a mean of `count` values. The sum behind it is then known only to within 5 standard
 * deviations either way, so that no difference of means gives the values of a few people.
 */
export function meanStep(spread: number, count: number): number {
  return roundStep(Math.max((10 * spread) / count, spread / 10_000, 1e-9));
}
