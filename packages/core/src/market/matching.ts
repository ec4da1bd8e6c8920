import type { Portable } from "../execution/reference";
import type { Seed } from "../random/hash";
import type { Table } from "../table/table";
import type { Market } from "./market";
import type { CutoffRow, ExplanationRow, PlacementRow, Reason } from "./results";

/**
 * What happens to applicants who tie for a program's last seats: a lottery orders them, or all are
 * admitted beyond its seats, or all are rejected and the seats stay empty.
 */
export type TieRule = "lottery" | "admit-all" | "reject-all";

/**
 * The lottery: one draw for each applicant, a new draw at each program, or your own numbers in a
 * column of the applications or the applicants. The lowest number goes first.
 */
export type Lottery = "single" | "per-program" | { readonly column: string };

/** The options that every mechanism takes. */
export interface MechanismOptions {
  /** `"lottery"` by default. */
  readonly ties?: TieRule;
  /** `"single"` by default. */
  readonly lottery?: Lottery;
  /** A draw depends on the seed and the applicant's id alone, so every policy sees the same one. */
  readonly seed?: Seed;
}

/** Who is placed where. Each array has an entry for each applicant of the market. */
export interface Matching {
  readonly market: Market;
  /** The name of the mechanism that made it. */
  readonly mechanism: string;
  /** How ties were settled. */
  readonly options: Required<MechanismOptions>;
  /** The choice that admitted each applicant, or −1 for the unplaced. */
  readonly choice: Int32Array;
  /** The program of that choice, or −1. */
  readonly program: Int32Array;
  /** The rank of that choice, or 0. */
  readonly rank: Int32Array;
  /** The position in `market.quotas` of the quota that admitted each applicant, or −1. */
  readonly quota?: Int32Array;
  /** 1 for each choice that its applicant gave up, in answering an offer or to stay with a twin. */
  readonly withdrawn?: Uint8Array;
  /** 1 for each applicant who has an extra seat beside a twin. */
  readonly withTwin?: Uint8Array;
  /** A row for each applicant. */
  toTable(): Table<PlacementRow>;
  /** A row for each program, or for each program and quota. */
  cutoffs(): Table<CutoffRow>;
  /** A row for each of an applicant's choices down to the one received, with the reason for its result. */
  explain(applicant: string | number): Table<ExplanationRow>;
  /** For every applicant, the `reason` for the result at the top of their list; null for an empty list. */
  reasons(): Table<{ applicant: string; reason: Reason | null }>;
}

/**
 * A rule that a mechanism may follow or not. Every mechanism follows seats, eligibility, list caps,
 * tiers and tie-breaks, since `market.seats` and `market.score` hold them.
 */
export type MechanismRule =
  | "quotas"
  | "sharedCaps"
  | "admit-all"
  | "reject-all"
  | "horizontal"
  | "ceilings"
  | "tracks"
  | "guarantee"
  | "families"
  | "share-place"
  | "minimumShares"
  | "minimumEnrollment";

/** A way to place applicants. With a `reference` it can run on any executor. */
export interface Mechanism<Options extends MechanismOptions = MechanismOptions> extends Portable {
  (market: Market, options?: Options): Matching;
  /** The rules that it follows; none by default. A market or a policy with any other is refused. */
  readonly follows?: readonly MechanismRule[];
  /** The names of its own options, which a policy can then set. */
  readonly optionNames?: readonly string[];
}
