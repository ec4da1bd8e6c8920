import type { StudyEstimate } from "@adm/core";
import { roundStep } from "@adm/core/numeric";
import { Cells, keyWith } from "../disclosure/cells";
import type { Profiles } from "../figures/populations";
import type { ProfileRows, Sources } from "./divisions";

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

/** For each profile: the people who have a value, the same people keyed with their values, and the sum. */
function sumByProfile(
  values: Float64Array,
  keys: Int32Array,
  { codes, sizes }: Profiles,
): { known: Cells; valued: Cells; sums: Float64Array } {
  const [known, valued] = [new Cells(sizes.length), new Cells(sizes.length)];
  const sums = new Float64Array(sizes.length);
  // Seven digits of a value are its key, so that the last bits of a prediction do not matter.
  const single = new Float32Array(1);
  const bits = new Int32Array(single.buffer);
  for (let a = 0; a < values.length; a++) {
    if (Number.isNaN(values[a])) continue;
    single[0] = values[a];
    known.add(codes[a], keys[a]);
    valued.add(codes[a], keyWith(keys[a], bits[0]));
    sums[codes[a]] += values[a];
  }
  return { known, valued, sums };
}

/**
 * The means of a value that some people have (NaN for the rest), by row. A mean's noise comes from its
 * people together with their values, so that two means of the same people cannot be subtracted.
 */
export function meansOf(
  { findings: { profiles }, veil }: Sources,
  values: Float64Array,
  leastScale = 0,
): (rows: ProfileRows) => (StudyEstimate | null)[] {
  const scale = Math.max(leastScale, scaleOf(values));
  const { known, valued, sums } = sumByProfile(values, veil.keys, profiles);
  return ({ rowOfProfile, rows }) => {
    const [people, keys] = [known, valued].map((cells) => cells.merged(rowOfProfile, rows));
    const totals = new Float64Array(rows);
    for (let profile = 0; profile < sums.length; profile++)
      totals[rowOfProfile[profile]] += sums[profile];
    return Array.from(totals, (total, row) => {
      const count = veil.count(people.at(row));
      if (!veil.isEnough(count, FEWEST_FOR_MEAN)) return null;
      return veil.estimate(total / people.people[row], scale / count, keys.keys[row]);
    });
  };
}
