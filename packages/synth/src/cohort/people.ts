import type { Random } from "@adm/core";
import { runningTotals } from "@adm/core/numeric";
import type { Cities } from "./cities";
import type { Country } from "./country";

export const GENDERS = ["male", "female"];
export const INCOMES = ["low", "middle", "high"];

/** Applicants before any country's scales: groups as codes, and abilities as standard scores. */
export interface People {
  readonly size: number;
  readonly female: Int32Array;
  readonly income: Int32Array;
  readonly region: Int32Array;
  readonly city: Int32Array;
  /** The favorite field. */
  readonly field: Int32Array;
  /** What grades and exams measure with noise, and what decides study outcomes. */
  readonly ability: Float64Array;
  readonly gpa: Float64Array;
  readonly exam: Float64Array;
}

/** Running totals of the fields' chances for each gender and for three levels of ability. */
function fieldChances({ fields }: Country): Float64Array[][] {
  return [-0.5, 0.5].map((gender) =>
    [-1.1, 0, 1.1].map((ability) =>
      runningTotals(
        fields.map(
          ({ share, women, prestige }) =>
            share * Math.exp(gender * women + 0.6 * ability * prestige),
        ),
      ),
    ),
  );
}

/**
 * Draws the applicants. The gaps follow Arenas, Calsamiglia and Loviglio's Catalan data: women are
 * ahead on grades and not on exams, and the gap by family background is wider on exams.
 */
export function drawPeople(country: Country, cities: Cities, size: number, random: Random): People {
  const [female, income, region, city, field] = [0, 0, 0, 0, 0].map(() => new Int32Array(size));
  const [ability, gpa, exam] = [0, 0, 0].map(() => new Float64Array(size));
  const fields = fieldChances(country);
  for (let i = 0; i < size; i++) {
    city[i] = random.fromCumulative(cities.people);
    region[i] = cities.region[city[i]];
    female[i] = random.uniform() < country.femaleShare ? 1 : 0;
    // The first region holds the capital, and is richer.
    const wealth = random.normal() + (region[i] === 0 ? 0.2 : -0.1);
    income[i] = wealth < -0.6 ? 0 : wealth < 0.55 ? 1 : 2;
    const background = income[i] - 1;
    const gender = female[i] - country.femaleShare;
    ability[i] = 0.2 * background + 0.98 * random.normal();
    gpa[i] = 0.88 * ability[i] + 0.22 * gender + 0.46 * random.normal();
    exam[i] = 0.85 * ability[i] + 0.09 * background - 0.05 * gender + 0.5 * random.normal();
    const level = ability[i] < -0.43 ? 0 : ability[i] < 0.43 ? 1 : 2;
    field[i] = random.fromCumulative(fields[female[i]][level]);
  }
  return { size, female, income, region, city, field, ability, gpa, exam };
}
