// Mode-specific normalization. A field becomes a one-hot span of its modes, and a number also gets
// its offset within the mode, from −1 to 1. A category, a missing value and a spike are modes too.
import type { LongCallOptions, Random } from "@adm/core";
import { clamp, runningTotals, sequence, tally } from "@adm/core/numeric";
import { drawValues } from "../layout/decode";
import { type Field, MISSING } from "../layout/layout";
import { assignComponents } from "../mixture/em";
import { selectMixture } from "../mixture/select-mixture";
import { aligned } from "./matrices";

const MODE_COUNTS = [1, 2, 3, 5, 7, 10];
/** A value that this share of the rows have is a mode of its own. */
const SPIKE = 0.05;
/** A number with no more values than this is treated as categories. */
const FEW_VALUES = 12;
/** An offset of 1 is this many standard deviations. */
export const REACH = 4;

/** A field's modes: first single cells, then Gaussians. */
export interface Modes {
  readonly cells: Int32Array;
  readonly means: Float64Array;
  readonly deviations: Float64Array;
  /** The training rows in each mode. */
  readonly counts: Float64Array;
}

/** Where a field lies in a row: its modes from `from` up to `to`, and its offset, or −1. */
export interface Span {
  readonly from: number;
  readonly to: number;
  readonly offset: number;
}

/** The layout of a row: all one-hot spans, which are also the conditional vector, then all offsets. */
export interface RowShape {
  readonly spans: readonly Span[];
  readonly modeCount: number;
  readonly used: number;
  /** `used`, padded with zeros for speed. */
  readonly width: number;
}

/** A training column: its modes, and each row's mode and offset. */
export interface Normalized {
  readonly modes: Modes;
  readonly mode: Int32Array;
  readonly offset: Float32Array;
}

export function rowShape(fields: readonly Modes[]): RowShape {
  const ends = Int32Array.from(runningTotals(fields.map(({ counts }) => counts.length)));
  const modeCount = ends.at(-1) ?? 0;
  let width = modeCount;
  const spans = fields.map(({ counts, means }, j) => ({
    from: ends[j] - counts.length,
    to: ends[j],
    offset: means.length > 0 ? width++ : -1,
  }));
  return { spans, modeCount, used: width, width: aligned(width) };
}

/** The number at an offset within a Gaussian mode. */
export function valueAt({ cells, means, deviations }: Modes, mode: number, offset: number): number {
  return means[mode - cells.length] + REACH * deviations[mode - cells.length] * offset;
}

/** Finds a field's modes by a Gaussian mixture, fitted to values drawn from its cells. */
export async function normalize(
  field: Field,
  column: Int32Array,
  random: Random,
  { signal }: LongCallOptions,
): Promise<Normalized> {
  const { lows, highs, ordered } = field;
  const counts = tally(column, lows.length);
  const used = sequence(counts.length).filter((cell) => counts[cell] > 0);
  const isSpike = (cell: number): boolean =>
    cell === MISSING || (lows[cell] === highs[cell] && counts[cell] >= SPIKE * column.length);
  const cells = ordered && used.length > FEW_VALUES ? used.filter(isSpike) : used;
  const modeOfCell = new Int32Array(lows.length).fill(-1);
  for (const [mode, cell] of cells.entries()) modeOfCell[cell] = mode;
  const mode = column.map((cell) => modeOfCell[cell]);
  const offset = new Float32Array(column.length);

  const rows = sequence(column.length).filter((row) => mode[row] < 0);
  const values = drawValues(
    field,
    rows.map((row) => column[row]),
    random,
  );
  const search = {
    components: MODE_COUNTS.filter((count) => count === 1 || 20 * count <= rows.length),
    starts: 1,
    random,
    signal,
  };
  const components = rows.length > 0 ? (await selectMixture([values], search)).best.components : [];
  const means = Float64Array.from(components, ({ mean }) => mean[0]);
  const deviations = Float64Array.from(components, ({ covariance }) => Math.sqrt(covariance[0]));
  if (rows.length > 0) {
    assignComponents([values], components, random).forEach((k, i) => {
      mode[rows[i]] = cells.length + k;
      offset[rows[i]] = clamp((values[i] - means[k]) / (REACH * deviations[k]), -0.99, 0.99);
    });
  }
  return {
    modes: { cells, means, deviations, counts: tally(mode, cells.length + means.length) },
    mode,
    offset,
  };
}
