/** The first of 1, 2, 5, 10, 20, … or their tenths that is at least `least`; 1 for no size at all. */
export function roundStep(least: number): number {
  if (!(least > 0 && least < Infinity)) return 1;
  const power = Math.floor(Math.log10(least));
  const steps = [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`));
  return steps.find((step) => step >= least) ?? steps[3];
}

/** A multiple of a step from {@link roundStep}, free of binary noise. */
export function roundToStep(value: number, step: number, round = Math.round): number {
  const nearest = Math.round(value / step);
  const steps = Math.abs(value / step - nearest) < 1e-9 ? nearest : round(value / step);
  // Adding 0 turns −0 into 0.
  return (step < 1 ? steps / Math.round(1 / step) : steps * step) + 0;
}
