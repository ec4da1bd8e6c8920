import type { Random } from "@adm/core";
import { clamp, runningTotals } from "@adm/core/numeric";
import { SCHOOL_EFFECTS, SCHOOLS, YEARS } from "./calibration";

/** What a school's students share. */
export interface School {
  readonly id: string;
  /** How well off its families are, as a standard normal. */
  readonly intake: number;
  /** Its effect on the GPA in each year. */
  readonly grading: readonly number[];
  /** Its effect on exams in each year. */
  readonly coaching: readonly number[];
  /** The share of its graduates who sit the exam. */
  readonly takeUp: number;
}

export function drawSchool(index: number, random: Random): School {
  const intake = random.normal();
  const quality = random.normal();
  const grading = 0.13 * random.normal();
  const lasting = SCHOOL_EFFECTS.lasting * quality + SCHOOL_EFFECTS.intake * intake;
  const takeUp = 0.72 + 0.04 * intake + 0.035 * quality + 0.08 * random.normal();
  return {
    id: `S${String(index + 1).padStart(3, "0")}`,
    intake,
    grading: YEARS.map(() => grading + 0.09 * random.normal()),
    coaching: YEARS.map(() => lasting + SCHOOL_EFFECTS.yearly * random.normal()),
    takeUp: clamp(takeUp, 0.3, 0.98),
  };
}

/** For each year, the number of students with every grade in each school. The regular ones come first. */
export function drawEnrollment(scale: number, random: Random): Int32Array[] {
  const regular = SCHOOLS.regular * scale;
  const sizes = Array.from({ length: regular + SCHOOLS.small * scale }, (_, school) =>
    school < regular ? Math.exp(0.55 * random.normal()) : 0.35,
  );
  const leanYear = sizes.map((_, school) => (school < regular ? -1 : random.integer(YEARS.length)));
  return YEARS.map(({ complete }, year) => {
    const counts = Int32Array.from(sizes, (_, school) =>
      school < regular ? SCHOOLS.least : 2 + random.integer(SCHOOLS.least - 2),
    );
    const totals = runningTotals(
      sizes.map((size, school) =>
        leanYear[school] === year ? 0 : size * Math.exp(0.12 * random.normal()),
      ),
    );
    const placed = counts.reduce((sum, count) => sum + count);
    for (let i = placed; i < complete * scale; i++) counts[random.fromCumulative(totals)]++;
    return counts;
  });
}
