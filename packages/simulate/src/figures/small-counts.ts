/** Fewer people than this are too few to describe in public, or to take a rate of. */
export const MINIMUM_COUNT = 5;

/** Whether a number of people is too few to show. */
export function isSmall(count: number): boolean {
  return count > 0 && count < MINIMUM_COUNT;
}
