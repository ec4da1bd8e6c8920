import type { Table } from "../table/table";
import type { Families, GroupLimits, MinimumShares, Priority, Tracks } from "./rules";

/** One of the tables that a market was made from, as plain data. Rules read its columns. */
export interface MarketTable extends Pick<Table, "columns" | "source"> {
  /** The table's row for each applicant, program or choice. Absent where they are in the same order, and −1 for a guaranteed place that was not listed. */
  readonly rows?: Int32Array;
}

/** A part of each program's seats, with its own ranking. */
export interface Quota {
  readonly name: string;
  /** Its seats at each program, before any are passed on. */
  readonly seats: Int32Array;
  /** Its score for each choice; NaN where the applicant cannot compete in it. */
  readonly score: Float64Array;
  /** The parts of `score`, where that is an order and not points. */
  readonly priority?: Priority;
  /** Horizontal reserves and ceilings within its seats. */
  readonly limits?: GroupLimits;
  /** The later quota that receives the seats that nobody asks for, or −1 if they stay empty. */
  readonly passTo: number;
}

/** A limit on the total that several programs admit. They rank applicants alike. */
export interface SharedCap {
  readonly name: string;
  readonly seats: number;
  /** Its programs, with those of the caps inside it. */
  readonly programs: Int32Array;
}

/**
 * Applicants, programs and ranked lists, prepared for matching. It is plain data, which
 * `structuredClone` copies, and its arrays are never written to.
 *
 * Applicants and programs are numbered from 0. A *choice* is one program on one applicant's list;
 * those of applicant `a` are `listStart[a]` up to `listStart[a + 1]`, the favorite first.
 */
export interface Market {
  readonly applicantIds: readonly string[];
  readonly programIds: readonly string[];
  /** The seats of each program, over all its quotas. */
  readonly seats: Int32Array;
  readonly listStart: Int32Array;
  /** The program of each choice. */
  readonly program: Int32Array;
  /**
   * The score of each choice, where higher has priority; NaN where it cannot admit the applicant.
   * In a market with `priority` only the order of these numbers has a meaning.
   */
  readonly score: Float64Array;
  /** The tiers, points and tie-breaks that `score` stands for. */
  readonly priority?: Priority;
  /** The track of each choice, where the applications have that column. */
  readonly tracks?: Tracks;
  /** The stated rank of each choice. Absent where every list counts 1, 2, 3 without gaps. */
  readonly rank?: Int32Array;
  /** The last rank that counts. Later choices have a score of NaN. */
  readonly listCap?: number;
  /** 1 for each program that has no scores, and so uses the lottery under every tie rule. */
  readonly lotteryOnly?: Uint8Array;
  /** The quotas in order of precedence, whose seats add up to `seats`. They rank in place of `score`. */
  readonly quotas?: readonly Quota[];
  /** Caps on groups of programs. Any two are disjoint or nested, and an inner one comes first. */
  readonly sharedCaps?: readonly SharedCap[];
  /** Horizontal reserves and ceilings, in a market without quotas. */
  readonly limits?: GroupLimits;
  /** Minimum shares, which change the order in which each program calls its applicants. */
  readonly minimumShares?: MinimumShares;
  /** The program where each applicant has a guaranteed place, or −1. It is on their list. */
  readonly guarantee?: Int32Array;
  /** Siblings and stages. */
  readonly families?: Families;
  /** The id by which each applicant draws in the lottery, where twins share a draw. */
  readonly drawIds?: readonly string[];
  /** The fewest applicants with whom each program opens. */
  readonly minimumEnrollment?: Int32Array;
  /** Set where applicants deleted their higher choices on accepting, so first choices are overstated. */
  readonly listsTrimmed?: boolean;
  /** Rows of the applications that had no rank: people whom a program ranked but who did not list it. */
  readonly unlistedRows?: number;
  readonly tables?: {
    readonly applicants?: MarketTable;
    readonly programs?: MarketTable;
    readonly applications?: MarketTable;
  };
}
