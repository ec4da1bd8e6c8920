// The formula is laid out on a small table that has every applicant and every program at least once.
// That fixes its levels and terms, and gives each side's own variables. Only the variables of a
// pair, such as distance, are left to compute for each applicant.
import { AdmError, type Table } from "@adm/core";
import { numberColumn, quote, withColumn } from "@adm/core/authoring";
import {
  applyPolynomial,
  columnsIn,
  type EncodedRows,
  type Encoding,
  evaluate,
  type Formula,
} from "@adm/core/formula";
import { centered, type ChoiceDesign, type Link } from "./design";
import type { Block } from "./features";
import type { PairSpace, Side } from "./pair-space";

/** One side's part of a term: each row's offset among its columns (−1 for none), and its multiplier. */
interface Part {
  readonly shift: Int32Array;
  readonly values: Float64Array;
}

/** For each factor among the variables, how many of its first levels have no column. */
type Skips = ReadonlyMap<number, number>;

/** The applicant in each row of a {@link coveringTable}. The first who is `usable` stands in for those who are not. */
export function coveringApplicants(space: PairSpace, usable?: (a: number) => boolean): Int32Array {
  const [n, m] = [space.applicants.rowCount, space.programs.rowCount];
  if (n === 0 || m === 0)
    throw new AdmError("invalid-data", `The cohort has no ${n === 0 ? "applicants" : "programs"}.`);
  const rows = new Int32Array(Math.max(n, m));
  const standIn = Math.max(
    0,
    rows.findIndex((_, a) => a < n && (!usable || usable(a))),
  );
  return rows.map((_, row) => (!usable || usable(row % n) ? row % n : standIn));
}

/** A table in which row `i` has applicant `i` and program `i`, each side starting over as it runs out. */
export function coveringTable(
  space: PairSpace,
  formula: Formula,
  applicants = coveringApplicants(space),
): Table {
  let table = space.table(
    formula.inputs,
    applicants,
    applicants.map((_, row) => row % space.programs.rowCount),
  );
  const blank = numberColumn(new Int32Array(applicants.length));
  for (const name of columnsIn(formula.outcome.expression))
    if (!table.columns.has(name)) table = withColumn(table, name, blank);
  return table;
}

class CohortDesign implements ChoiceDesign {
  readonly terms: readonly string[];
  readonly blocks: Block[] = [];
  featureCount = 0;
  readonly optionCount: number;
  readonly profile: Int32Array;
  readonly view: Int32Array;
  private readonly sides: Side[];
  private readonly pairInputs: string[];
  private readonly blockOfKey = new Map<string, number>();
  /** The blocks that hold a pair's variables, with what the program alone contributes. */
  private readonly moving: { block: Block; fixed: Float64Array; variables: number[] }[] = [];
  private readonly feeds: (Part & { block: number; first: number; columns: Int32Array })[] = [];

  constructor(
    private readonly space: PairSpace,
    private readonly rows: EncodedRows,
    private readonly encoding: Encoding,
    private readonly relative: boolean,
  ) {
    const { formula } = rows;
    const inputs = formula.variables.map(({ expression }) => [...columnsIn(expression)]);
    this.sides = inputs.map((columns) => space.sideOf(columns));
    const inputsOn = (side: Side): string[] => [
      ...new Set(inputs.filter((_, j) => this.sides[j] === side).flat()),
    ];
    this.terms = rows.terms;
    this.optionCount = space.programs.rowCount + 1;
    this.pairInputs = inputsOn("pair");
    this.profile = space.kinds(inputsOn("applicant"));
    this.view = space.kinds(this.pairInputs);
    const members = formula.intercept ? [[], ...formula.terms] : formula.terms;
    const skips = members.map((variables, t) => {
      const factors = variables.filter((j) => rows.variables[j].kind === "factor");
      return new Map(factors.map((j, at) => [j, rows.blocks[t].factors[at].skip]));
    });
    // One term may leave out a factor's first level where another has it. Their features then have it too.
    const least = new Map(skips.flatMap((own) => [...own]).sort(([, a], [, b]) => b - a));
    members.forEach((variables, t) =>
      this.addTerm(variables, rows.blocks[t].first, skips[t], least),
    );
  }

  /** Each side's part of a term whose factors leave out their first `skips` levels. */
  private partsOf(
    variables: readonly number[],
    skips: Skips,
  ): Record<"applicant" | "program", Part> {
    const blank = (length: number): Part => ({
      shift: new Int32Array(length),
      values: new Float64Array(length).fill(1),
    });
    const applicant = blank(this.space.applicants.rowCount);
    const program = blank(this.optionCount - 1);
    let stride = 1;
    for (const j of variables) {
      const variable = this.rows.variables[j];
      const skip = skips.get(j) ?? 0;
      const { shift, values } = this.sides[j] === "applicant" ? applicant : program;
      if (variable.kind === "number") {
        if (this.sides[j] !== "pair")
          for (let i = 0; i < values.length; i++) values[i] *= variable.values[i];
        continue;
      }
      if (this.sides[j] === "pair") {
        const message = `${quote(variable.name)} belongs to an applicant and a program together, so it must be a number. Write each category as in I(distance > 100).`;
        throw new AdmError("invalid-formula", message);
      }
      for (let i = 0; i < shift.length; i++) {
        const level = variable.codes[i] - skip;
        shift[i] = level < 0 || shift[i] < 0 ? -1 : shift[i] + stride * level;
      }
      stride *= variable.levels.length - skip;
    }
    return { applicant, program };
  }

  /** Terms that differ only in the applicant's part share a block, in the same order of levels. */
  private addTerm(variables: readonly number[], first: number, skips: Skips, least: Skips): void {
    const { applicant, program } = this.partsOf(variables, skips);
    if (program.shift.every((shift) => shift < 0)) return;
    const shared = variables.filter((j) => this.sides[j] !== "applicant");
    const block = this.blockOfKey.get(shared.join()) ?? this.addBlock(shared, least);
    this.blockOfKey.set(shared.join(), block);
    const { offset, width, codes } = this.blocks[block];
    const columns = new Int32Array(offset + width);
    for (const [j, shift] of program.shift.entries())
      if (!codes || codes[j] >= 0) columns[offset + (codes?.[j] ?? 0)] = shift;
    this.feeds.push({ ...applicant, block, first, columns });
  }

  private addBlock(shared: readonly number[], skips: Skips): number {
    const { program } = this.partsOf(shared, skips);
    const variables = shared.filter((j) => this.sides[j] === "pair");
    const shifts = [...new Set(program.shift)].filter((shift) => shift >= 0).sort((a, b) => a - b);
    const position = new Map(shifts.map((shift, code) => [shift, code]));
    const isPlain = shifts.length === 1 && !program.shift.includes(-1);
    const values = new Float64Array(this.optionCount);
    values.set(program.values);
    const codes = isPlain
      ? undefined
      : new Int32Array(this.optionCount).map((_, j) => position.get(program.shift[j]) ?? -1);
    const moves = variables.length > 0;
    const block = { offset: this.featureCount, width: shifts.length, codes, values, moves };
    this.featureCount += block.width;
    if (moves) this.moving.push({ block, fixed: program.values, variables });
    return this.blocks.push(this.relative && !moves ? centered(block) : block) - 1;
  }

  links(person: number): Link[][] {
    const links = this.blocks.map((): Link[] => []);
    for (const { block, first, columns, shift, values } of this.feeds) {
      if (shift[person] >= 0 && values[person] !== 0)
        links[block].push({ shift: first + shift[person], scale: values[person], columns });
    }
    return links;
  }

  load(person: number, options: Int32Array): void {
    if (this.moving.length === 0) return;
    const programs = options.at(-1) === this.optionCount - 1 ? options.subarray(0, -1) : options;
    const table = this.space.rowOf(this.pairInputs, person, programs);
    const computed: Float64Array[] = [];
    for (const { block, fixed, variables } of this.moving) {
      const { values } = block;
      for (let at = 0; at < variables.length; at++) {
        computed[variables[at]] ??= this.pairValues(variables[at], table, person, programs);
        const factor = computed[variables[at]];
        const from = at === 0 ? fixed : values;
        for (let k = 0; k < programs.length; k++)
          values[programs[k]] = from[programs[k]] * factor[k];
      }
    }
  }

  private pairValues(j: number, table: Table, person: number, programs: Int32Array): Float64Array {
    const { name, expression } = this.rows.formula.variables[j];
    const known = this.encoding.variables[j];
    const values = applyPolynomial(
      evaluate(expression, table),
      "constants" in known ? known.constants : [],
    );
    for (let k = 0; k < values.length; k++) {
      if (Number.isFinite(values[k])) continue;
      const [who, where] = [
        this.space.applicants.column("applicant")[person],
        this.space.programs.column("program")[programs[k]],
      ];
      throw new AdmError(
        "invalid-data",
        `${name} is ${values[k]} for applicant ${quote(who)} at program ${quote(where)}.`,
      );
    }
    return values;
  }
}

/**
 * The design of a formula over every applicant and program, from its rows on the {@link coveringTable}.
 * Where only differences in utility matter, as in fitting, `relative` centers the features.
 */
export function cohortDesign(
  space: PairSpace,
  rows: EncodedRows,
  encoding: Encoding,
  relative: boolean,
): ChoiceDesign {
  return new CohortDesign(space, rows, encoding, relative);
}
