import { normalCdf } from "@adm/core/numeric";

/** Each program's cutoff rank is log-normal, unless it has room for all. */
export interface CutoffCurves {
  readonly from: "cutoffs";
  readonly logCutoff: Float64Array;
  /** The chance that each program does not fill. */
  readonly open: Float64Array;
  /** The standard deviation of a log cutoff. */
  readonly uncertainty: number;
}

/** Program `j` admitted the ranks from `start[j]` up to `start[j + 1]`, ascending. */
export interface AdmittedCurves {
  readonly from: "admitted";
  readonly start: Int32Array;
  readonly ranks: Float64Array;
}

/** The chance of admission by rank for each program, as plain data. */
export type Curves = CutoffCurves | AdmittedCurves;

/** Writes the chances of an applicant with this rank at the given programs. */
export type ChanceReader = (rank: number, programs: Int32Array, out: Float64Array) => void;

/** Past this many standard deviations from its cutoff, a program is sure or out of reach. */
const REACH = 5;
const KNOTS_PER_UNIT = 256;

function fromCutoffs({ logCutoff, open, uncertainty }: CutoffCurves): ChanceReader {
  // A national study asks for hundreds of millions of chances; this table gives them to 1e-6.
  const last = 2 * REACH * KNOTS_PER_UNIT;
  const table = Float64Array.from({ length: last + 1 }, (_, knot) =>
    normalCdf(knot / KNOTS_PER_UNIT - REACH),
  );
  const scale = KNOTS_PER_UNIT / uncertainty;
  return (rank, programs, out) => {
    const logRank = Math.log(rank);
    for (let k = 0; k < programs.length; k++) {
      const j = programs[k];
      // With no uncertainty the cutoff's own rank gives NaN, and counts as admitted.
      const at = (logCutoff[j] - logRank) * scale + last / 2;
      if (!(at < last)) out[k] = 1;
      else if (at <= 0) out[k] = open[j];
      else {
        const knot = at | 0;
        const chance = table[knot] + (at - knot) * (table[knot + 1] - table[knot]);
        out[k] = chance + open[j] * (1 - chance);
      }
    }
  };
}

function fromAdmitted({ start, ranks }: AdmittedCurves): ChanceReader {
  return (rank, programs, out) => {
    for (let k = 0; k < programs.length; k++) {
      const first = start[programs[k]];
      const end = start[programs[k] + 1];
      let low = rank > ranks[end - 1] ? end : first;
      let high = rank <= ranks[first] ? first : end;
      while (low < high) {
        const middle = (low + high) >> 1;
        if (ranks[middle] < rank) low = middle + 1;
        else high = middle;
      }
      out[k] = ranks[end - 1] === Infinity ? 1 : (end - low) / (end - first);
    }
  };
}

export function chanceReader(curves: Curves): ChanceReader {
  return curves.from === "cutoffs" ? fromCutoffs(curves) : fromAdmitted(curves);
}
