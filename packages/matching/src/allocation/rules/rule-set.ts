import type { First } from "@adm/core";

/** Seats: one number for every program, a rule on the programs' columns, or numbers by program id. */
export type Seats = number | string | Readonly<Record<string, number>>;

/** Some programs: their ids, or a rule on the programs' columns. */
export type Programs = string | readonly (string | number)[];

/** Points added to a score. */
export interface Bonus {
  /** What errors call it. */
  readonly name?: string;
  /** A number, or a rule that gives one. */
  readonly points: number | string;
  /** A rule for who gets them; everyone by default. */
  readonly when?: string;
}

/** A tier: a condition, with the words for it in results if those should differ. */
export type Tier = string | { readonly when: string; readonly name?: string };

/** A tie-break: a rule whose highest value goes first, or one with a direction and the words for it. */
export type TieBreak =
  string | { readonly score: string; readonly first?: First; readonly name?: string };

/**
 * How a share of the seats becomes whole seats. `"largest-remainder"` rounds down, and then gives
 * one more seat to the programs with the largest fractions until the total is the nearest whole number.
 */
export type Rounding = "nearest" | "up" | "down" | "largest-remainder";

/**
 * How applicants are ranked: by tier, then by score, then by the tie-breaks, and last by the lottery.
 * Rules read the columns of the applicant, the application and the program.
 */
export interface Ranking {
  /** Conditions, best first, that go before the score. An applicant is in the first that holds. */
  readonly tiers?: readonly Tier[];
  /** A rule for the score. Without it the score stays as it is. */
  readonly score?: string;
  /** Which scores go first: `"highest"` by default, or `"lowest"` for places in a merit list. */
  readonly first?: First;
  /** Points added to the score, in exact decimals. */
  readonly bonuses?: readonly Bonus[];
  /** What settles equal scores before the lottery, in order. */
  readonly tieBreaks?: readonly TieBreak[];
  /** A rule for who may be admitted. */
  readonly eligibility?: string;
}

/** A named part of some seats. Give either `seats` or `share`. */
export interface SeatShare {
  /** Its name in results. */
  readonly name: string;
  /** Its seats at each program. */
  readonly seats?: Seats;
  /** A share of the seats, from 0 to 1, or a rule on the programs' columns that gives it. */
  readonly share?: number | string;
  /** How the share is rounded: `"nearest"` by default, and `"down"` for a ceiling. */
  readonly rounding?: Rounding;
  /** The programs that have it; all by default. */
  readonly programs?: Programs;
}

/** A horizontal reserve or a ceiling. In a quota, its share is of that quota's seats. */
export interface GroupRule extends SeatShare {
  /** A rule for who is in the group. */
  readonly eligibility: string;
}

/** Minimums and maximums for groups, within the seats of a program or of a quota. */
export interface GroupRules {
  /**
   * The least seats that groups get, if they have the applicants. Someone in several counts toward
   * one of them. Outside a quota they apply within every quota. There can be 8.
   */
  readonly horizontal?: readonly GroupRule[];
  /** The most seats that groups get. Any two groups must be disjoint or nested. There can be 8. */
  readonly ceilings?: readonly GroupRule[];
}

/**
 * Seats set aside in programs. It keeps the general tiers, score and tie-breaks, but for those that
 * it gives itself. The seats that no quota has form the quota `"open"`; name it to give it a ranking
 * of its own.
 */
export interface QuotaRule extends SeatShare, Ranking, GroupRules {
  /** Leaves unused seats empty. Otherwise the quota is a reserve, and they pass on. */
  readonly hard?: boolean;
  /** The later quota that gets its unused seats; `"open"` by default. */
  readonly passTo?: string;
}

/** A limit on the total that several programs admit. */
export interface SharedCapRule {
  /** Its name in results. */
  readonly name: string;
  /** The most that its programs admit together. */
  readonly seats: number;
  /** The programs that it covers. */
  readonly programs: Programs;
}

/** The share that a group must have among those whom a program has called so far. */
export interface MinimumShareRule {
  /** Its name in results. */
  readonly name: string;
  /** From 0 to 1, or a rule on the programs' columns that gives it. */
  readonly share: number | string;
  /** A rule for who is in the group. */
  readonly eligibility: string;
}

/**
 * Siblings. Stages are placed one at a time, and an applicant goes before all tiers at a school where
 * a sibling of an earlier stage is placed. Siblings in one stage are twins.
 */
export interface FamilyRule {
  /** A column of the applicants that siblings share; blank for the rest. */
  readonly family: string;
  /** A column of the programs that names their school. By default each program is a school. */
  readonly school?: string;
  /** A rule on the applicants' columns for their stage, such as the grade. By default there is one stage. */
  readonly stage?: string;
  /** Which stage is placed first; `"highest"` by default. */
  readonly first?: First;
  /** A rule for who applies jointly. Schools where a sibling is placed move to the front of their list. */
  readonly together?: string;
  /**
   * Twins share their lottery draw (`"share-draw"`, the default). With `"share-place"`, a twin who
   * prefers the other's program also gets an extra seat there.
   */
  readonly twins?: "share-draw" | "share-place";
}

/** The rules of an admissions round, as data that JSON can hold. */
export interface Rules extends Ranking, GroupRules {
  /** Programs that a record leaves out keep their seats. */
  readonly seats?: Seats;
  /** The last rank of each list that counts. */
  readonly listCap?: number;
  /** Seats set aside, each with its own ranking. There can be 50. */
  readonly quotas?: readonly QuotaRule[];
  /** The order in which a program fills its quotas. By default as listed, with `"open"` last. */
  readonly precedence?: readonly string[];
  /** Any two must be disjoint or nested, and the programs of each must rank applicants alike. */
  readonly sharedCaps?: readonly SharedCapRule[];
  /**
   * A column of the applicants with the id of a program that must take them, or a blank. Their list
   * ends there, and they get it above its seats if need be, whatever other rules say.
   */
  readonly guarantee?: string;
  /** Priority for siblings, joint applications and twins. */
  readonly families?: FamilyRule;
  /** Parcoursup's minimums, where one person counts toward several. The first wins a conflict. There can be 8. */
  readonly minimumShares?: readonly MinimumShareRule[];
  /** The fewest applicants with whom a program opens. One where somebody has a guaranteed place always opens. */
  readonly minimumEnrollment?: Seats;
}
