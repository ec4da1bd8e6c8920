import type { Column, Random } from "@adm/core";
import { labelColumn, numberColumn, numbered } from "@adm/core/authoring";
import { rounded, runningTotals } from "@adm/core/numeric";
import { mark } from "./mark";
import type { People } from "../people";
import { type Field, fieldsOf, regionsOf } from "../country";
import type { Preset, Rules } from "../preset";
import type { Supply } from "../supply";

const SUBJECTS = ["math", "physics", "biology", "economics", "literature"];
/** For each field, the two subjects that its programs weight by 0.2. */
const CORE_SUBJECTS = [
  [3, 0],
  [0, 1],
  [2, 0],
  [3, 4],
  [4, 2],
  [4, 3],
  [1, 2],
  [3, 4],
  [2, 1],
];
const PUPILS_PER_SCHOOL = 60;
const PASS_MARK = 4;
const FIELD_PASS_MARK = 5;

/** Marks in the field exams, with NaN for those not taken. Most sit the two that their field values. */
function fieldExams(people: People, random: Random): Float64Array[] {
  const marks = SUBJECTS.map(() => new Float64Array(people.size).fill(NaN));
  for (let i = 0; i < people.size; i++) {
    const core = CORE_SUBJECTS[people.field[i]];
    for (let subject = 0; subject < marks.length; subject++) {
      if (random.uniform() > (core.includes(subject) ? 0.85 : 0.1)) continue;
      marks[subject][i] = mark(1.1 * people.exam[i] + 0.7 * random.normal(), 0, 10, 6);
    }
  }
  return marks;
}

/** Each pupil's high school, within the home region. */
function highSchools(people: People, random: Random): { codes: Int32Array; count: number } {
  const pupils: number[] = [];
  for (const region of people.region) pupils[region] = (pupils[region] ?? 0) + 1;
  const schools = Array.from(pupils, (count = 0) => Math.ceil(count / PUPILS_PER_SCHOOL));
  const first = runningTotals([0, ...schools]);
  const count = first[schools.length];
  return {
    codes: people.region.map((region) => first[region] + random.integer(schools[region])),
    count,
  };
}

function rules(fields: readonly Field[], people: People, supply: Supply, random: Random): Rules {
  const schools = highSchools(people, random);
  const leniency = Float64Array.from({ length: schools.count }, () => 0.3 * random.normal());
  const gpa = people.gpa.map((z, i) => mark(1.2 * (z + leniency[schools.codes[i]]), 5, 10, 7.2));
  const exam = people.exam.map((z) => mark(0.75 * z, 0, 10, 6.3));
  const points = gpa.map((value, i) => rounded(0.6 * value + 0.4 * exam[i], 3));
  const marks = fieldExams(people, random);
  const weights = SUBJECTS.map((_, subject) =>
    Float64Array.from(supply.field, (field) =>
      CORE_SUBJECTS[field].includes(subject) || random.uniform() < 0.15 ? 0.2 : 0.1,
    ),
  );
  const track = people.field.map((field) => (fields[field].science ? 1 : 0));
  return {
    applicantColumns: [
      ["gpa", numberColumn(gpa)],
      ["exam", numberColumn(exam)],
      ["track", labelColumn(track, ["humanities", "science"])],
      ["highSchool", labelColumn(schools.codes, numbered("high-school-", schools.count))],
      ...SUBJECTS.map((name, k): [string, Column] => [`${name}Exam`, numberColumn(marks[k])]),
    ],
    programColumns: SUBJECTS.map((name, k) => [`${name}Weight`, numberColumn(weights[k])]),
    points,
    score(i, j) {
      let best = 0;
      let second = 0;
      for (let k = 0; k < marks.length; k++) {
        const gain = marks[k][i] >= FIELD_PASS_MARK ? weights[k][j] * marks[k][i] : 0;
        second = Math.max(second, Math.min(best, gain));
        best = Math.max(best, gain);
      }
      return rounded(points[i] + best + second, 3);
    },
    qualified: (i) => exam[i] >= PASS_MARK,
  };
}

/** 45,000 applicants, 450 programs, eight choices, and field exams weighted by program. */
export function catalonia(): Preset {
  const fields = fieldsOf([
    ["business", 17, -0.3, 0, false],
    ["engineering", 19, -1.5, -0.1, true],
    ["health", 12, 1.1, 0.5, true],
    ["social-science", 14, 0.5, -0.1, false],
    ["teaching", 11, 1.4, -0.1, false],
    ["humanities", 11, 0.5, -0.7, false],
    ["science", 8, 0, 0.4, true],
    ["law", 5, 0.3, 0.1, false],
    ["medicine", 3, 0.6, 1.7, true],
  ]);
  return {
    size: 45_000,
    programs: 450,
    institutions: 12,
    institutionColumn: "institution",
    seatsPerApplicant: 0.88,
    listCap: 8,
    femaleShare: 0.59,
    regions: regionsOf([
      ["barcelona", 73, 0, 0],
      ["tarragona", 11, -78, -30],
      ["girona", 10, 54, 66],
      ["lleida", 6, -128, 26],
    ]),
    spread: 14,
    reach: 25,
    fields,
    loyalty: 0.75,
    listLength: (random) => 1 + Math.floor(5.5 * random.exponential() ** 0.7),
    rules: (people, supply, random) => rules(fields, people, supply, random),
  };
}
