import { type ColumnName, type Data, Table, toTable } from "@adm/core";
import {
  checked,
  crossLevels,
  faultAt,
  Faults,
  labelsOf,
  levelsOf,
  matchColumn,
  numberColumn,
  numbersOf,
  optionsSchema,
  quote,
  takeColumn,
} from "@adm/core/authoring";
import * as v from "valibot";

const LETTERS = ["f", "e", "d", "c", "b", "a"];
const WORDS = ["pass", "fail", "absent"];
const SEMESTERS = ["spring", "summer", "autumn", "fall"];
/** The positions of two of `[...LETTERS, ...WORDS]`, and of a grade that is none of them. */
const [PASS, ABSENT, UNKNOWN] = [6, 8, -1];

/** Options of {@link firstYearGrades}. Each names a column, and defaults to its own name in any letter case. */
export interface FirstYearOptions<Name extends string = string> {
  /** The student's id. */
  readonly applicant?: Name;
  /** The program in which the exam was taken. */
  readonly program?: Name;
  /** The course. Attempts at the same course compete. */
  readonly course?: Name;
  /** `A` to `F`, `Pass`, `Fail` or `Absent`, in any letter case. A blank is absent. */
  readonly grade?: Name;
  /** The course's credits, which weight its grade. */
  readonly credits?: Name;
  /** The calendar year, or without a semester the academic year. */
  readonly year?: Name;
  /** `spring`, `summer`, `autumn` or `fall`; or 1 for spring and 2 for autumn. The column may be absent. */
  readonly semester?: Name;
}

function readGrades(table: Table, column: string, faults: Faults): Int32Array {
  const { codes, labels } = labelsOf(table, column);
  const known = labels.map((label) => [...LETTERS, ...WORDS].indexOf(label.trim().toLowerCase()));
  return codes.map((code, row) => {
    if (known[code] === UNKNOWN)
      faults.add(
        faultAt(table, column, row, `${quote(labels[code])} is not A to F, Pass, Fail or Absent.`),
      );
    return code < 0 ? ABSENT : known[code];
  });
}

function readAmounts(table: Table, column: string, faults: Faults): Float64Array {
  const before = faults.count;
  const values = numbersOf(table, column, faults);
  for (let row = 0, clean = faults.count === before; clean && row < values.length; row++)
    if (!(values[row] >= 0 && values[row] < Infinity))
      faults.add(faultAt(table, column, row, "expected a number from 0 up."));
  return values;
}

/** The time of each exam in years, where autumn is half a year after spring and summer. */
function readTimes(
  table: Table,
  year: string,
  semester: string | undefined,
  faults: Faults,
): Float64Array {
  const years = readAmounts(table, year, faults);
  if (semester === undefined) return years;
  const { codes, labels } = labelsOf(table, semester);
  const halves = labels.map(
    (label) =>
      [0, 0, 0.5, 0.5, 0, 0.5][[...SEMESTERS, "1", "2"].indexOf(label.trim().toLowerCase())],
  );
  return years.map((value, row) => {
    if (halves[codes[row]] === undefined)
      faults.add(faultAt(table, semester, row, "expected spring, summer, autumn, fall, 1 or 2."));
    return value + halves[codes[row]];
  });
}

/**
 * Each student's first year in each program, from exam records. The year begins with their first exam
 * there. Of several attempts at a course in that year the best counts.
 *
 * @returns A row for each student and program: `applicant`, `program`, the `grade` (the mean of the
 * letter grades by credits, with F as 0 and A as 1; missing if there are none), the `credits` passed,
 * and the `courses` taken. Pass and Fail count toward credits only, and an absence toward neither.
 *
 * @example
 * const outcomes = firstYearGrades(exams, { applicant: "student" });
 */
export function firstYearGrades<D extends Data>(
  exams: D,
  options: FirstYearOptions<ColumnName<D>> = {},
): Table<{
  applicant: string;
  program: string;
  grade: number | null;
  credits: number;
  courses: number;
}> {
  const name = v.optional(v.string());
  const entries = {
    applicant: name,
    program: name,
    course: name,
    grade: name,
    credits: name,
    year: name,
    semester: name,
  };
  const given = checked(optionsSchema(entries), options, "firstYearGrades");
  const table = toTable(exams, { name: "exams" });
  const header = (role: keyof typeof entries): string =>
    given[role] ?? matchColumn(table, role) ?? role;
  const faults = new Faults();
  const [applicant, program, course] = (["applicant", "program", "course"] as const).map((role) => {
    const column = levelsOf(table, header(role));
    column.codes.forEach(
      (code, row) => code < 0 && faults.add(faultAt(table, header(role), row, "the id is blank.")),
    );
    return column;
  });
  const grade = readGrades(table, header("grade"), faults);
  const credits = readAmounts(table, header("credits"), faults);
  const time = readTimes(
    table,
    header("year"),
    given.semester ?? matchColumn(table, "semester"),
    faults,
  );
  faults.throwIfAny();

  const studies = crossLevels([applicant, program], table.rowCount);
  const courses = crossLevels([applicant, program, course], table.rowCount);
  const began = new Float64Array(studies.firstRows.length).fill(Infinity);
  for (const [row, study] of studies.codes.entries())
    began[study] = Math.min(began[study], time[row]);
  // From worst to best: absent, Fail, F, Pass, then E to A.
  const merit = (row: number): number =>
    row < 0 ? -4 : grade[row] === PASS ? 0.5 : grade[row] > PASS ? PASS - grade[row] : grade[row];
  const counted = new Int32Array(courses.firstRows.length).fill(-1);
  courses.codes.forEach((taken, row) => {
    if (time[row] < began[studies.codes[row]] + 1 && merit(row) > merit(counted[taken]))
      counted[taken] = row;
  });
  const [points, graded, passed, count] = [0, 0, 0, 0].map(() => new Float64Array(began.length));
  for (const row of counted.filter((each) => each >= 0)) {
    const study = studies.codes[row];
    count[study]++;
    if (merit(row) > 0) passed[study] += credits[row];
    if (grade[row] >= PASS) continue;
    points[study] += (credits[row] * grade[row]) / (LETTERS.length - 1);
    graded[study] += credits[row];
  }
  return new Table(
    [
      ["applicant", takeColumn(applicant, studies.firstRows)],
      ["program", takeColumn(program, studies.firstRows)],
      ["grade", numberColumn(points.map((total, study) => Math.min(total / graded[study], 1)))],
      ["credits", numberColumn(passed)],
      ["courses", numberColumn(count)],
    ],
    { name: "outcomes" },
  );
}
