import { MINIMUM_COUNT } from "./small-counts";
import type { Figures } from "./tally";

/** The highest value less the lowest, with the positions of the two. NaN values are passed over. */
export function widestGap(values: readonly number[]): {
  gap: number;
  highest: number;
  lowest: number;
} {
  let [highest, lowest] = [-1, -1];
  values.forEach((value, position) => {
    if (Number.isNaN(value)) return;
    if (highest < 0 || value > values[highest]) highest = position;
    if (lowest < 0 || value <= values[lowest]) lowest = position;
  });
  return { gap: highest < 0 ? NaN : values[highest] - values[lowest], highest, lowest };
}

/** The widest gap in a figure among a grouping's groups, leaving out those too small for a rate. */
export function gapAmong(
  groups: readonly Figures[],
  valueOf: (figures: Figures) => number,
): ReturnType<typeof widestGap> {
  return widestGap(
    groups.map((group) => (group.applicants < MINIMUM_COUNT ? NaN : valueOf(group))),
  );
}
