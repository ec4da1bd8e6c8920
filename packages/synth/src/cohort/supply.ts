import type { Random } from "@adm/core";
import { argsort, normalQuantile, runningTotals } from "@adm/core/numeric";
import type { Cities } from "./cities";
import type { Bundles, Country } from "./country";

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
  /** The same for its institution alone. */
  readonly campusPrestige: Float64Array;
}

/** The draws of a country whose programs are not bundles. Each field is then one major. */
const UNBUNDLED: Bundles = {
  majors: 0,
  majorSpread: 0,
  institutionSpread: 0.5,
  fieldPrestige: 1,
  sizePrestige: 0,
  ownPrestige: 0.45,
  scarcity: 0,
};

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

function drawCampuses(cities: Cities, count: number, spread: number, random: Random): Campus[] {
  return Array.from({ length: count }, (_, i) => {
    const city = evenly(cities.people, i, count);
    const prestige =
      0.5 * random.normal() + (cities.region[city] === 0 ? 0.3 : 0) - 0.15 * cities.size[city];
    return { city, prestige, size: Math.exp(0.6 * prestige + spread * random.normal()) };
  });
}

/**
 * Picks `count` different pairs, each as major × institutions + institution, with chances that follow
 * both sizes. Every major gets a sixth of an even share, and one program at least if there are enough.
 */
function drawBundles(
  logSizes: readonly number[],
  campuses: readonly Campus[],
  count: number,
  random: Random,
): Int32Array {
  const even = count / logSizes.length;
  const least = even < 3 ? 0 : Math.max(1, Math.floor(even / 6));
  // The least of exponential waits at these rates are a weighted sample without replacement.
  const waits = new Float64Array(logSizes.length * campuses.length);
  logSizes.forEach((logSize, m) => {
    const own = campuses.map(({ size }) => random.exponential() / (size * Math.exp(logSize)));
    for (const k of argsort(own).subarray(0, least)) own[k] = 0;
    waits.set(own, m * campuses.length);
  });
  const picked = argsort(waits);
  return random.permutation(count).map((k) => picked[k]);
}

/** Splits `total` seats unevenly, with at least one to a program. */
function drawSeats(logSizes: Float64Array, total: number, random: Random): Int32Array {
  const count = logSizes.length;
  const totals = runningTotals(logSizes.map((size) => Math.exp(size + 0.6 * random.normal())));
  const upTo = totals.map((sum) =>
    Math.round((Math.max(total - count, 0) * sum) / totals[count - 1]),
  );
  return Int32Array.from(upTo, (sum, j) => 1 + sum - (j > 0 ? upTo[j - 1] : 0));
}

/** The numbers of majors and of institutions that go with `programs` programs. */
export function usualCounts(
  country: Country,
  programs: number,
): { majors: number; institutions: number } {
  const { bundles, fields } = country;
  const scale = programs / country.programs;
  return {
    majors: Math.max(
      fields.length,
      Math.round((bundles?.majors ?? 0) * Math.sqrt(Math.min(scale, 1))),
    ),
    institutions: Math.max(
      3,
      Math.round(country.institutions * (bundles ? scale : Math.sqrt(scale))),
    ),
  };
}

/** Draws the programs, which have `totalSeats` between them. */
export function drawSupply(
  country: Country,
  cities: Cities,
  totalSeats: number,
  { count, majors, institutions }: Pick<Supply, "count" | "majors" | "institutions">,
  random: Random,
): Supply {
  const shape = country.bundles ?? UNBUNDLED;
  const inField = runningTotals(country.fields.map(({ share }) => share));
  const majorField = Array.from({ length: majors }, (_, m) =>
    country.bundles ? evenly(inField, m, majors) : m,
  );
  const standing = majorField.map(
    (field) => country.fields[field].prestige + 0.3 * random.normal(),
  );
  const logSize = country.bundles
    ? Array.from(random.permutation(majors), (k) => normalQuantile((k + 0.5) / majors))
    : majorField.map(() => random.normal());
  const majorPrestige = standing.map(
    (value, m) => shape.fieldPrestige * value + shape.sizePrestige * (logSize[m] - 1),
  );
  const campuses = drawCampuses(cities, institutions, shape.institutionSpread, random);
  const offered =
    country.bundles &&
    drawBundles(
      logSize.map((z) => shape.majorSpread * z),
      campuses,
      count,
      random,
    );
  const byCampus = runningTotals(campuses.map((campus) => campus.size));

  const [field, major, institution, city, region] = [0, 0, 0, 0, 0].map(
    () => new Int32Array(count),
  );
  const [x, y, prestige] = [0, 0, 0].map(() => new Float64Array(count));
  for (let j = 0; j < count; j++) {
    major[j] = offered ? Math.floor(offered[j] / institutions) : evenly(inField, j, count);
    institution[j] = offered ? offered[j] % institutions : random.fromCumulative(byCampus);
    const campus = campuses[institution[j]];
    field[j] = majorField[major[j]];
    city[j] = campus.city;
    [region[j], x[j], y[j]] = [cities.region[city[j]], cities.x[city[j]], cities.y[city[j]]];
    prestige[j] = majorPrestige[major[j]] + campus.prestige + shape.ownPrestige * random.normal();
  }
  const seats = drawSeats(
    prestige.map((value) => -shape.scarcity * value),
    totalSeats,
    random,
  );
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
    campusPrestige: Float64Array.from(institution, (k) => campuses[k].prestige),
  };
}
