import { normalCdf } from "@adm/core/numeric";

/** What beliefs are stated in: the logarithm of a national rank, the rank itself, or a score. */
export type BeliefScale = "log rank" | "rank" | "score";

/** Where a rank or score lies on a scale. Lower is better on each. */
export function positionOn(scale: BeliefScale, value: number): number {
  return scale === "log rank" ? Math.log(value) : scale === "rank" ? value : -value;
}

/**
 * The chance of admission for each program, as plain data. It is the share of the program's
 * thresholds that an applicant passes, when each threshold is normal around an earlier position.
 */
export interface Curves {
  readonly scale: BeliefScale;
  /** Whether the thresholds are earlier cutoffs, or the positions of those admitted. */
  readonly from: "cutoffs" | "admitted";
  /** The thresholds of program `j` are `thresholds[start[j]]` up to `thresholds[start[j + 1]]`, ascending. */
  readonly start: Int32Array;
  readonly thresholds: Float64Array;
  /** The chance that each program has room for anyone. */
  readonly open: Float64Array;
  /** The standard deviation of a threshold. */
  readonly uncertainty: number;
}

/** Writes the chances of an applicant with this rank or score at the given programs. */
export type ChanceReader = (value: number, programs: Int32Array, out: Float64Array) => void;

/** Past this many standard deviations, a threshold is surely passed or out of reach. */
const REACH = 5;
const KNOTS_PER_UNIT = 256;
const LAST = 2 * REACH * KNOTS_PER_UNIT;

export function chanceReader({
  start,
  thresholds,
  open,
  uncertainty,
  scale,
}: Curves): ChanceReader {
  // A national study asks for billions of normal probabilities; this table gives them to 1e-6.
  const table = Float64Array.from({ length: LAST + 1 }, (_, knot) =>
    normalCdf(knot / KNOTS_PER_UNIT - REACH),
  );
  const knots = KNOTS_PER_UNIT / uncertainty;
  return (value, programs, out) => {
    const position = positionOn(scale, value);
    for (let k = 0; k < programs.length; k++) {
      const j = programs[k];
      const first = start[j];
      let passed = 0;
      for (let t = start[j + 1] - 1; t >= first; t--) {
        const at = (thresholds[t] - position) * knots + LAST / 2;
        if (at <= 0) break;
        // With no uncertainty the threshold's own position gives NaN, and passes.
        if (at < LAST) {
          const knot = at | 0;
          passed += table[knot] + (at - knot) * (table[knot + 1] - table[knot]);
        } else passed++;
      }
      out[k] = passed === 0 ? open[j] : 1 - (1 - open[j]) * (1 - passed / (start[j + 1] - first));
    }
  };
}
