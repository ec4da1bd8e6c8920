// Arithmetic on a study's figures that keeps track of how far off they can be. Exact figures, blurred
// ones and the ranges of a study saved in format 1 all go through it.
import { type Count, countRange } from "./study-counts";

/** A figure that is published as lying from `least` to `most`, and may be off by `margin` beyond that. */
export interface Amount {
  readonly least: number;
  readonly most: number;
  readonly margin: number;
}

/** A count or a mean with the margin of its blur. */
export function amountOf(value: Count, margin: number): Amount {
  const { least, most } = countRange(value);
  return { least, most, margin };
}

/** One amount less another. Independent blurs add in quadrature, as standard errors do. */
export function amountLess(amount: Amount, less: Amount): Amount {
  return {
    least: amount.least - less.most,
    most: amount.most - less.least,
    margin: Math.hypot(amount.margin, less.margin),
  };
}

/** An amount over a number of people, or undefined where there may be none. */
export function amountPer(amount: Amount, people: Amount): Amount | undefined {
  if (!(people.least > 0)) return undefined;
  const least = amount.least / (amount.least < 0 ? people.least : people.most);
  const most = amount.most / (amount.most < 0 ? people.most : people.least);
  const size = Math.max(Math.abs(least), Math.abs(most));
  return { least, most, margin: Math.hypot(amount.margin, size * people.margin) / people.least };
}

/** A part's share of its whole. Blur can make the part the larger, and the share then stops at 1. */
export function amountShare(part: Amount, whole: Amount): Amount | undefined {
  const share = amountPer(part, whole);
  return (
    share && {
      least: Math.min(1, share.least),
      most: Math.min(1, share.most),
      margin: share.margin,
    }
  );
}

/** How far an amount surely is from zero, with its sign; 0 where it could be zero. */
export function sureSize({ least, most, margin }: Amount): number {
  return Math.max(0, least - margin) + Math.min(0, most + margin);
}
