import type { StudyEstimate } from "@adm/core";
import { roundStep } from "@adm/core/numeric";
import { Cells, keyWith, type Rows } from "../disclosure/cells";
import type { Veil } from "../disclosure/veil";

/** Below this many people, a mean blurred as it must be would say nothing. */
const FEWEST_FOR_MEAN = 20;

/**
 * What one person adds to a sum, as a round number: the values' standard deviation, or a quarter of the
 * farthest one's distance from their mean, so that an outlier is as hidden as four people in a count.
 */
function scaleOf(values: Float64Array): number {
  const origin = values.find((value) => !Number.isNaN(value)) ?? 0;
  let [count, sum, squares, least, most] = [0, 0, 0, 0, 0];
  for (let a = 0; a < values.length; a++) {
    const value = values[a] - origin;
    if (Number.isNaN(value)) continue;
    count++;
    sum += value;
    squares += value * value;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  const mean = sum / count;
  const spread = Math.sqrt(Math.max(0, squares / count - mean * mean));
  return roundStep(Math.max(spread, (most - mean) / 4, (mean - least) / 4));
}

/**
 * The means of a value that some people have (NaN for the rest), by row. A mean's noise comes from its
 * people together with their values, so that two means of the same people cannot be subtracted.
 */
export function meansOf(
  veil: Veil,
  values: Float64Array,
  leastScale = 0,
): (rows: Rows) => (StudyEstimate | null)[] {
  const { keys } = veil;
  const scale = Math.max(leastScale, scaleOf(values));
  const bits = new Int32Array(new Float32Array(values).buffer);
  for (let a = 0; a < bits.length; a++) bits[a] = keyWith(keys[a], bits[a]);
  return ({ rowOf, rows }) => {
    const known = new Cells(rows);
    const [sums, valueKeys] = [new Float64Array(rows), new Int32Array(rows)];
    for (let a = 0; a < values.length; a++) {
      if (Number.isNaN(values[a])) continue;
      known.add(rowOf[a], keys[a]);
      sums[rowOf[a]] += values[a];
      valueKeys[rowOf[a]] += bits[a];
    }
    return Array.from(sums, (sum, row) => {
      const people = veil.count(known.at(row));
      if (!veil.isEnough(people, FEWEST_FOR_MEAN)) return null;
      return veil.estimate(sum / known.people[row], scale / people, valueKeys[row]);
    });
  };
}
