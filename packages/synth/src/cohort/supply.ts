import type { Random } from "@adm/core";
import { runningTotals } from "@adm/core/numeric";
import type { Cities } from "./cities";
import type { Country } from "./country";

/** The programs on offer. */
export interface Supply {
  readonly count: number;
  readonly seats: Int32Array;
  readonly field: Int32Array;
  /** Each program's major, and how many there are; a country without majors has one to a field. */
  readonly major: Int32Array;
  readonly majors: number;
  readonly institution: Int32Array;
  readonly institutions: number;
  readonly city: Int32Array;
  readonly region: Int32Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** How sought after each program is, roughly as a standard score. */
  readonly prestige: Float64Array;
}

interface Campus {
  readonly city: number;
  readonly prestige: number;
  readonly size: number;
}

/** The position in `totals` at which the `i`th of `count` evenly spaced points falls. */
function evenly(totals: Float64Array, i: number, count: number): number {
  const point = ((i + 0.5) / count) * totals[totals.length - 1];
  return totals.findIndex((total) => total > point);
}

function drawCampuses(cities: Cities, count: number, random: Random): Campus[] {
  return Array.from({ length: count }, (_, i) => {
    const city = evenly(cities.people, i, count);
    const prestige =
      0.5 * random.normal() + (cities.region[city] === 0 ? 0.3 : 0) - 0.15 * cities.size[city];
    return { city, prestige, size: Math.exp(0.6 * prestige + 0.5 * random.normal()) };
  });
}

/** Splits `total` seats unevenly, with at least one to a program. */
function drawSeats(count: number, total: number, random: Random): Int32Array {
  const totals = runningTotals(
    Array.from({ length: count }, () => Math.exp(0.6 * random.normal())),
  );
  const upTo = totals.map((sum) =>
    Math.round((Math.max(total - count, 0) * sum) / totals[count - 1]),
  );
  return Int32Array.from(upTo, (sum, j) => 1 + sum - (j > 0 ? upTo[j - 1] : 0));
}

/** Draws `count` programs with seats for a cohort of `size`. */
export function drawSupply(
  country: Country,
  cities: Cities,
  size: number,
  count: number,
  random: Random,
): Supply {
  const scale = count / country.programs;
  const inField = runningTotals(country.fields.map(({ share }) => share));
  const majors = Math.max(
    country.fields.length,
    Math.round((country.majors ?? 0) * Math.sqrt(Math.min(scale, 1))),
  );
  const majorField = Array.from({ length: majors }, (_, m) =>
    country.majors ? evenly(inField, m, majors) : m,
  );
  const majorPrestige = majorField.map(
    (field) => country.fields[field].prestige + 0.3 * random.normal(),
  );
  const byMajor = runningTotals(majorField.map(() => Math.exp(1.1 * random.normal())));
  const institutions = Math.max(
    3,
    Math.round(country.institutions * (country.majors ? scale : Math.sqrt(scale))),
  );
  const campuses = drawCampuses(cities, institutions, random);
  const byCampus = runningTotals(campuses.map((campus) => campus.size));

  const [field, major, institution, city, region] = [0, 0, 0, 0, 0].map(
    () => new Int32Array(count),
  );
  const [x, y, prestige] = [0, 0, 0].map(() => new Float64Array(count));
  const offered = new Set<number>();
  for (let j = 0; j < count; j++) {
    do {
      major[j] = country.majors ? random.fromCumulative(byMajor) : evenly(inField, j, count);
      institution[j] = random.fromCumulative(byCampus);
    } while (country.majors && offered.has(major[j] * institutions + institution[j]));
    offered.add(major[j] * institutions + institution[j]);
    const campus = campuses[institution[j]];
    field[j] = majorField[major[j]];
    city[j] = campus.city;
    [region[j], x[j], y[j]] = [cities.region[city[j]], cities.x[city[j]], cities.y[city[j]]];
    prestige[j] = majorPrestige[major[j]] + campus.prestige + 0.45 * random.normal();
  }
  const seats = drawSeats(count, Math.round(size * country.seatsPerApplicant), random);
  return {
    count,
    seats,
    field,
    major,
    majors,
    institution,
    institutions,
    city,
    region,
    x,
    y,
    prestige,
  };
}
