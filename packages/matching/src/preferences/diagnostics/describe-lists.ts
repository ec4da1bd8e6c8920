import { AdmError, type Data, type ListDescription, type Nesting, type Table } from "@adm/core";
import {
  checked,
  columnOf,
  dataSchema,
  formatPercent,
  formatTable,
  groupRows,
  levelsOf,
  numbersOf,
  optionsSchema,
  Printable,
  tableOfRows,
  wholeNumber,
} from "@adm/core/authoring";
import { mean, quantileBands, standardDeviation } from "@adm/core/numeric";
import { FEWEST_PEOPLE, poolSmallGroups, roundOutward } from "@adm/core/formula";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { readAllocation } from "../../allocation/audit/official-seating";
import { valuesAt } from "../../allocation/market/market-tables";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { type CohortLists, nationalRanks, readCohort, requireSeats } from "../design/cohort";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import type { PersonColumn } from "../models/rank-ordered-logit";
import { type Dimensions, readBundles } from "../models/revealed-pairs";
import { placeByRank } from "../strategy/usual-beliefs";
import {
  type ApplicantGroup,
  frequencies,
  listLengths,
  profileRows,
  profileTable,
  usualVariables,
  valuesOfChoices,
} from "./list-profiles";
import { nestingOf, spreadOver } from "./nesting";

const CALLER = "describeLists";

/** Options of {@link describeLists}. Nesting is measured if the programs have a major and a school. */
export interface DescribeListsOptions<Name extends string = string> extends Dimensions {
  /** The longest list allowed; by default the longest there is. */
  readonly cap?: number;
  /** The applicants' column of national ranks, as in `strategicLists`. */
  readonly examRank?: Name;
  /** The number of equal bands of rank; 10 by default. With 1, no rank is needed. */
  readonly bands?: number;
  /** Who was placed where: `applicant` and `program`. By default deferred acceptance runs on the lists. */
  readonly placements?: Data;
  /** Columns of the applicants to add to the summary. */
  readonly characteristics?: readonly Name[];
  /** Columns of the programs, pairs or applications to follow along the lists; by default `distance` and `selectivity`, where they exist. */
  readonly variables?: readonly string[];
  /** Columns of an applicant and a program together, as in `rankOrderedLogit`. */
  readonly pairs?: PairColumns;
}

/** The result of {@link describeLists}. */
export class DescribedLists extends Printable implements ListDescription {
  declare readonly summary: ListDescription["summary"];
  declare readonly cap: number;
  declare readonly capBinds: number;
  declare readonly lengths: ListDescription["lengths"];
  declare readonly received: ListDescription["received"];
  declare readonly byRank: ListDescription["byRank"];
  declare readonly profiles: ListDescription["profiles"];
  declare readonly nesting?: Nesting;

  /** @internal */
  constructor(
    description: ListDescription,
    /** The summary as it prints: small groups are pooled, and each range is rounded outward. */
    readonly shownSummary: ListDescription["summary"],
  ) {
    super();
    Object.assign(this, description);
  }

  /** The description with `shownSummary` as its summary. */
  toJSON(): object {
    const { shownSummary, ...description } = this;
    return { ...description, summary: shownSummary };
  }

  override toString(): string {
    const percent = (share: number): string => formatPercent(share, 3);
    const parts = [
      formatTable(this.shownSummary),
      `The cap of ${this.cap} binds for ${percent(this.capBinds)}.`,
      formatTable(this.byRank),
    ];
    if (this.nesting) {
      const { sameMajor, sameSchool, shares } = this.nesting;
      parts.push(
        `The first two choices have the same major for ${percent(sameMajor)}, and the same school for ${percent(sameSchool)}.`,
      );
      parts.push(
        `Shares who list one major, or one school, n times or more:\n${formatTable(shares, 9)}`,
      );
    }
    return parts.join("\n\n");
  }
}

/** A range whose ends are nobody's own, and whole if the values are. */
function shownRange(values: Float64Array): { min: number; max: number } {
  const { min, max } = roundOutward(values);
  return values.every(Number.isInteger)
    ? { min: Math.floor(min), max: Math.ceil(max) }
    : { min, max };
}

function summarize(
  variables: readonly [string, Float64Array][],
  isShown: boolean,
): ListDescription["summary"] {
  const rows = variables.map(([variable, all]) => {
    const known = all.filter((value) => !Number.isNaN(value)).sort();
    const values = isShown && known.length < FEWEST_PEOPLE ? known.subarray(0, 0) : known;
    const exact = { min: values[0] ?? NaN, max: values.at(-1) ?? NaN };
    const range = isShown && values.length > 0 ? shownRange(values) : exact;
    return { variable, mean: mean(values), standardDeviation: standardDeviation(values), ...range };
  });
  return tableOfRows(["variable", "mean", "standardDeviation", "min", "max"], rows);
}

/** A column of numbers as it is, and one of text as an indicator for each level. */
function characteristic(
  applicants: Table,
  name: string,
  isShown: boolean,
): [string, Float64Array][] {
  if (columnOf(applicants, name).kind === "number") return [[name, numbersOf(applicants, name)]];
  const levels = levelsOf(applicants, name);
  const { codes, labels } = isShown ? poolSmallGroups(levels) : levels;
  if (labels.length > 100)
    throw new AdmError(
      "limit-exceeded",
      `${CALLER}: "${name}" has ${labels.length} levels, past the limit of 100 for a characteristic.`,
    );
  return labels.map((label, level) => [
    `${name}[${label}]`,
    Float64Array.from(codes, (code) => (code < 0 ? NaN : +(code === level))),
  ]);
}

function placementsOf(cohort: CohortLists, placements?: Data, ranks?: Float64Array): Int32Array {
  if (placements) return readAllocation(cohort.market, placements);
  requireSeats(cohort, CALLER);
  const hasScores = !cohort.market.lotteryOnly?.every(Boolean);
  return (ranks && !hasScores ? placeByRank(cohort, ranks) : deferredAcceptance(cohort.market))
    .program;
}

function groupsOf(lengths: Float64Array, cap: number, ranks?: Float64Array): ApplicantGroup[] {
  const third = ranks && quantileBands(ranks, 3);
  return [
    { name: "everyone", has: () => true },
    { name: "short lists", has: (a) => lengths[a] < cap },
    { name: "full lists", has: (a) => lengths[a] >= cap },
    ...(third
      ? ["top", "middle", "bottom"].map((name, k) => ({
          name: `${name} third`,
          has: (a: number) => third[a] === k,
        }))
      : []),
  ];
}

/**
 * Describes a year's lists as Ekbatani's "Cost of Strategic Play in Centralized School Choice
 * Mechanisms" does: how long they are, how often the cap binds, which choice people get, how the
 * choices change down a list, and how far they repeat majors and schools.
 *
 * @example
 * describeLists(cohort, { cap: 100 }).nesting?.sameMajor;
 */
export function describeLists<D extends MarketData>(
  cohort: D,
  options: DescribeListsOptions<PersonColumn<D>> = {},
): DescribedLists {
  const names = v.array(v.string());
  const schema = optionsSchema({
    cap: v.optional(wholeNumber(1)),
    examRank: v.optional(v.string()),
    bands: v.optional(wholeNumber(1, 1000), 10),
    placements: v.optional(dataSchema()),
    characteristics: v.optional(names, []),
    variables: v.optional(names),
    pairs: pairsOption(),
    major: v.optional(v.string()),
    school: v.optional(v.string()),
  });
  const given = checked(schema, options, CALLER);
  const lists = readCohort(cohort, given.pairs);
  const { market, space } = lists;
  if (market.program.length === 0)
    throw new AdmError("invalid-data", `${CALLER}: there are no applications.`);
  const lengths = listLengths(lists);
  const counts = frequencies(lengths);
  const cap = given.cap ?? counts.length - 1;
  const isFull = lengths.map((length) => +(length >= cap));
  const ranks = given.bands > 1 ? nationalRanks(lists, given.examRank, CALLER) : undefined;
  const placed = placementsOf(lists, given.placements, ranks);
  const unplaced = lengths.map((_, a) => +(placed[a] < 0));
  const row = lengths.map(
    (_, a) =>
      market.program.subarray(market.listStart[a], market.listStart[a + 1]).indexOf(placed[a]) +
        1 || NaN,
  );
  const rowsReceived = row.filter(Boolean);
  const unplacedAt = frequencies(lengths.filter((_, a) => unplaced[a]));

  const { major = "major", school = "school" } = given;
  const isNested =
    (given.major ?? given.school) !== undefined ||
    (space.programs.columns.has(major) && space.programs.columns.has(school));
  const bundles = isNested ? readBundles(space, { major, school }) : undefined;
  const majors = bundles && spreadOver(market, bundles.major, bundles.school);
  const schools = bundles && spreadOver(market, bundles.school, bundles.major);

  const bandCount = Math.max(1, Math.min(given.bands, Math.floor(lengths.length / FEWEST_PEOPLE)));
  const bands = groupRows(
    ranks ? quantileBands(ranks, bandCount) : new Int32Array(lengths.length),
    bandCount,
  );
  const byRank = Array.from({ length: bandCount }, (_, band) => {
    const members = bands.rows.subarray(bands.start[band], bands.start[band + 1]);
    const [meanLength, capBinds, share] = [lengths, isFull, unplaced].map((values) =>
      mean(valuesAt(values, members)),
    );
    return { band: band + 1, applicants: members.length, meanLength, capBinds, unplaced: share };
  });
  const groups = groupsOf(lengths, cap, ranks);
  const profiles = (given.variables ?? usualVariables(lists)).flatMap((name) => {
    const values = valuesOfChoices(lists, name);
    return groups.flatMap((group) => profileRows(lists, name, values, group));
  });
  const summary = (isShown: boolean): ListDescription["summary"] =>
    summarize(
      [
        ...given.characteristics.flatMap((name) => characteristic(space.applicants, name, isShown)),
        ["listings", lengths],
        ...(majors && schools
          ? Object.entries({ "majors listed": majors.distinct, "schools listed": schools.distinct })
          : []),
        ["unplaced", unplaced],
        ["choice received", row],
        ["received one of the first 10", row.map((at) => +(at <= 10))],
        ["received one of the cap's last 10", row.map((at) => +(at > cap - 10))],
      ],
      isShown,
    );
  return new DescribedLists(
    {
      summary: summary(false),
      cap,
      capBinds: mean(isFull),
      lengths: tableOfRows(
        ["length", "applicants", "share", "unplaced"],
        counts.flatMap((count, length) =>
          count === 0
            ? []
            : {
                length,
                applicants: count,
                share: count / lengths.length,
                unplaced: count < FEWEST_PEOPLE ? NaN : (unplacedAt[length] ?? 0) / count,
              },
        ),
      ),
      received: tableOfRows(
        ["position", "applicants", "share"],
        frequencies(rowsReceived)
          .map((count, position) => ({
            position,
            applicants: count,
            share: count / rowsReceived.length,
          }))
          .slice(1),
      ),
      byRank: tableOfRows(
        ["band", "applicants", "meanLength", "capBinds", "unplaced"],
        byRank.filter(({ applicants }) => applicants > 0),
      ),
      profiles: profileTable(profiles),
      nesting: bundles && majors && schools && nestingOf(market, bundles, majors, schools),
    },
    summary(true),
  );
}
