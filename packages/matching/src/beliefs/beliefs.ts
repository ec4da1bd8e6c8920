import { AdmError, type ColumnName, type Data, type Table, toTable } from "@adm/core";
import {
  checked,
  faultAt,
  Faults,
  finiteNumber,
  formatNumber,
  groupRows,
  levelsOf,
  numbersOf,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  quote,
  type RowGroups,
  suggest,
} from "@adm/core/authoring";
import { mean, sumOfSquares } from "@adm/core/numeric";
import * as v from "valibot";
import { type AdmittedCurves, chanceReader, type Curves, type CutoffCurves } from "./chances";

/** How far a cutoff is thought to move in a year, where the history cannot say: about a fifth. */
const USUAL_UNCERTAINTY = 0.2;

/** Options of {@link admissionBeliefs}. Give either `cutoff` or `admitted`. */
export interface BeliefOptions<Name extends string = string> {
  /**
   * The column with the national rank of the last applicant admitted, in a table with a row for each
   * program and year. A blank means that the program did not fill.
   */
  readonly cutoff?: Name;
  /**
   * The column with the national rank, in a table with a row for each applicant admitted. A blank
   * is a seat left empty, which makes the program open to all.
   */
  readonly admitted?: Name;
  /**
   * With `cutoff`, the standard deviation of a cutoff's logarithm. By default it is estimated from
   * the programs with several years, and is 0.2 if there are none.
   */
  readonly uncertainty?: number;
}

/** The chance of admission by national rank and program. Rank 1 is the best. */
export class AdmissionBeliefs extends Printable {
  constructor(
    readonly programs: readonly string[],
    /** The stored form, for algorithms. */
    readonly curves: Curves,
  ) {
    super();
  }

  /** The position of each of these programs in `programs`. One with no history is an error. */
  positionsOf(programs: readonly string[]): Int32Array {
    const known = new Map(this.programs.map((program, j) => [program, j]));
    const faults = new Faults();
    const positions = Int32Array.from(programs, (program) => known.get(program) ?? -1);
    positions.forEach((position, k) => {
      if (position >= 0) return;
      const hint = faults.count === 0 ? ` ${suggest(programs[k], this.programs)}` : "";
      const message = `the beliefs have no history of ${quote(programs[k])}; give it a row, blank if it is open to all.${hint}`;
      faults.add({ column: "program", value: programs[k], message });
    });
    faults.throwIfAny();
    return positions;
  }

  /** A row for each program and rank: `program`, `rank`, `chance`. All programs by default. */
  chances(options: {
    readonly ranks: number | readonly number[];
    readonly programs?: string | readonly string[];
  }): Table {
    const schema = optionsSchema({
      ranks: oneOrMany(v.pipe(finiteNumber(), v.gtValue(0))),
      programs: v.optional(oneOrMany(v.string()), this.programs),
    });
    const { ranks, programs } = checked(schema, options, "chances");
    const positions = this.positionsOf(programs);
    const read = chanceReader(this.curves);
    const chance = new Float64Array(ranks.length * programs.length);
    ranks.forEach((rank, k) => read(rank, positions, chance.subarray(k * programs.length)));
    return toTable({
      program: ranks.flatMap(() => programs),
      rank: ranks.flatMap((rank) => programs.map(() => rank)),
      chance,
    });
  }

  override toString(): string {
    const source =
      this.curves.from === "cutoffs"
        ? `earlier cutoffs, uncertain by ${formatNumber(this.curves.uncertainty, 3)} in log rank`
        : "the ranks admitted earlier";
    return `Chances of admission at ${plural(this.programs.length, "program")}, from ${source}.`;
  }
}

function admittedCurves({ start, rows }: RowGroups, rank: Float64Array): AdmittedCurves {
  const ranks = Float64Array.from(rows, (row) => rank[row] || Infinity);
  for (let j = 0; j + 1 < start.length; j++) ranks.subarray(start[j], start[j + 1]).sort();
  return { from: "admitted", start, ranks };
}

function cutoffCurves(
  { start, rows }: RowGroups,
  cutoff: Float64Array,
  uncertainty?: number,
): CutoffCurves {
  const logCutoff = new Float64Array(start.length - 1);
  const open = new Float64Array(logCutoff.length);
  let squares = 0;
  let freedom = 0;
  for (let j = 0; j < open.length; j++) {
    const years = Float64Array.from(rows.subarray(start[j], start[j + 1]), (row) => cutoff[row]);
    const logs = years.filter((rank) => !Number.isNaN(rank)).map(Math.log);
    open[j] = 1 - logs.length / years.length;
    logCutoff[j] = logs.length > 0 ? mean(logs) : Infinity;
    if (logs.length < 2) continue;
    // Next year's cutoff differs from the past mean by its own noise and by the mean's.
    squares += sumOfSquares(logs, logCutoff[j]) * (1 + 1 / logs.length);
    freedom += logs.length - 1;
  }
  uncertainty ??= freedom > 0 ? Math.sqrt(squares / freedom) : USUAL_UNCERTAINTY;
  return { from: "cutoffs", logCutoff, open, uncertainty };
}

/**
 * What applicants can expect from earlier years. From `admitted` ranks, the chance at a rank is the
 * share of a program's admits who ranked no better, as in Ekbatani's "Cost of Strategic Play in
 * Centralized School Choice Mechanisms". From `cutoff` ranks, it is the chance that a log-normal
 * cutoff around the earlier ones falls at or past the rank. The table has a `program` column.
 *
 * @example
 * const beliefs = admissionBeliefs(programs, { cutoff: "pastCutoff", uncertainty: 0.2 });
 * beliefs.chances({ ranks: [100, 5000], programs: "law" });
 */
export function admissionBeliefs<D extends Data>(
  history: D,
  options: BeliefOptions<ColumnName<D>>,
): AdmissionBeliefs {
  const schema = optionsSchema({
    cutoff: v.optional(v.string()),
    admitted: v.optional(v.string()),
    uncertainty: v.optional(finiteNumber(0)),
  });
  const { cutoff, admitted, uncertainty } = checked(schema, options, "admissionBeliefs");
  const column = cutoff ?? admitted;
  if (column === undefined || (admitted !== undefined && (cutoff ?? uncertainty) !== undefined)) {
    const message = `admissionBeliefs: give either "cutoff", with any "uncertainty", or "admitted".`;
    throw new AdmError("invalid-option", message);
  }
  const table = toTable(history, { name: "history", only: ["program", column] });
  const faults = new Faults();
  const program = levelsOf(table, "program");
  const ranks = numbersOf(table, column, faults);
  ranks.forEach((rank, row) => {
    if (program.codes[row] < 0) faults.add(faultAt(table, "program", row, "it is blank."));
    if (rank <= 0 || rank === Infinity)
      faults.add(faultAt(table, column, row, `a rank must be a number above 0, not ${rank}.`));
  });
  faults.throwIfAny();
  const groups = groupRows(program.codes, program.labels.length);
  return new AdmissionBeliefs(
    program.labels,
    cutoff === undefined ? admittedCurves(groups, ranks) : cutoffCurves(groups, ranks, uncertainty),
  );
}
