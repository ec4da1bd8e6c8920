import { gather, gatherInto } from "@adm/core/authoring";
import {
  type Cholesky,
  cholesky,
  combineColumns,
  crossProduct,
  dot,
  type Grouping,
  groupSums,
  invertCholesky,
  solveCholesky,
  sum,
  tally,
} from "@adm/core/numeric";

/** Experiments stacked on each other. An applicant has a row for each that they were in. */
export interface Stack {
  readonly applicant: Int32Array;
  /** Rows are compared within these cells only. */
  readonly cells: Grouping;
  /** 1 where chance put the applicant on the side of an offer. */
  readonly instrument: Float64Array;
  readonly controls: readonly Float64Array[];
}

/** The rows of a stack whose applicants pass a test, less those then left alone in their cell. */
export function restrict(stack: Stack, keeps: (applicant: number) => boolean): Stack {
  const { applicant, cells, instrument, controls } = stack;
  const codes = cells.codes.map((cell, row) => (keeps(applicant[row]) ? cell : -1));
  const sizes = tally(codes, cells.count);
  const rows = codes.map((_, row) => row).filter((row) => sizes[codes[row]] > 1);
  const whole = (values: Int32Array): Int32Array =>
    gatherInto(values, rows, new Int32Array(rows.length), -1);
  return {
    applicant: whole(applicant),
    cells: { codes: whole(codes), count: cells.count },
    instrument: gather(instrument, rows),
    controls: controls.map((control) => gather(control, rows)),
  };
}

/** An estimate, with what its interval needs. */
export interface Estimate {
  readonly estimate: number;
  readonly standardError: number;
  readonly degreesOfFreedom: number;
}

/**
 * Instrumental variables on a stack. With ~ for what the cells and the controls leave of a column,
 * the effect of d on y is β = z̃′y / z̃′d, and its variance is Σ (Σ z̃ (ỹ − β d̃))² / (z̃′d)², where
 * the inner sum runs over the rows of a cluster and the outer one over the clusters. Few are at risk
 * in a small market, so it has the corrections that Imbens and Kolesár advise in "Robust Standard
 * Errors in Small Samples": for leverage, and for the degrees of freedom.
 */
export class Contrast {
  private readonly sizes: Float64Array;
  private readonly controls: readonly Float64Array[];
  private readonly factor: Cholesky;
  private readonly instrument: Float64Array;
  private readonly clusters: Grouping;
  private readonly degreesOfFreedom: number;
  /** z̃ / √(1 − leverage), which makes up for how far each row pulls the fit toward itself. */
  private readonly scores: Float64Array;

  /** `clusters` has a code for each applicant. */
  constructor(
    private readonly stack: Stack,
    clusters: Grouping,
  ) {
    const { applicant, cells } = stack;
    this.sizes = tally(cells.codes, cells.count);
    this.controls = stack.controls.map((control) => this.withinCells(control));
    this.factor = cholesky(crossProduct(this.controls), this.controls.length);
    this.instrument = this.cleared(stack.instrument);
    this.clusters = { codes: applicant.map((a) => clusters.codes[a]), count: clusters.count };
    const leverages = this.leverages();
    const free = applicant.length - sum(leverages);
    this.scores = this.instrument.map((z, row) =>
      leverages[row] < 1 - 1e-9 ? z / Math.sqrt(1 - leverages[row]) : 0,
    );
    // Satterthwaite's count: a few rows with a rare offer can carry most of the variance.
    const shares = groupSums(this.instrument, this.clusters, this.instrument);
    this.degreesOfFreedom = Math.min(free, sum(shares) ** 2 / dot(shares, shares) - 1);
  }

  /** The effect of `cause` on `values`, both by applicant; by default the instrument is the cause. */
  effect(values: Float64Array, cause?: Float64Array): Estimate | undefined {
    const { instrument: z, degreesOfFreedom, stack } = this;
    const y = this.cleared(gather(values, stack.applicant));
    const d = cause ? this.cleared(gather(cause, stack.applicant)) : z;
    const moved = dot(z, d);
    if (!(degreesOfFreedom >= 1) || Math.abs(moved) < 1e-9) return undefined;
    const estimate = dot(z, y) / moved;
    for (let row = 0; row < y.length; row++) y[row] -= estimate * d[row];
    const sums = groupSums(y, this.clusters, this.scores);
    const standardError = Math.sqrt(dot(sums, sums)) / Math.abs(moved);
    return { estimate, standardError, degreesOfFreedom };
  }

  /** Each row's leverage in the regression on the cells, the controls and the instrument. */
  private leverages(): Float64Array {
    const { controls, instrument, sizes, stack } = this;
    const total = dot(instrument, instrument);
    const out = instrument.map((z, row) => 1 / sizes[stack.cells.codes[row]] + (z * z) / total);
    const inverse = invertCholesky(this.factor);
    controls.forEach((control, j) => {
      const row = inverse.subarray(j * controls.length);
      const product = combineColumns(controls, row, new Float64Array(out.length));
      for (let i = 0; i < out.length; i++) out[i] += product[i] * control[i];
    });
    return out;
  }

  private withinCells(values: Float64Array): Float64Array {
    const { cells } = this.stack;
    const means = groupSums(values, cells).map((total, cell) => total / this.sizes[cell]);
    const out = new Float64Array(values.length);
    for (let row = 0; row < out.length; row++) {
      const mean = means[cells.codes[row]];
      // What rounding leaves of a constant must not pass for variation.
      out[row] = Math.abs(values[row] - mean) > 1e-12 * Math.abs(mean) ? values[row] - mean : 0;
    }
    return out;
  }

  private cleared(values: Float64Array): Float64Array {
    const out = this.withinCells(values);
    const products = this.controls.map((control) => -dot(control, out));
    return combineColumns(this.controls, solveCholesky(this.factor, products), out);
  }
}
