import { AdmError, type ColumnName, type Data, type Table, toTable } from "@adm/core";
import {
  checked,
  Faults,
  finiteNumber,
  formatNumber,
  numbersOf,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  quote,
  suggest,
} from "@adm/core/authoring";
import * as v from "valibot";
import { chanceReader, type Curves } from "./chances";
import { curvesOf, readHistory, refusal, scaleOf } from "./history";

/** Options of {@link admissionBeliefs}. Give either `cutoff` or `admitted`. */
export interface BeliefOptions<Name extends string = string> {
  /**
   * The column with the national rank or the score of the last applicant admitted, in a table with a row for each
   * program and year. A blank means that the program did not fill.
   */
  readonly cutoff?: Name;
  /**
   * The column with the national rank or the score, in a table with a row for each applicant admitted. A blank
   * is a seat left empty, which anyone could have had.
   */
  readonly admitted?: Name;
  /**
   * `"lowest"` for national ranks, where 1 is the best, or `"highest"` for scores. Whole numbers are
   * taken as ranks, unless the column is named like a score or is a matching's `cutoff`; then you must say.
   */
  readonly first?: "lowest" | "highest";
  /**
   * For ranks, whether doubt grows in proportion to the rank (`"log"`, the default) or is the same number
   * of ranks throughout (`"linear"`).
   */
  readonly scale?: "log" | "linear";
  /**
   * How far the earlier values may move, as a standard deviation: of the log rank, of the rank, or of the
   * score. With several years of cutoffs it is estimated from them. Otherwise it is 0.2 for log ranks,
   * and must be given for the others.
   */
  readonly uncertainty?: number;
}

/** The chance of admission at each program, by national rank or by score. */
export class AdmissionBeliefs extends Printable {
  /** @internal */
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

  /** A row for each program and national rank. All programs by default. */
  chances(options: {
    readonly ranks: number | readonly number[];
    readonly programs?: string | readonly string[];
  }): Table<{ program: string; rank: number; chance: number }>;
  /** The same for beliefs about scores. */
  chances(options: {
    readonly scores: number | readonly number[];
    readonly programs?: string | readonly string[];
  }): Table<{ program: string; score: number; chance: number }>;
  chances(options: object): Table {
    const isScore = this.curves.scale === "score";
    const [key, other] = isScore ? ["scores", "ranks"] : ["ranks", "scores"];
    if (other in Object(options)) {
      const message = `chances: these beliefs are about ${key}, not ${other}. The option "first" of admissionBeliefs says which.`;
      throw new AdmError("invalid-option", message);
    }
    const schema = optionsSchema({
      [key as "ranks"]: oneOrMany(v.pipe(finiteNumber(), v.gtValue(isScore ? -Infinity : 0))),
      programs: v.optional(oneOrMany(v.string()), this.programs),
    });
    const given = checked(schema, options, "chances") as Record<string, unknown>;
    const [values, programs] = [given[key] as number[], given.programs as string[]];
    const positions = this.positionsOf(programs);
    const read = chanceReader(this.curves);
    const chance = new Float64Array(values.length * programs.length);
    values.forEach((value, k) => read(value, positions, chance.subarray(k * programs.length)));
    return toTable({
      program: values.flatMap(() => programs),
      [isScore ? "score" : "rank"]: values.flatMap((value) => programs.map(() => value)),
      chance,
    });
  }

  override toString(): string {
    const { from, uncertainty, scale } = this.curves;
    const source = from === "cutoffs" ? "earlier cutoffs" : "those admitted earlier";
    return `Chances of admission at ${plural(this.programs.length, "program")}, from ${source}, uncertain by ${formatNumber(uncertainty, 3)} in ${scale}.`;
  }
}

/** The schema of a `beliefs` option. */
export function beliefsOption(): v.GenericSchema<AdmissionBeliefs> {
  const isBeliefs = (value: unknown): boolean => typeof Object(value).positionsOf === "function";
  return v.pipe(
    v.custom<AdmissionBeliefs>(isBeliefs, "expected the result of admissionBeliefs."),
    v.check(
      (beliefs) => beliefs?.curves?.scale !== "score",
      "applicants are placed by national rank here, so the beliefs must be about ranks, not scores.",
    ),
  );
}

/**
 * What applicants can expect from earlier years. From those `admitted`, an applicant's chance is the
 * share of a program's admits who did no better, as in Ekbatani's "Cost of Strategic Play in
 * Centralized School Choice Mechanisms", blurred by the uncertainty. From each `cutoff`, it is the chance
 * that a new cutoff around the earlier ones lets them in. The table has a `program` column.
 *
 * @example
 * admissionBeliefs(programs, { cutoff: "pastCutoff" }).chances({ ranks: [100, 5000], programs: "law" });
 * admissionBeliefs(matching.cutoffs(), { cutoff: "cutoff", first: "highest", uncertainty: 0.3 }).chances({ scores: 8 });
 */
export function admissionBeliefs<D extends Data>(
  history: D,
  options: BeliefOptions<ColumnName<D>>,
): AdmissionBeliefs {
  const schema = optionsSchema({
    cutoff: v.optional(v.string()),
    admitted: v.optional(v.string()),
    first: v.optional(v.picklist(["lowest", "highest"])),
    scale: v.optional(v.picklist(["log", "linear"])),
    uncertainty: v.optional(finiteNumber(0)),
  });
  const { cutoff, admitted, uncertainty, ...given } = checked(schema, options, "admissionBeliefs");
  const column = cutoff ?? admitted;
  if (column === undefined || (admitted !== undefined && cutoff !== undefined))
    throw refusal(`give either "cutoff" or "admitted".`);
  const only = Array.isArray(history)
    ? ["program", column, ...["quota", "seats"].filter((name) => name in Object(history[0]))]
    : undefined;
  const table = toTable(history, { name: "history", only });
  const values = numbersOf(table, column);
  const scale = scaleOf(column, values, given);
  const { programs, groups, positions } = readHistory(table, column, values, scale);
  const from = cutoff === undefined ? "admitted" : "cutoffs";
  return new AdmissionBeliefs(programs, curvesOf(from, scale, groups, positions, uncertainty));
}
