// Programs may score on scales of their own, as when a score is the place in the program's order.
import { gather } from "@adm/core/authoring";
import { mean, standardDeviation, tally } from "@adm/core/numeric";

/** Scales count as different where their logs have at least this standard deviation, over rows. */
const DIFFERENT = 0.3;

/** Each program's mean and standard deviation. */
export interface Units {
  readonly centers: Float64Array;
  readonly scales: Float64Array;
}

/** The programs' units, or undefined where they are alike. Programs with fewer than `minCount` rows share theirs. */
export function programUnits(
  y: Float64Array,
  program: Int32Array,
  programs: number,
  minCount: number,
): Units | undefined {
  const rows = tally(program, programs);
  const few = rows.reduce((total, count) => total + (count < minCount ? count : 0), 0);
  // The small programs form one more group; if that is small too, they take the units of all rows.
  const groupOf = (j: number): number => (rows[j] < minCount ? programs : j);
  const group = program.map(groupOf);
  const sizes = tally(group, programs + 1);
  const centers = tally(group, programs + 1, y).map((total, g) => total / sizes[g]);
  const squares = tally(
    group,
    programs + 1,
    y.map((value, row) => (value - centers[group[row]]) ** 2),
  );
  const overall = standardDeviation(y);
  const scales = squares.map((total, g) => Math.sqrt(total / sizes[g]) || overall);
  if (few < minCount) [centers[programs], scales[programs]] = [mean(y), overall];
  if (!(standardDeviation(gather(scales.map(Math.log), group)) >= DIFFERENT)) return undefined;
  return {
    centers: rows.map((_, j) => centers[groupOf(j)]),
    scales: rows.map((_, j) => scales[groupOf(j)]),
  };
}

/** Values as standard scores within their programs. */
export function inUnits(
  y: Float64Array,
  program: Int32Array,
  { centers, scales }: Units,
): Float64Array {
  return y.map((value, row) => (value - centers[program[row]]) / scales[program[row]]);
}
