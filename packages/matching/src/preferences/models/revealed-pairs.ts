import { AdmError, type Table, type TextColumn } from "@adm/core";
import {
  checked,
  levelsOf,
  optionsSchema,
  plural,
  labelColumn,
  tableOf,
} from "@adm/core/authoring";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { readCohort } from "../design/cohort";
import type { PairSpace } from "../design/pair-space";

const MOST_PAIRS = 100_000_000;

/** The programs' columns that name the two sides of the bundle. */
export interface Dimensions {
  /** `"major"` by default. */
  readonly major?: string;
  /** `"school"` by default. */
  readonly school?: string;
}

/** Each program's major and school as codes. */
export interface Bundles {
  readonly major: Int32Array;
  readonly school: Int32Array;
  readonly majors: readonly string[];
  readonly schools: readonly string[];
}

export function dimensionEntries(): Record<
  keyof Dimensions,
  v.OptionalSchema<v.StringSchema<undefined>, string>
> {
  return { major: v.optional(v.string(), "major"), school: v.optional(v.string(), "school") };
}

export function readBundles(space: PairSpace, names: Required<Dimensions>): Bundles {
  const major = levelsOf(space.programs, names.major);
  const school = levelsOf(space.programs, names.school);
  space.refuseBlanks(
    [names.major, names.school].filter((name) => !space.applicants.columns.has(name)),
    "program",
  );
  return { major: major.codes, school: school.codes, majors: major.labels, schools: school.labels };
}

/**
 * Whether two programs share a school or a major, but not both. The taste shock for what they share then
 * cancels, and the gap between the other two taste shocks is logistic.
 */
export function shareOneSide({ major, school }: Bundles, a: number, b: number): boolean {
  return (major[a] === major[b]) !== (school[a] === school[b]);
}

/** Visits each pair of a list that shares one side, or every pair without `bundles`, and counts them. */
export function forRevealedPairs(
  bundles: Bundles | undefined,
  list: Int32Array,
  visit: (higher: number, lower: number) => void,
): number {
  let count = 0;
  for (let s = 0; s < list.length; s++) {
    for (let t = s + 1; t < list.length; t++) {
      if (bundles && !shareOneSide(bundles, list[s], list[t])) continue;
      visit(list[s], list[t]);
      count++;
    }
  }
  return count;
}

/**
 * The comparisons that lists reveal within a school and within a major, by Definitions 1 and 2 of
 * Ekbatani's "Cost of Strategic Play in Centralized School Choice Mechanisms".
 *
 * Each row has `applicant`; `within`, which is "school" or "major"; `shared`, that school or major;
 * `preferred` and `over`, the two majors or schools; and their programs, `higher` and `lower`.
 */
export function revealedPairs(
  cohort: MarketData,
  options: Dimensions = {},
): Table<
  Record<"applicant" | "within" | "shared" | "preferred" | "over" | "higher" | "lower", string>
> {
  const names = checked(optionsSchema(dimensionEntries()), options, "revealedPairs");
  const { market, space } = readCohort(cohort);
  const bundles = readBundles(space, names);
  const { listStart, program, applicantIds } = market;
  const walk = (visit: (a: number, higher: number, lower: number) => void): void =>
    applicantIds.forEach((_, a) =>
      forRevealedPairs(bundles, program.subarray(listStart[a], listStart[a + 1]), (j, k) =>
        visit(a, j, k),
      ),
    );
  let count = 0;
  walk(() => count++);
  if (count > MOST_PAIRS)
    throw new AdmError(
      "limit-exceeded",
      `revealedPairs: ${plural(count, "pair")} are past the limit of 100 million.`,
    );
  const [applicant, higher, lower] = [0, 1, 2].map(() => new Int32Array(count));
  let row = 0;
  walk((a, j, k) => {
    applicant[row] = a;
    higher[row] = j;
    lower[row++] = k;
  });
  const labels = [...new Set([...bundles.majors, ...bundles.schools])];
  const position = new Map(labels.map((label, code) => [label, code]));
  const school = bundles.school.map((code) => position.get(bundles.schools[code]) as number);
  const within = higher.map((j, at) => (school[j] === school[lower[at]] ? 0 : 1));
  const side = (programs: Int32Array, isShared: number): TextColumn =>
    labelColumn(
      programs.map((j, at) => (within[at] === isShared ? bundles.major[j] : school[j])),
      labels,
    );
  return tableOf({
    applicant: labelColumn(applicant, applicantIds),
    within: labelColumn(within, ["school", "major"]),
    shared: side(higher, 1),
    preferred: side(higher, 0),
    over: side(lower, 0),
    higher: labelColumn(higher, market.programIds),
    lower: labelColumn(lower, market.programIds),
  });
}
