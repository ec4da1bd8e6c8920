// Hard rules on who lists what, such as that pupils apply only to their own grade. Such a rule shows as
// a table of an applicant's column by a program's column in which much of the expected demand is absent.
import type { Table } from "@adm/core";
import { codesIn, labelsOf, levelsOf } from "@adm/core/authoring";
import { sequence, sum, tally } from "@adm/core/numeric";
import * as v from "valibot";
import type { Pairs } from "../lists/lists";

const MOST_LEVELS = 40;
/** The empty cells must hold this share of the choices expected by chance, and this many. */
const ABSENT_SHARE = 0.2;
const ABSENT_CHOICES = 100;
/** Cells of too few people to keep count as empty, if they hold at most this share of all choices. */
const EXCEPTIONS = 0.002;

/** The programs that each level of one column of the applicants may list. */
export interface Restriction {
  readonly column: string;
  readonly levels: readonly string[];
  /** The column of the programs, and each program's level in it; −1 is open to all. */
  readonly by: string;
  readonly programs: Int32Array;
  /** For each of `levels`, 1 for every level of the programs that it may list. */
  readonly allowed: readonly Uint8Array[];
}

interface Categories {
  readonly column: string;
  readonly codes: Int32Array;
  readonly labels: readonly string[];
}

function categoriesOf(table: Table, columns: readonly string[]): Categories[] {
  return columns
    .filter(
      (column) =>
        new Set(table.column(column).slice(0, 1000) as Iterable<unknown>).size <= MOST_LEVELS + 1,
    )
    .map((column) => ({ column, ...levelsOf(table, column) }))
    .filter(({ labels }) => labels.length > 1 && labels.length <= MOST_LEVELS);
}

function restrictionOf(
  own: Categories,
  theirs: Categories,
  choices: Pairs,
  minCount: number,
): Restriction | undefined {
  const width = theirs.labels.length;
  const counts = new Float64Array(own.labels.length * width);
  const [people, lastPerson] = [counts.slice(), counts.slice().fill(-1)];
  for (let c = 0; c < choices.program.length; c++) {
    const person = choices.applicant[c];
    const [level, other] = [own.codes[person], theirs.codes[choices.program[c]]];
    if (level < 0 || other < 0) continue;
    const cell = level * width + other;
    counts[cell]++;
    if (lastPerson[cell] !== person) people[cell]++;
    lastPerson[cell] = person;
  }
  const isOpen = (cell: number): boolean => people[cell] >= minCount;
  const cells = sequence(counts.length);
  const [rowOf, columnOf] = [
    cells.map((cell) => Math.floor(cell / width)),
    cells.map((cell) => cell % width),
  ];
  const [rows, columns] = [tally(rowOf, own.labels.length, counts), tally(columnOf, width, counts)];
  const total = sum(counts);
  const closed = (values: Float64Array): number => sum(values.filter((_, cell) => !isOpen(cell)));
  const absent = closed(
    counts.map((_, cell) => (rows[rowOf[cell]] * columns[columnOf[cell]]) / total),
  );
  if (
    !(absent >= Math.max(ABSENT_SHARE * total, ABSENT_CHOICES)) ||
    closed(counts) > EXCEPTIONS * total
  )
    return undefined;

  // A level with no open cell is too rare to be named or to be given a rule.
  const kept = [...own.labels.keys()].filter((level) =>
    cells.some((cell) => rowOf[cell] === level && isOpen(cell)),
  );
  const allowed = kept.map((level) =>
    new Uint8Array(width).map((_, other) => Number(isOpen(level * width + other))),
  );
  return {
    column: own.column,
    levels: kept.map((level) => own.labels[level]),
    by: theirs.column,
    programs: theirs.codes.map((code) => (allowed.some((row) => row[code]) ? code : -1)),
    allowed,
  };
}

/** The restrictions that the choices keep, among the named columns of the two tables. */
export function findRestrictions(
  applicants: readonly [Table, readonly string[]],
  programs: readonly [Table, readonly string[]],
  choices: Pairs,
  minCount: number,
): Restriction[] {
  const theirs = categoriesOf(...programs);
  return categoriesOf(...applicants).flatMap((own) =>
    theirs.flatMap((each) => restrictionOf(own, each, choices, minCount) ?? []),
  );
}

/** A test of whether an applicant of the table may list a program, or undefined where all may list all. */
export function mayListIn(
  restrictions: readonly Restriction[],
  applicants: Table,
): ((person: number, program: number) => boolean) | undefined {
  const levels = restrictions.map((each) =>
    codesIn(labelsOf(applicants, each.column), each.levels),
  );
  if (restrictions.length === 0) return undefined;
  return (person, program) => {
    for (let k = 0; k < levels.length; k++) {
      const { allowed, programs } = restrictions[k];
      const level = levels[k][person];
      if (level >= 0 && programs[program] >= 0 && !allowed[level][programs[program]]) return false;
    }
    return true;
  };
}

/** The schema of a saved restriction on this many programs. */
export function restrictionSchema(programCount: number): v.GenericSchema<Restriction> {
  const shape: v.GenericSchema<Restriction> = v.object({
    column: v.string(),
    levels: v.array(v.string()),
    by: v.string(),
    programs: v.instance(Int32Array),
    allowed: v.array(v.instance(Uint8Array)),
  });
  const fits = ({ levels, programs, allowed }: Restriction): boolean =>
    programs.length === programCount &&
    allowed.length === levels.length &&
    allowed.every(
      (row) => row.length === allowed[0].length && programs.every((code) => code < row.length),
    );
  return v.pipe(shape, v.check(fits, "a restriction does not fit the programs."));
}
