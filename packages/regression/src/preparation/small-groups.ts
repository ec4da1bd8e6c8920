// What is printed, plotted or saved rests on at least 5 people. The exact tables stay as they are.
import { FEWEST_PEOPLE, POOLED } from "@adm/core/formula";
import { mean } from "@adm/core/numeric";

/** The sentence that goes with pooled groups. */
export const POOLING_NOTE = `Groups of fewer than ${FEWEST_PEOPLE} are shown together as ${POOLED}.`;

/** The values with the 5 lowest and the 5 highest at their means, so that no tail is one person's. */
export function hideExtremes(values: Float64Array): Float64Array {
  if (values.length < 2 * FEWEST_PEOPLE) return values.map(() => mean(values));
  const hidden = values.slice();
  const taken = new Set<number>();
  for (const sign of [1, -1]) {
    // The rows of the outermost values so far, the outermost first.
    const outer: number[] = [];
    for (let row = 0; row < values.length; row++) {
      const isFull = outer.length === FEWEST_PEOPLE;
      if (isFull && sign * values[row] <= sign * values[outer[FEWEST_PEOPLE - 1]]) continue;
      if (taken.has(row)) continue;
      outer.push(row);
      outer.sort((a, b) => sign * (values[b] - values[a])).splice(FEWEST_PEOPLE);
    }
    const center = mean(Float64Array.from(outer, (row) => values[row]));
    for (const row of outer) {
      hidden[row] = center;
      taken.add(row);
    }
  }
  return hidden;
}
