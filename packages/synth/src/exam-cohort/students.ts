import type { Cell, Random } from "@adm/core";
import { clamp, logistic, rounded } from "@adm/core/numeric";
import { FEMALE, LUCK, PARENTS, PROGRAMS, SUBJECTS, TRACKS, YEARS } from "./calibration";
import type { School } from "./schools";

const EDUCATION = ["middle school", "high school", "college"];
const OCCUPATIONS = ["not working", "blue collar", "services", "manager"];
export const ELECTIVES = /* @__PURE__ */ (() => [
  ...new Set(TRACKS.flatMap((track) => track.electives)),
])();

/** A student before the exam: what the files record, and what the exam will depend on besides. */
export interface Student {
  readonly record: Record<string, Cell>;
  /** The effects of gender, track, parents and school on the two exam scores. */
  readonly exam: number;
  readonly total: number;
  /** Multiplies the luck of the day on each score. */
  readonly noise: { readonly exam: number; readonly total: number };
}

/** A whole grade from 5 to 10, from a standard score. */
function gradeOf(score: number): number {
  return clamp(Math.round(6.75 + 1.45 * score), 5, 10);
}

function drawParents(
  school: School,
  random: Random,
): { steps: number; level: "low" | "average" | "high"; record: Record<string, Cell> } {
  const family = 0.4 * school.intake + 0.74 * random.normal();
  const [mother, father] = [0, 1].map(() => {
    const standing = family + 0.54 * random.normal();
    const job = 0.6 * standing + 0.8 * random.normal();
    return {
      education: Number(standing > -0.34) + Number(standing > 0.6),
      occupation: OCCUPATIONS[Number(job > -1.1) + Number(job > -0.2) + Number(job > 1)],
    };
  });
  const steps = mother.education + father.education;
  const known = random.uniform() > PARENTS.unknown;
  const level = steps === 0 ? "low" : steps >= 3 ? "high" : "average";
  const record = {
    parentEducation: known ? level : null,
    motherEducation: known ? EDUCATION[mother.education] : "unknown",
    fatherEducation: known ? EDUCATION[father.education] : "unknown",
    motherOccupation: mother.occupation,
    fatherOccupation: father.occupation,
  };
  return { steps: steps - 1.9, level, record };
}

/** A postal code near a school. Neighboring schools share codes. */
export function drawPostalCode(school: number, random: Random): string {
  return String(8001 + Math.floor(school * 0.7) + random.integer(3)).padStart(5, "0");
}

export function drawStudent(
  school: School,
  index: number,
  period: number,
  random: Random,
): Student {
  const { year, inflation } = YEARS[period];
  const female = random.uniform() < FEMALE.share;
  const gender = Number(female) - FEMALE.share;
  const pick = random.uniform();
  const track = TRACKS[Number(pick > TRACKS[0].share) + Number(pick > 1 - TRACKS[2].share)];
  const parents = drawParents(school, random);
  const ability =
    FEMALE.gpa * gender +
    track.gpa -
    0.15 +
    PARENTS.gpa * parents.steps +
    school.grading[period] +
    0.96 * random.normal();
  const gpa = 5 + 5 * logistic(1.1 * ability - 0.62 + inflation);
  const standing = (gpa - 6.9) / 1.05;
  const follow = (loading: number, shift: number): number =>
    gradeOf(loading * standing + shift + Math.sqrt(1 - loading ** 2) * random.normal());
  const record: Record<string, Cell> = {
    student: null,
    year,
    school: school.id,
    track: track.name,
    gender: female ? "female" : "male",
    birthDate: new Date(Date.UTC(year - 18, 0, 1 + random.integer(365))).toISOString().slice(0, 10),
    nationality: random.uniform() < 0.94 ? "Spanish" : "other",
    postalCode: drawPostalCode(index, random),
    ...parents.record,
    gpa: rounded(gpa, 2),
  };
  for (const { name, loading, female, background } of SUBJECTS)
    record[name] = follow(loading, female * gender + (background * parents.steps) / 1.5);
  const flair = 0.3 * random.normal();
  const grades = track.electives.map(() => follow(0.78, flair));
  record.trackSubjects = grades.reduce((sum, grade) => sum + grade) / grades.length;
  for (const name of ELECTIVES) record[name] = null;
  for (const [j, name] of track.electives.entries()) record[name] = grades[j];
  const programs = PROGRAMS.filter((program) => TRACKS[program.track] === track);
  record.firstChoice = programs[random.integer(programs.length)].name;
  const effectOn = (score: "exam" | "total"): number =>
    FEMALE[score] * gender +
    track[score] +
    PARENTS[score] * parents.steps +
    school.coaching[period];
  const luckOn = (score: "exam" | "total"): number =>
    LUCK[score][parents.level] * LUCK[score][female ? "female" : "male"];
  const noise = { exam: luckOn("exam"), total: luckOn("total") };
  return { record, exam: effectOn("exam"), total: effectOn("total"), noise };
}
