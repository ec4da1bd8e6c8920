import { normalCdf } from "@adm/core/numeric";

/**
 * The chance of admission by rank for each program, as plain data. It is the share of the program's
 * thresholds that a rank passes, when each threshold is log-normal around an earlier rank.
 */
export interface Curves {
  readonly from: "cutoffs" | "admitted";
  /** The thresholds of program `j` are `logRanks[start[j]]` up to `logRanks[start[j + 1]]`, ascending. */
  readonly start: Int32Array;
  readonly logRanks: Float64Array;
  /** The chance that each program has room for anyone. */
  readonly open: Float64Array;
  /** The standard deviation of a threshold's logarithm. */
  readonly uncertainty: number;
}

/** Writes the chances of an applicant with this rank at the given programs. */
export type ChanceReader = (rank: number, programs: Int32Array, out: Float64Array) => void;

/** Past this many standard deviations, a threshold is surely passed or out of reach. */
const REACH = 5;
const KNOTS_PER_UNIT = 256;
const LAST = 2 * REACH * KNOTS_PER_UNIT;

export function chanceReader({ start, logRanks, open, uncertainty }: Curves): ChanceReader {
  // A national study asks for billions of normal probabilities; this table gives them to 1e-6.
  const table = Float64Array.from({ length: LAST + 1 }, (_, knot) =>
    normalCdf(knot / KNOTS_PER_UNIT - REACH),
  );
  const scale = KNOTS_PER_UNIT / uncertainty;
  return (rank, programs, out) => {
    const logRank = Math.log(rank);
    for (let k = 0; k < programs.length; k++) {
      const j = programs[k];
      const first = start[j];
      let passed = 0;
      for (let t = start[j + 1] - 1; t >= first; t--) {
        const at = (logRanks[t] - logRank) * scale + LAST / 2;
        if (at <= 0) break;
        // With no uncertainty the threshold's own rank gives NaN, and passes.
        if (at < LAST) {
          const knot = at | 0;
          passed += table[knot] + (at - knot) * (table[knot + 1] - table[knot]);
        } else passed++;
      }
      out[k] = passed === 0 ? open[j] : 1 - (1 - open[j]) * (1 - passed / (start[j + 1] - first));
    }
  };
}
