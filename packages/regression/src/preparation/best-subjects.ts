import { type ColumnName, type Data, derive, type Table, toTable } from "@adm/core";
import {
  checked,
  codesIn,
  faultAt,
  Faults,
  labelsOf,
  levelsOf,
  optionsSchema,
  quote,
  suggest,
} from "@adm/core/authoring";
import * as v from "valibot";
import { measurementsOf } from "./measurements";

/** Options of {@link bestSubjects}. */
export interface BestSubjectsOptions<Name extends string = string> {
  /** The columns of grades, on their own scale (not standardized); blank where a subject was not taken. */
  readonly subjects: readonly Name[];
  /** The column of each student's preferred program. */
  readonly program: Name;
  /** A table of `program`, `subject` and `weight`. A pair that it leaves out has weight 0. */
  readonly subjectWeights: Data;
}

/** The programs that have weights, and a row of weights for each in the order of `subjects`. */
function readWeights(
  data: Data,
  subjects: readonly string[],
): { programs: readonly string[]; weights: Float64Array } {
  const table = toTable(data, { name: "subjectWeights" });
  const program = levelsOf(table, "program");
  const subject = labelsOf(table, "subject");
  const position = codesIn(subject, subjects);
  const given = measurementsOf(table, "weight", 0);
  const weights = new Float64Array(program.labels.length * subjects.length).fill(NaN);
  const faults = new Faults();
  for (let row = 0; row < table.rowCount; row++) {
    const refuse = (column: string, message: string): void =>
      faults.add(faultAt(table, column, row, message));
    const at = program.codes[row] * subjects.length + position[row];
    const name = subject.labels[subject.codes[row]] ?? "";
    if (program.codes[row] < 0) refuse("program", "the program is blank.");
    else if (Number.isNaN(given[row])) refuse("weight", "the weight is blank.");
    else if (position[row] < 0)
      refuse("subject", `${quote(name)} is not among the subjects. ${suggest(name, subjects)}`);
    else if (!Number.isNaN(weights[at]))
      refuse("subject", `this program has two weights for ${quote(name)}.`);
    else weights[at] = given[row];
  }
  faults.throwIfAny();
  return { programs: program.labels, weights: weights.map((weight) => weight || 0) };
}

/**
 * Ranks each student's subjects by the grade times its weight in their preferred program, and adds
 * the columns `bestSubject`, `bestGrade`, `secondSubject` and `secondGrade`. Ties go to the higher
 * grade, then to the subject listed first. They are missing where the program is blank or too few
 * subjects were taken.
 *
 * @example
 * bestSubjects(students, { subjects: ["math", "biology"], program: "firstChoice", subjectWeights });
 */
export function bestSubjects<D extends Data>(
  data: D,
  options: BestSubjectsOptions<ColumnName<D>>,
): ReturnType<
  typeof derive<
    D,
    Record<"bestSubject" | "secondSubject", (string | null)[]> &
      Record<"bestGrade" | "secondGrade", Float64Array>
  >
>;
export function bestSubjects(data: Data, options: BestSubjectsOptions): Table {
  const schema = optionsSchema({
    subjects: v.pipe(v.array(v.string()), v.minLength(1)),
    program: v.string(),
    subjectWeights: v.unknown(),
  });
  const settings = checked(schema, options, "bestSubjects");
  const subjects = [...new Set(settings.subjects)];
  const table = toTable(data);
  const { programs, weights } = readWeights(options.subjectWeights, subjects);
  const grades = subjects.map((subject) => measurementsOf(table, subject, 0));
  const preferred = labelsOf(table, settings.program);
  const program = codesIn(preferred, programs);
  const first = new Int32Array(table.rowCount).fill(-1);
  const second = first.slice();
  const beats = (row: number, j: number, k: number): boolean => {
    if (k < 0) return true;
    const at = program[row] * subjects.length;
    const lead = grades[j][row] * weights[at + j] - grades[k][row] * weights[at + k];
    return Math.abs(lead) > 1e-12 * grades[j][row] * weights[at + j]
      ? lead > 0
      : grades[j][row] > grades[k][row];
  };
  const faults = new Faults();
  for (let row = 0; row < table.rowCount; row++) {
    if (program[row] < 0 && preferred.codes[row] >= 0) {
      const name = quote(preferred.labels[preferred.codes[row]]);
      faults.add(faultAt(table, settings.program, row, `${name} is not in subjectWeights.`));
    }
    for (let j = 0; j < subjects.length && program[row] >= 0; j++) {
      if (Number.isNaN(grades[j][row])) continue;
      if (beats(row, j, first[row])) [first[row], second[row]] = [j, first[row]];
      else if (beats(row, j, second[row])) second[row] = j;
    }
  }
  faults.throwIfAny();
  const names = (chosen: Int32Array): (string | null)[] =>
    Array.from(chosen, (j) => (j < 0 ? null : subjects[j]));
  const gradesOf = (chosen: Int32Array): Float64Array =>
    Float64Array.from(chosen, (j, row) => (j < 0 ? NaN : grades[j][row]));
  return derive(table, {
    bestSubject: names(first),
    bestGrade: gradesOf(first),
    secondSubject: names(second),
    secondGrade: gradesOf(second),
  });
}
