// A generated cohort with the columns that real rounds need.
import { createRandom, derive, type Table } from "@adm/core";
import { createMarket, type Rules } from "@adm/matching";
import { generateCohort } from "@adm/synth";

const LEVELS = 12;

/** Tiers, tie-breaks, a guarantee and joint families. */
export const SCHOOL_RULES: Rules = {
  tiers: ["sibling_at == school", "staff"],
  tieBreaks: ["exam", { score: "age", first: "lowest" }],
  guarantee: "current",
  families: { family: "family", school: "school", stage: "level", together: "together == 1" },
};

/**
 * Norway's generated cohort as a school round. 30% have siblings, half of those apply jointly, and
 * 20% have a guaranteed place at their last choice. Every school has a program for each of 12 levels
 * with a twelfth of the seats, or with `shared` one program for all levels.
 */
export function schoolRound(
  size: number,
  shared = false,
): Record<"applicants" | "programs" | "applications", Table> {
  const cohort = generateCohort({ preset: "norway", size });
  const { listStart, program, programIds, seats } = createMarket(cohort);
  const random = createRandom(1, "school round");
  const each = <Value>(draw: (a: number) => Value): Value[] =>
    Array.from({ length: size }, (_, a) => draw(a));
  const levels = shared ? 1 : LEVELS;
  const level = each(() => random.integer(LEVELS));
  const family = each(() => (random.uniform() < 0.3 ? random.integer(Math.ceil(size / 7)) : NaN));
  const idAt = (c: number, a: number): string => `${programIds[program[c]]}/${level[a] % levels}`;
  const ids = each((a) =>
    Array.from(program.subarray(listStart[a], listStart[a + 1]), (_, i) =>
      idAt(listStart[a] + i, a),
    ),
  );
  const programs = programIds.flatMap((school, p) =>
    Array.from({ length: levels }, (_, k) => ({
      program: `${school}/${k}`,
      school,
      seats: Math.round(seats[p] / levels),
    })),
  );
  return {
    programs: derive(programs, {}),
    applications: derive(cohort.applications, { program: ids.flat() }),
    applicants: derive(cohort.applicants, {
      level,
      family,
      together: family.map((number) => number % 2 || 0),
      staff: each(() => Number(random.uniform() < 0.02)),
      sibling_at: each((a) => (random.uniform() < 0.1 ? programIds[program[listStart[a]]] : null)),
      current: each((a) => (random.uniform() < 0.2 ? (ids[a].at(-1) ?? null) : null)),
    }),
  };
}
