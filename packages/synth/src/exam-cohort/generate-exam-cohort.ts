import { createRandom, type Random, type Seed, type Table, toTable } from "@adm/core";
import { checked, numbersOf, optionsSchema, seedOption, wholeNumber } from "@adm/core/authoring";
import { logistic, rounded } from "@adm/core/numeric";
import { bestSubjects, standardize } from "@adm/regression";
import * as v from "valibot";
import { EXAM, PROGRAMS, SUBJECTS, TOTAL, TRACKS, YEARS } from "./calibration";
import { drawEnrollment, drawSchool } from "./schools";
import { drawPostalCode, drawStudent, ELECTIVES, type Student } from "./students";

/** Options of {@link generateExamCohort}. */
export interface ExamCohortOptions {
  /** The same seed gives the same cohort. */
  readonly seed?: Seed;
  /** Adds the 1,075 students who lack a subject's grade, most of them in 2010. */
  readonly incomplete?: boolean;
  /** A whole number, up to 30, that multiplies the schools and the students. */
  readonly scale?: number;
}

/** Three generated years of students who sat a university entrance exam. */
export interface ExamCohort {
  /**
   * `student`, `year`, `school`, `track`, `gender`, `birthDate`, `nationality`, `postalCode`;
   * `parentEducation` (low, average, high) and each parent's education and occupation; the grades
   * `gpa`, `catalan`, `spanish`, `history`, `language`, `trackSubjects` and the electives;
   * `firstChoice`; and the scores `exam` and `examTotal`, which includes the optional papers.
   */
  readonly students: Table;
  /** `school`, `year`, `graduates` and `candidates`, those of them who sat the exam. */
  readonly schools: Table<{ school: string; year: number; graduates: number; candidates: number }>;
  /** `program`, `subject`, `weight`: what each elective counts for in each program. */
  readonly subjectWeights: Table<{ program: string; subject: string; weight: number }>;
  /** The students as their schools recorded them, for `linkRecords`: shuffled, and 3% at another address. */
  readonly register: Table;
}

function subjectWeightsTable(): ExamCohort["subjectWeights"] {
  return toTable(
    PROGRAMS.flatMap(({ name, track, favored }) =>
      TRACKS[track].electives.map((subject) => {
        const weight = favored.some((each) => each === subject) ? 0.2 : 0.1;
        return { program: name, subject, weight };
      }),
    ),
  );
}

/** Writes the two exam scores into the records. They share most of their noise. */
function sitExams(students: readonly Student[], subjectWeights: Table, random: Random): void {
  const records = toTable(students.map((student) => student.record));
  const ranked = bestSubjects(records, {
    subjects: ELECTIVES,
    program: "firstChoice",
    subjectWeights,
  });
  const terms: [column: string, exam: number, total: number][] = [
    ["gpa", EXAM.gpa, TOTAL.gpa],
    ["trackSubjects", EXAM.trackSubjects, TOTAL.trackSubjects],
    ["bestGrade", 0, TOTAL.best],
    ["secondGrade", 0, TOTAL.second],
    ...SUBJECTS.map(({ name, exam, total }): [string, number, number] => [name, exam, total]),
  ];
  const names = terms.map(([name]) => name);
  const scores = standardize(ranked, names, { within: "year" });
  const columns = names.map((name) => numbersOf(scores, name));
  students.forEach(({ record, exam, total, noise }, row) => {
    const luck = random.normal();
    exam += EXAM.noise * noise.exam * luck;
    total += TOTAL.noise * noise.total * (0.7 * luck + Math.sqrt(0.51) * random.normal());
    for (let j = 0; j < terms.length; j++) {
      exam += terms[j][1] * columns[j][row];
      total += terms[j][2] * columns[j][row];
    }
    record.exam = rounded(4 + 6 * logistic(0.62 * exam - 0.35), 2);
    record.examTotal = rounded(1.6 + 6.4 * logistic(0.6 * total - 0.1), 3);
  });
}

function registerOf(students: readonly Student[], random: Random): Table {
  const rows = Array.from(random.permutation(students.length), (row) => {
    const { student, school, year, birthDate, gender, nationality, ...rest } = students[row].record;
    const { motherEducation, fatherEducation } = rest;
    const moved = random.uniform() < 0.03;
    const postalCode = moved ? drawPostalCode(random.integer(400), random) : rest.postalCode;
    const identity = { school, year, birthDate, gender, nationality, postalCode };
    return { registered: student, ...identity, motherEducation, fatherEducation };
  });
  return toTable(rows);
}

/**
 * Generates students like those of "What is at stake without high-stakes exams? Students'
 * evaluation and admission to college at the time of COVID-19": 20,425 in 2010 and 2011 and 10,654
 * in 2012, from 442 Catalan schools. It is calibrated to the paper's tables, and holds no real person.
 *
 * @example
 * const { students } = generateExamCohort();
 * ols(filter(students, (row) => row.year !== 2012), "exam ~ gpa + track | school");
 */
export function generateExamCohort(options: ExamCohortOptions = {}): ExamCohort {
  const schema = optionsSchema({
    seed: seedOption(),
    incomplete: v.optional(v.boolean(), false),
    scale: v.optional(wholeNumber(1, 30), 1),
  });
  const { seed, incomplete, scale } = checked(schema, options, "generateExamCohort");
  const random = createRandom(seed, "exam cohort");
  const enrollment = drawEnrollment(scale, random);
  const schools = Array.from(enrollment[0], (_, index) => drawSchool(index, random));
  const students: Student[] = [];
  const schoolYears: ReturnType<ExamCohort["schools"]["toRows"]> = [];
  const seats = enrollment.map((counts, period) =>
    schools.flatMap((school, index) => {
      const candidates = counts[index];
      for (let i = 0; i < candidates; i++)
        students.push(drawStudent(school, index, period, random));
      const graduates = Math.round((candidates / school.takeUp) * Math.exp(0.08 * random.normal()));
      const { year } = YEARS[period];
      schoolYears.push({
        school: school.id,
        year,
        graduates: Math.max(graduates, candidates),
        candidates,
      });
      return new Array<number>(candidates).fill(index);
    }),
  );
  // Those who lack a grade are always drawn, so that asking for them changes nobody else.
  const complete = students.length;
  YEARS.forEach((year, period) => {
    for (let i = 0; i < year.incomplete * scale; i++) {
      const index = seats[period][random.integer(seats[period].length)];
      students.push(drawStudent(schools[index], index, period, random));
    }
  });
  const subjectWeights = subjectWeightsTable();
  sitExams(students, subjectWeights, random);
  students.forEach(({ record }, row) => {
    record.student = `A${row + 1}`;
    if (row >= complete) record[SUBJECTS[random.integer(SUBJECTS.length)].name] = null;
  });
  const kept = incomplete ? students : students.slice(0, complete);
  return {
    students: toTable(kept.map((student) => student.record)),
    schools: toTable(schoolYears),
    subjectWeights,
    register: registerOf(kept, random),
  };
}
