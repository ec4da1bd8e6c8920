// Counts and shares as a reader sees them. A count that is published as a range is never shown as exact.
import { type Count, countMiddle, countRange, formatCount } from "@adm/core";
import { formatNumber } from "@adm/core/authoring";

export function isZero(count: Count): boolean {
  return count === 0;
}

export function shareOf(part: Count, whole: Count): number {
  return countMiddle(whole) > 0 ? Math.min(1, countMiddle(part) / countMiddle(whole)) : NaN;
}

/** "84.2%", or where it rests on a range, "about 84%" or "60% to 80%". */
export function percent(part: Count, whole: Count): string {
  const share = 100 * shareOf(part, whole);
  if (Number.isNaN(share)) return "–";
  if (typeof part === "number" && typeof whole === "number") return `${share.toFixed(1)}%`;
  const [parts, wholes] = [countRange(part), countRange(whole)];
  const least = Math.floor((100 * parts.least) / wholes.most);
  const most = Math.min(100, Math.ceil((100 * parts.most) / wholes.least));
  if (most - least > 3) return `${least}% to ${most}%`;
  return share < 0.5 ? "under 1%" : `about ${share.toFixed(0)}%`;
}

/** "4,305 (84.2%)". */
export function countAndShare(part: Count, whole: Count): string {
  return `${formatCount(part)} (${percent(part, whole)})`;
}

/** A number with its sign, such as "+12" or "−0.25". */
export function signed(value: number, digits = 3): string {
  const size = Math.abs(value);
  const text = size >= 100 ? Math.round(size).toLocaleString("en-US") : formatNumber(size, digits);
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${text}`;
}

/** A difference that may be a range: "+12" or "−5 to +15". */
export function signedCount(count: Count): string {
  const { least, most } = countRange(count);
  return least === most ? signed(least) : `${signed(least)} to ${signed(most)}`;
}

/** A difference in a sentence: "12 more", "5 to 15 fewer", "as many" or "about as many". */
export function moreOrFewer(difference: Count): string {
  const { least, most } = countRange(difference);
  if (least <= 0 && most >= 0) return least === most ? "as many" : "about as many";
  const size = least > 0 ? { least, most } : { least: -most, most: -least };
  return `${formatCount(least === most ? size.least : size)} ${least > 0 ? "more" : "fewer"}`;
}

/** A difference of shares in percentage points. */
export function points(difference: number): string {
  return `${(100 * Math.abs(difference)).toFixed(1)} points`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A label cut to fit a plot's margin. */
export function clipped(label: string, length = 20): string {
  return label.length > length ? `${label.slice(0, length - 1)}…` : label;
}
