import type { Table } from "../table/table";

/** What welfare is counted in. */
export interface WelfareUnit {
  /** "km" for distance, "utility", or the name of another column. */
  readonly name: string;
  /** The utility that one unit is worth. */
  readonly utility: number;
}

/** The figures of one cap. */
export type CapRow = {
  cap: number;
  /** The mean utility above the outside option. */
  welfare: number;
  /** The mean change against the baseline, in the study's unit. */
  change: number;
  /** Its interval, which a study saved without one lacks. */
  lower?: number;
  upper?: number;
  /** Shares of the applicants. */
  winners: number;
  losers: number;
  unplaced: number;
  fullLists: number;
  meanLength: number;
  /** Where beliefs update: the rounds taken, the gap left, and 1 if the cutoffs settled. */
  rounds?: number | null;
  gap?: number | null;
  settled?: number | null;
};

/** The figures of some applicants under one cap. */
export type CapGroupRow = Record<
  "cap" | "applicants" | "change" | "winners" | "losers" | "unplaced",
  number
> &
  Pick<CapRow, "lower" | "upper">;

/** The mean of a variable at one position of a group's lists. */
export type ProfileRow = Record<"group" | "variable", string> &
  Record<"position" | "applicants" | "mean", number>;

/** What `listCapStudy` finds. Changes are per applicant, in `unit`, against the `baseline` cap. */
export interface ListCapResult {
  readonly applicants: number;
  readonly baseline: number;
  readonly unit: WelfareUnit;
  /** How preferences, beliefs and admissions were modeled, as sentences. */
  readonly assumptions: readonly string[];
  /** A row for each cap. */
  readonly welfare: Table<CapRow>;
  /** A row for each cap and band of national rank, where band 1 is the best. */
  readonly byRank: Table<CapGroupRow & { band: number }>;
  /** A row for each cap and group. */
  readonly byGroup: Table<CapGroupRow & { grouping: string; group: string }>;
}

/** What `describeLists` finds in a year's lists. */
export interface ListDescription {
  /** `variable`, `mean`, `standardDeviation`, `min`, `max`, over the applicants. */
  readonly summary: Table<
    { variable: string } & Record<"mean" | "standardDeviation" | "min" | "max", number | null>
  >;
  /** The cap, and the share of applicants whose list reaches it. */
  readonly cap: number;
  readonly capBinds: number;
  /** A row for each length of list: `length`, its `applicants` and their `share`, and of them the share `unplaced`. */
  readonly lengths: Table<{
    length: number;
    applicants: number;
    share: number;
    unplaced: number | null;
  }>;
  /** A row for each place on a list: `position`, and the `share` of the placed who got that choice. */
  readonly received: Table<{ position: number; applicants: number; share: number }>;
  /** A row for each band of rank: `band` (1 is the best), `applicants`, `meanLength`, `capBinds`, `unplaced`. */
  readonly byRank: Table<
    Record<"band" | "applicants" | "meanLength" | "capBinds" | "unplaced", number>
  >;
  /** Each column's `mean` by `position`, for a `group` of applicants, with its `variable` and `applicants`. */
  readonly profiles: Table<ProfileRow>;
  /** Absent unless the programs have majors and schools. */
  readonly nesting?: Nesting;
}

/** How far lists repeat majors and schools. */
export interface Nesting {
  /** For each `n`, the shares who list one `major` at n or more schools, and one `school` for n or more majors. */
  readonly shares: Table<Record<"n" | "major" | "school", number>>;
  /** Over each applicant's majors, the number of schools listed for it; and the other way round. */
  readonly schoolsPerMajor: { readonly mean: number; readonly median: number };
  readonly majorsPerSchool: { readonly mean: number; readonly median: number };
  /** The shares whose first two choices have the same major, and the same school. */
  readonly sameMajor: number;
  readonly sameSchool: number;
  /** `dimension` ("major" or "school"), `first`, `second`, that first choice's `applicants`, and their `share`. */
  readonly secondChoices: Table<
    Record<"dimension" | "first" | "second", string> & Record<"applicants" | "share", number>
  >;
}

/** How predicted lists compare with those submitted. */
export interface ListComparison {
  /** `measure`, `actual`, `predicted`: the mean length, the share of full lists, and each column's mean. */
  readonly summary: Table<{ measure: string; actual: number; predicted: number }>;
  /** The share of an applicant's actual choices that the predicted list has, on average. */
  readonly overlap: number;
  /** The share whose first choices agree. */
  readonly sameFirst: number;
  /** `lists` ("actual" or "predicted"), `length`, `share`. */
  readonly lengths: Table<{ lists: string; length: number; applicants: number; share: number }>;
  /** `group` ("actual" or "predicted"), `variable`, `position`, `applicants`, `mean`. */
  readonly profiles: Table<ProfileRow>;
}

/** Several years' placements valued by one model. */
export interface PlacementValues {
  readonly unit: WelfareUnit;
  /** `year`, `placed`, `unplaced`, the placed's mean `utility`, and its `change` from the first year in `unit`, with `standardError`, `lower`, `upper`. */
  readonly table: Table<
    { year: string } & Record<
      "placed" | "unplaced" | "utility" | "change" | "standardError" | "lower" | "upper",
      number
    >
  >;
  /** `year`, `utility` (the middle of a bin), `share`. */
  readonly distribution: Table<{ year: string; utility: number; share: number }>;
}
