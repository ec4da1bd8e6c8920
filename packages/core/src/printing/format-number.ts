/** A number to `digits` significant digits, with whole numbers kept whole. */
export function formatNumber(value: number, digits = 5): string {
  if (Number.isInteger(value) || !Number.isFinite(value)) return String(value);
  if (Math.abs(value) < 1e-4) return value.toExponential(Math.min(digits - 1, 2));
  if (Math.abs(value) >= 10 ** digits) return value.toFixed(0);
  const whole = String(value);
  return whole.length <= digits + 1 ? whole : String(Number(value.toPrecision(digits)));
}

/** A share as a percentage, to `digits` significant digits: 0.95 is "95%". */
export function formatPercent(share: number, digits?: number): string {
  return `${formatNumber(100 * share, digits)}%`;
}

/** A count with its noun: `plural(1200, "row")` is "1,200 rows". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}
