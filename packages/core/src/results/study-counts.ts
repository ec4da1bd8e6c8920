/** A count that is published only as lying from `least` to `most`, both included. */
export interface CountRange {
  readonly least: number;
  readonly most: number;
}

/**
 * A number of people in a study's summary. Only a study saved in format 1 has ranges: there a count is
 * a range where the exact number would give away that of a few people.
 */
export type Count = number | CountRange;

/** The ends of a count, which are equal where it is exact. */
export function countRange(count: Count): CountRange {
  return typeof count === "number" ? { least: count, most: count } : count;
}

/** A count itself, or the middle of its range. The middle orders ranges; it is no estimate of the count. */
export function countMiddle(count: Count): number {
  const { least, most } = countRange(count);
  return (least + most) / 2;
}

/** One count less another, as exactly as the two allow. */
export function countDifference(count: Count, less: Count): Count {
  if (typeof count === "number" && typeof less === "number") return count - less;
  const [a, b] = [countRange(count), countRange(less)];
  return { least: a.least - b.most, most: a.most - b.least };
}

/** A count as text: "4,305", "120 to 130" or "at most 10". */
export function formatCount(count: Count): string {
  const text = (value: number): string => value.toLocaleString("en-US");
  if (typeof count === "number") return text(count);
  return count.least === 0
    ? `at most ${text(count.most)}`
    : `${text(count.least)} to ${text(count.most)}`;
}
