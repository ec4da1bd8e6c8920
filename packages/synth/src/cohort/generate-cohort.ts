import { AdmError, type Column, createRandom, type Random, type Seed, Table } from "@adm/core";
import {
  checked,
  finiteNumber,
  idColumn,
  labelColumn,
  numberColumn,
  numbered,
  optionsSchema,
  plural,
  seedOption,
  takeColumn,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { argsort } from "@adm/core/numeric";
import type { Lists } from "../lists/lists";
import { drawChoices } from "./choices";
import { type Cities, CITY_SIZES, drawCities } from "./cities";
import type { GeneratedCohort } from "./cohort";
import { drawFirstYear } from "./first-year";
import { pastYearColumns } from "./past-year";
import { drawPeople, GENDERS, INCOMES, type People } from "./people";
import type { Preset, Rules } from "./preset";
import { catalonia } from "./presets/catalonia";
import { iran } from "./presets/iran";
import { norway } from "./presets/norway";
import { drawSupply, type Supply, usualCounts } from "./supply";

const PRESETS = { norway, iran, catalonia };
const MOST_APPLICANTS = 10_000_000;
const MOST_PROGRAMS = 50_000;
const MOST_APPLICATIONS = 200_000_000;

/** Options of {@link generateCohort}. */
export interface CohortOptions {
  /** The admissions system to resemble; `"norway"` by default. */
  readonly preset?: "norway" | "iran" | "catalonia";
  /** The number of applicants, up to 10 million. By default 180,000, 71,918 and 45,000. */
  readonly size?: number;
  /** The number of programs. By default 2,000, 8,000 and 450, and fewer for a smaller cohort. */
  readonly programs?: number;
  /** The number of institutions. By default it follows the number of programs. */
  readonly institutions?: number;
  /** The seats on offer for each applicant; by default as in the preset's country. Each program has one at least. */
  readonly seatsPerApplicant?: number;
  /** The longest list allowed. By default 10, 100 and 8. */
  readonly listCap?: number;
  /** The same seed gives the same cohort. */
  readonly seed?: Seed;
}

/** Applicants from the most points to the fewest, and each one's position in that order. */
function byPoints(points: Float64Array): { order: Int32Array; place: Int32Array } {
  const order = argsort(points.map((value) => -value));
  const place = new Int32Array(order.length);
  for (let position = 0; position < order.length; position++) place[order[position]] = position;
  return { order, place };
}

function listStarts(preset: Preset, place: Int32Array, cap: number, random: Random): Int32Array {
  const start = new Int32Array(place.length + 1);
  for (let i = 0; i < place.length; i++) {
    start[i + 1] = start[i] + Math.min(preset.listLength(random, 1 - place[i] / place.length), cap);
    if (start[i + 1] > MOST_APPLICATIONS) {
      const most = plural(MOST_APPLICATIONS, "application");
      throw new AdmError(
        "limit-exceeded",
        `generateCohort: the cohort would have over ${most}. Lower "size" or "listCap".`,
      );
    }
  }
  return start;
}

function applicantTable(
  preset: Preset,
  cities: Cities,
  people: People,
  rules: Rules,
  place: Int32Array,
  ids: string[],
): Table {
  const columns: (readonly [string, Column])[] = [
    ["applicant", idColumn(ids)],
    ["gender", labelColumn(people.female, GENDERS)],
    ["income", labelColumn(people.income, INCOMES)],
    [
      "region",
      labelColumn(
        people.region,
        preset.regions.map(({ name }) => name),
      ),
    ],
    ...rules.applicantColumns,
    ["city", labelColumn(people.city, numbered("city-", cities.x.length))],
    [
      "citySize",
      labelColumn(
        people.city.map((city) => cities.size[city]),
        CITY_SIZES,
      ),
    ],
    ["homeX", takeColumn(numberColumn(cities.x), people.city)],
    ["homeY", takeColumn(numberColumn(cities.y), people.city)],
  ];
  if (rules.nationalRank)
    columns.push(["nationalRank", numberColumn(place.map((position) => position + 1))]);
  return new Table(columns, { name: "applicants" });
}

function programTable(
  preset: Preset,
  cities: Cities,
  supply: Supply,
  own: Rules["programColumns"],
  ids: string[],
): Table {
  const institutions = numbered(`${preset.institutionColumn}-`, supply.institutions);
  return new Table(
    [
      ["program", idColumn(ids)],
      ["seats", numberColumn(supply.seats)],
      [
        "field",
        labelColumn(
          supply.field,
          preset.fields.map(({ name }) => name),
        ),
      ],
      [preset.institutionColumn, labelColumn(supply.institution, institutions)],
      ...own,
      [
        "campusRegion",
        labelColumn(
          supply.region,
          preset.regions.map(({ name }) => name),
        ),
      ],
      ["campusCity", labelColumn(supply.city, numbered("city-", cities.x.length))],
      ["campusX", numberColumn(supply.x)],
      ["campusY", numberColumn(supply.y)],
    ],
    { name: "programs" },
  );
}

function applicationTable(
  { start, program }: Lists,
  rules: Rules,
  place: Int32Array,
  ids: { applicants: string[]; programs: string[] },
): Table {
  const applicant = new Int32Array(program.length);
  const rank = new Uint16Array(program.length);
  const score = new Float64Array(program.length);
  const qualified = new Uint8Array(program.length);
  for (let i = 0; i < place.length; i++) {
    for (let at = start[i]; at < start[i + 1]; at++) {
      applicant[at] = i;
      rank[at] = at - start[i] + 1;
      score[at] = rules.score(i, program[at], place[i]);
      qualified[at] = rules.qualified(i, program[at]) ? 1 : 0;
    }
  }
  return new Table(
    [
      ["applicant", labelColumn(applicant, ids.applicants)],
      ["program", labelColumn(program, ids.programs)],
      ["rank", numberColumn(rank)],
      ["score", numberColumn(score)],
      ["qualified", numberColumn(qualified)],
    ],
    { name: "applications" },
  );
}

/**
 * Generates a cohort that resembles a national admissions system: correlated grades and exams, gaps
 * by gender and income, sought-after programs, and tastes for a field and for staying near home.
 * No real person's data goes into it, and its figures say nothing about the real country.
 *
 * Every preset gives applicants `gender`, `income`, `region`, `gpa`, `exam`, `homeX` and `homeY`;
 * programs `seats`, `field`, `campusRegion`, `campusX` and `campusY` (kilometers); and applications
 * the country's own `score` and whether the applicant is `qualified`. Each adds what its rules read.
 *
 * @example
 * const { applicants, programs, applications } = generateCohort({ preset: "norway", size: 20_000 });
 */
export function generateCohort(options: CohortOptions = {}): GeneratedCohort {
  const schema = optionsSchema({
    preset: v.optional(v.picklist(["norway", "iran", "catalonia"]), "norway"),
    size: v.optional(wholeNumber(1, MOST_APPLICANTS)),
    programs: v.optional(wholeNumber(1, MOST_PROGRAMS)),
    institutions: v.optional(wholeNumber(1, MOST_PROGRAMS)),
    seatsPerApplicant: v.optional(finiteNumber(0, 100)),
    listCap: v.optional(wholeNumber(1)),
    seed: seedOption(),
  });
  const given = checked(schema, options, "generateCohort");
  const preset = PRESETS[given.preset]();
  const size = given.size ?? preset.size;
  const count =
    given.programs ??
    Math.max(5, Math.round(preset.programs * Math.min(size / preset.size, 1) ** 0.75));
  const { majors, institutions: usual } = usualCounts(preset, count);
  const { institutions = usual } = given;
  if (preset.bundles && count > majors * institutions) {
    const message = `generateCohort: ${plural(count, "program")} need at least ${plural(Math.ceil(count / majors), "institution")}.`;
    throw new AdmError("invalid-option", message);
  }
  const stream = (purpose: string): Random => createRandom(given.seed, `cohort ${purpose}`);

  const cities = drawCities(preset, stream("cities"));
  const people = drawPeople(preset, cities, size, stream("people"));
  const supply = drawSupply(
    preset,
    cities,
    Math.round(size * (given.seatsPerApplicant ?? preset.seatsPerApplicant)),
    { count, majors, institutions },
    stream("programs"),
  );
  const rules = preset.rules(people, supply, stream("rules"));
  const { order, place } = byPoints(rules.points);
  const start = listStarts(
    preset,
    place,
    Math.min(given.listCap ?? preset.listCap, count),
    stream("lengths"),
  );
  const lists = drawChoices(preset, people, supply, place, start, stream("choices"));
  const ranked = { order, lists, rules };
  const past = rules.nationalRank ? pastYearColumns(ranked, supply, stream("past year")) : [];
  const ids = {
    applicants: numbered("A", size),
    programs: Array.from(supply.field, (field, j) => `${preset.fields[field].name}-${j + 1}`),
  };
  return {
    applicants: applicantTable(preset, cities, people, rules, place, ids.applicants),
    programs: programTable(
      preset,
      cities,
      supply,
      [...rules.programColumns, ...past],
      ids.programs,
    ),
    applications: applicationTable(lists, rules, place, ids),
    outcomes: drawFirstYear({ ...ranked, people, supply }, ids, stream("outcomes")),
  };
}
