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
import { mean, runningTotals, sum, sumOfSquares } from "@adm/core/numeric";
import * as v from "valibot";
import { chanceReader, type Curves } from "./chances";

/** How far a cutoff is thought to move in a year, where the history cannot say: about a fifth. */
const USUAL_UNCERTAINTY = 0.2;
/** More admitted ranks than this are summed up by as many quantiles, where they are blurred anyway. */
const MOST_THRESHOLDS = 20;

/** Options of {@link admissionBeliefs}. Give either `cutoff` or `admitted`. */
export interface BeliefOptions<Name extends string = string> {
  /**
   * The column with the national rank of the last applicant admitted, in a table with a row for each
   * program and year. A blank means that the program did not fill.
   */
  readonly cutoff?: Name;
  /**
   * The column with the national rank, in a table with a row for each applicant admitted. A blank
   * is a seat left empty, which anyone could have had.
   */
  readonly admitted?: Name;
  /**
   * How far the earlier ranks may move, as the standard deviation of their logarithm. It is 0.2 by
   * default, or with several years of cutoffs it is estimated from them.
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
  }): Table<{ program: string; rank: number; chance: number }> {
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
    const { from, uncertainty } = this.curves;
    const source = from === "cutoffs" ? "earlier cutoffs" : "the ranks admitted earlier";
    return `Chances of admission at ${plural(this.programs.length, "program")}, from ${source}, uncertain by ${formatNumber(uncertainty, 3)} in log rank.`;
  }
}

/** The schema of a `beliefs` option. */
export function beliefsOption(): v.GenericSchema<AdmissionBeliefs> {
  const isBeliefs = (value: unknown): boolean => typeof Object(value).positionsOf === "function";
  return v.custom(isBeliefs, "expected the result of admissionBeliefs.");
}

/** Each program's known log ranks, ascending, and its share of blanks. */
function pastOf(
  { start, rows }: RowGroups,
  ranks: Float64Array,
): { logs: Float64Array; open: number }[] {
  return Array.from({ length: start.length - 1 }, (_, j) => {
    const own = Float64Array.from(rows.subarray(start[j], start[j + 1]), (row) => ranks[row]);
    const logs = own
      .filter((rank) => !Number.isNaN(rank))
      .map(Math.log)
      .sort();
    return { logs, open: 1 - logs.length / own.length };
  });
}

/** How far a new cutoff lies from the mean of the earlier ones, by its own noise and the mean's. */
function yearlySpread(years: readonly Float64Array[]): number {
  const repeated = years.filter((logs) => logs.length > 1);
  const squares = repeated.map((logs) => sumOfSquares(logs, mean(logs)) * (1 + 1 / logs.length));
  const freedom = sum(repeated.map((logs) => logs.length - 1));
  return freedom > 0 ? Math.sqrt(sum(squares) / freedom) : USUAL_UNCERTAINTY;
}

function curvesOf(
  from: Curves["from"],
  groups: RowGroups,
  ranks: Float64Array,
  given?: number,
): Curves {
  const past = pastOf(groups, ranks);
  const uncertainty =
    given ?? (from === "cutoffs" ? yearlySpread(past.map(({ logs }) => logs)) : USUAL_UNCERTAINTY);
  const thresholds = past.map(({ logs }) => {
    if (from === "cutoffs") return logs.length > 0 ? [mean(logs)] : [];
    if (logs.length <= MOST_THRESHOLDS || uncertainty === 0) return [...logs];
    return Array.from(
      { length: MOST_THRESHOLDS },
      (_, k) => logs[Math.floor(((k + 0.5) * logs.length) / MOST_THRESHOLDS)],
    );
  });
  const start = new Int32Array(past.length + 1);
  start.set(runningTotals(thresholds.map(({ length }) => length)), 1);
  const open = Float64Array.from(past, (each) => each.open);
  return { from, start, logRanks: new Float64Array(thresholds.flat()), open, uncertainty };
}

/**
 * What applicants can expect from earlier years. From `admitted` ranks, the chance at a rank is the
 * share of a program's admits who ranked no better, as in Ekbatani's "Cost of Strategic Play in
 * Centralized School Choice Mechanisms", blurred by the uncertainty. From `cutoff` ranks, it is the chance that a log-normal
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
  if (column === undefined || (admitted !== undefined && cutoff !== undefined)) {
    const message = `admissionBeliefs: give either "cutoff" or "admitted".`;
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
    curvesOf(cutoff === undefined ? "admitted" : "cutoffs", groups, ranks, uncertainty),
  );
}
