/** Which end of a scale has priority. */
export type First = "highest" | "lowest";

/**
 * The parts of a ranking that has more than a score, in the office's own terms. They apply in the
 * order of tier, score and tie-breaks. The values of choice `c` are at `rows?.[c] ?? c`.
 */
export interface Priority {
  /** The names of the tiers, best first. */
  readonly tiers: readonly string[];
  /** The position in `tiers` of the first that each choice meets, or `tiers.length` for none. */
  readonly tier?: Uint8Array;
  /** The score in points. */
  readonly score: Float64Array;
  /** Which scores go first. */
  readonly first: First;
  /** What settles equal scores, in order. */
  readonly tieBreaks: readonly {
    readonly name: string;
    readonly first: First;
    readonly values: Float64Array;
  }[];
  /** Where each choice's values are. Absent where they are in the order of the choices. */
  readonly rows?: Int32Array;
}

/** A group of applicants and a number of seats for it. */
export interface GroupLimit {
  /** Its name in results. */
  readonly name: string;
  /** The seats at each program. */
  readonly seats: Int32Array;
}

/** The least and the most that groups get of some seats. There are at most 8 of each kind. */
export interface GroupLimits {
  /** Minimums. Someone in several of these groups counts toward one of them. */
  readonly horizontal: readonly GroupLimit[];
  /** Maximums. Their groups are disjoint or nested. */
  readonly ceilings: readonly GroupLimit[];
  /** The groups of each choice: bit `i` stands for `horizontal[i]`, and bit `8 + i` for `ceilings[i]`. */
  readonly member: Uint16Array;
  /** Choices with at least this score go first, whatever the limits. */
  readonly exempt?: number;
}

/** The shares that groups must have among those whom a program has called so far. */
export interface MinimumShares {
  /** Each group's name and its share at each program. The first wins a conflict. */
  readonly groups: readonly { readonly name: string; readonly share: Float64Array }[];
  /** The groups of each choice: bit `i` stands for `groups[i]`. */
  readonly member: Uint16Array;
}

/** Who is whose sibling, and in which order they are placed. */
export interface Families {
  /** A number for each applicant's family, from 0; −1 for none. */
  readonly family: Int32Array;
  /** Each applicant's stage, where 0 is placed first. */
  readonly stage: Int32Array;
  /** How many stages there are. */
  readonly stages: number;
  /** 1 for each applicant whose family applies jointly. */
  readonly together?: Uint8Array;
  /** A number for each program's school. */
  readonly school: Int32Array;
  /** Whether a twin may join the other at a program that is full. */
  readonly sharePlace: boolean;
  /** Whether some program has applicants in several stages, of which the earlier takes its seats first. */
  readonly sharedPrograms: boolean;
}

/** The terms under which applicants apply, such as funded or fee-paying. */
export interface Tracks {
  /** The names of the tracks. */
  readonly names: readonly string[];
  /** The position in `names` of each choice's track, or −1 for none. */
  readonly track: Int32Array;
  /** Whether some list has a program more than once. */
  readonly repeats: boolean;
}
