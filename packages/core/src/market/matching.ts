import type { Portable } from "../execution/reference";
import type { Seed } from "../random/hash";
import type { Table } from "../table/table";
import type { Market } from "./market";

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
  /** After rounds, 1 for each choice that its applicant gave up by accepting or declining. */
  readonly withdrawn?: Uint8Array;
  /** A row for each applicant: `applicant`, `program` (null if unplaced), `rank`, `score` and any `quota`. */
  toTable(): Table;
  /**
   * A row for each program, or for each program and quota: `program`, any `quota`, `seats`,
   * `admitted`, `refused`, `cutoff`, `byLottery` and `status`. The cutoff is the lowest score admitted,
   * and is null where there is room for all or nobody was admitted.
   */
  cutoffs(): Table;
  /** A row for each of an applicant's choices down to the one received, with the reason for its result. */
  explain(applicant: string | number): Table;
}

/** A way to place applicants. With a `reference` it can run on any executor. */
export interface Mechanism<Options extends MechanismOptions = MechanismOptions> extends Portable {
  (market: Market, options?: Options): Matching;
}
