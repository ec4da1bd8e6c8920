import { type Column, Table } from "@adm/core";
import {
  cellAt,
  columnOf,
  crossLevels,
  faultAt,
  faultError,
  Faults,
  labelsOf,
  numberColumn,
  suggest,
  takeColumn,
} from "@adm/core/authoring";
import { columnsIn, evaluate, parseFormula } from "@adm/core/formula";
import {
  inputsOf,
  type PairColumn,
  type PairColumns,
  type PairReader,
  pairReader,
  USUAL_DISTANCE,
} from "./pair-columns";

/** Whom a value belongs to: an applicant, a program, or the two together. */
export type Side = "applicant" | "program" | "pair";

/** Arithmetic on the columns of a {@link PairSpace}. */
export interface PairExpression {
  readonly inputs: readonly string[];
  /** Its value for one applicant at each of these programs. */
  at(applicant: number, programs: Int32Array): Float64Array;
}

/** Reads arithmetic such as `"exam + 2 * sameCity"`, or the bare name of one of `columns`. */
export function parseExpression(
  text: string,
  columns: readonly string[],
): { inputs: string[]; on(table: Table): Float64Array } {
  const tree = columns.includes(text)
    ? { kind: "name" as const, text }
    : parseFormula(`y ~ I(${text})`).variables[0].expression;
  return { inputs: [...columnsIn(tree)], on: (table) => evaluate(tree, table) };
}

/** Every applicant with every program, as a table of which only the rows asked for are built. */
export class PairSpace {
  readonly columnNames: readonly string[];
  private readonly pairs: Map<string, PairColumn>;
  private readonly readers = new Map<string, PairReader>();

  constructor(
    readonly applicants: Table,
    readonly programs: Table,
    pairs: PairColumns,
  ) {
    this.pairs = new Map(Object.entries(pairs));
    const own = [...applicants.columnNames, ...programs.columnNames, ...this.pairs.keys()];
    const located = [...USUAL_DISTANCE.from, ...USUAL_DISTANCE.to].every((name) =>
      own.includes(name),
    );
    if (located && !own.includes("distance")) this.pairs.set("distance", USUAL_DISTANCE);
    this.columnNames = [...new Set([...own, ...this.pairs.keys()])];
  }

  private sideOfColumn(column: string): Side {
    if (this.pairs.has(column)) return "pair";
    const ofApplicant = this.applicants.columns.has(column);
    if (ofApplicant !== this.programs.columns.has(column))
      return ofApplicant ? "applicant" : "program";
    const message = ofApplicant
      ? "the applicants and the programs both have it. Rename one."
      : `it is not in the applicants, the programs or "pairs". ${suggest(column, this.columnNames)}`;
    throw faultError(ofApplicant ? "invalid-data" : "unknown-column", [{ column, message }]);
  }

  /** Whom a value computed from these columns belongs to. */
  sideOf(columns: Iterable<string>): Side {
    const sides = new Set([...columns].map((column) => this.sideOfColumn(column)));
    return sides.size > 1 ? "pair" : ([...sides][0] ?? "program");
  }

  /** The stored columns of one table that lie behind these columns. */
  inputs(columns: Iterable<string>, side: "applicant" | "program"): string[] {
    const found = [...columns].flatMap((column) => {
      const pair = this.pairs.get(column);
      return pair ? inputsOf(pair)[side] : this.sideOfColumn(column) === side ? column : [];
    });
    return [...new Set(found)];
  }

  /** Visits each blank cell of one table behind these columns. */
  forBlanks(
    columns: Iterable<string>,
    side: "applicant" | "program",
    visit: (table: Table, column: string, row: number) => void,
  ): void {
    const table = side === "applicant" ? this.applicants : this.programs;
    for (const name of this.inputs(columns, side)) {
      const column = columnOf(table, name);
      for (let row = 0; row < table.rowCount; row++)
        if (cellAt(column, row) === null) visit(table, name, row);
    }
  }

  /** Throws if a cell of one table behind these columns is blank. */
  refuseBlanks(columns: Iterable<string>, side: "applicant" | "program"): void {
    const faults = new Faults();
    this.forBlanks(columns, side, (table, column, row) =>
      faults.add(faultAt(table, column, row, `it is blank, and every ${side} needs it here.`)),
    );
    faults.throwIfAny();
  }

  /** A code for each applicant, equal for those to whom these columns give the same values. */
  kinds(columns: Iterable<string>): Int32Array {
    const read = this.inputs(columns, "applicant").map((name) => labelsOf(this.applicants, name));
    return crossLevels(read, this.applicants.rowCount).codes;
  }

  /** These columns for applicant `applicants[k]` at program `programs[k]`. */
  table(columns: readonly string[], applicants: Int32Array, programs: Int32Array): Table {
    const build = (name: string): Column => {
      const side = this.sideOfColumn(name);
      if (side === "applicant") return takeColumn(columnOf(this.applicants, name), applicants);
      if (side === "program") return takeColumn(columnOf(this.programs, name), programs);
      const read =
        this.readers.get(name) ??
        pairReader(this.pairs.get(name) as PairColumn, this.applicants, this.programs);
      this.readers.set(name, read);
      return numberColumn(read(applicants, programs));
    };
    return new Table(columns.map((name) => [name, build(name)]));
  }

  /** These columns for one applicant at each of these programs. */
  rowOf(columns: readonly string[], applicant: number, programs: Int32Array): Table {
    return this.table(columns, new Int32Array(programs.length).fill(applicant), programs);
  }

  expression(text: string): PairExpression {
    const { inputs, on } = parseExpression(text, this.columnNames);
    const columns = inputs.length > 0 ? inputs : ["program"];
    this.sideOf(inputs);
    return { inputs, at: (applicant, programs) => on(this.rowOf(columns, applicant, programs)) };
  }
}
