import type { Table } from "../table/table";

/** What welfare is counted in. */
export interface WelfareUnit {
  /** "km" for distance, "utility", or the name of another column. */
  readonly name: string;
  /** The utility that one unit is worth. */
  readonly utility: number;
}

/** What `listCapStudy` finds. Changes are per applicant, in `unit`, against the `baseline` cap. */
export interface ListCapResult {
  readonly applicants: number;
  readonly baseline: number;
  readonly unit: WelfareUnit;
  /** How tastes, beliefs and admissions were modeled, as sentences. */
  readonly assumptions: readonly string[];
  /**
   * A row for each cap: `cap`, `welfare` (mean utility above the outside option), `change`, the shares
   * of `winners`, `losers`, `unplaced` and `fullLists`, and `meanLength`. Where beliefs update, also
   * `rounds`, `gap` and `settled` (1 or 0).
   */
  readonly welfare: Table;
  /** A row for each cap and band of rank: `cap`, `band` (1 is the best), `applicants`, `change`, `winners`, `losers`, `unplaced`. */
  readonly byRank: Table;
  /** The same with `grouping` and `group` in place of `band`. */
  readonly byGroup: Table;
}

/** What `describeLists` finds in a year's lists. */
export interface ListDescription {
  /** `variable`, `mean`, `standardDeviation`, `min`, `max`, over the applicants. */
  readonly summary: Table;
  /** The cap, and the share of applicants whose list reaches it. */
  readonly cap: number;
  readonly capBinds: number;
  /** A row for each length of list: `length`, the `share` of applicants, and of them the share `unplaced`. */
  readonly lengths: Table;
  /** A row for each place on a list: `position`, and the `share` of the placed who got that choice. */
  readonly received: Table;
  /** A row for each band of rank: `band` (1 is the best), `applicants`, `meanLength`, `capBinds`, `unplaced`. */
  readonly byRank: Table;
  /** Each column's `mean` by `position`, for a `group` of applicants, with its `variable` and `applicants`. */
  readonly profiles: Table;
  /** Absent unless the programs have majors and schools. */
  readonly nesting?: Nesting;
}

/** How far lists repeat majors and schools. */
export interface Nesting {
  /** For each `n`, the shares who list one `major` at n or more schools, and one `school` for n or more majors. */
  readonly shares: Table;
  /** Over each applicant's majors, the number of schools listed for it; and the other way round. */
  readonly schoolsPerMajor: { readonly mean: number; readonly median: number };
  readonly majorsPerSchool: { readonly mean: number; readonly median: number };
  /** The shares whose first two choices have the same major, and the same school. */
  readonly sameMajor: number;
  readonly sameSchool: number;
  /** `dimension` ("major" or "school"), `first`, `second`, that first choice's `applicants`, and their `share`. */
  readonly secondChoices: Table;
}

/** How predicted lists compare with those submitted. */
export interface ListComparison {
  /** `measure`, `actual`, `predicted`: the mean length, the share of full lists, and each column's mean. */
  readonly summary: Table;
  /** The share of an applicant's actual choices that the predicted list has, on average. */
  readonly overlap: number;
  /** The share whose first choices agree. */
  readonly sameFirst: number;
  /** `lists` ("actual" or "predicted"), `length`, `share`. */
  readonly lengths: Table;
  /** `group` ("actual" or "predicted"), `variable`, `position`, `applicants`, `mean`. */
  readonly profiles: Table;
}

/** Several years' placements valued by one model. */
export interface PlacementValues {
  readonly unit: WelfareUnit;
  /** `year`, `placed`, `unplaced`, the placed's mean `utility`, and its `change` from the first year in `unit`, with `standardError`, `lower`, `upper`. */
  readonly table: Table;
  /** `year`, `utility` (the middle of a bin), `share`. */
  readonly distribution: Table;
}
