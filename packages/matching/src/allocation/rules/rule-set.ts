import { finiteNumber, optionsSchema, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import type { Entries } from "../market/options";

const MOST_QUOTAS = 50;
const MOST_BONUSES = 100;
const MOST_SEATS = 2 ** 31 - 1;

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

/** How applicants are ranked. Rules read the columns of the applicant, the application and the program. */
export interface Ranking {
  /** A rule for the score. Without it the score stays as it is. */
  readonly score?: string;
  readonly bonuses?: readonly Bonus[];
  /** A rule for who may be admitted. */
  readonly eligibility?: string;
}

/**
 * Seats set aside in programs. Without a `score` it ranks by the general score with its bonuses.
 * The seats that no quota has form the quota `"open"`; name it to give it a ranking of its own.
 */
export interface QuotaRule extends Ranking {
  readonly name: string;
  readonly seats?: Seats;
  /** A share of each program's seats, from 0 to 1, or a rule that gives it. It is rounded to the nearest seat. */
  readonly share?: number | string;
  /** The programs that have this quota; all by default. */
  readonly programs?: Programs;
  /** Leaves unused seats empty. Otherwise the quota is a reserve, and they pass on. */
  readonly hard?: boolean;
  /** The later quota that gets its unused seats; `"open"` by default. */
  readonly passTo?: string;
}

/** A limit on the total that several programs admit. */
export interface SharedCapRule {
  readonly name: string;
  readonly seats: number;
  readonly programs: Programs;
}

/** The rules of an admissions round, as data that JSON can hold. */
export interface Rules extends Ranking {
  /** Programs that a record leaves out keep their seats. */
  readonly seats?: Seats;
  /** How many choices of each list count. */
  readonly listCap?: number;
  readonly quotas?: readonly QuotaRule[];
  /** The order in which a program fills its quotas. By default as listed, with `"open"` last. */
  readonly precedence?: readonly string[];
  /** Any two must be disjoint or nested, and the programs of each must rank applicants alike. */
  readonly sharedCaps?: readonly SharedCapRule[];
}

function isSeatRecord(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return Object.values(value).every((seats) => typeof seats === "number");
}

/** The valibot entries of {@link Rules}, to spread into the schema of a policy. */
export function ruleEntries(): Entries<Rules> {
  const rule = v.optional(v.string());
  const name = v.pipe(v.string(), v.nonEmpty("a name cannot be empty."));
  const seats = v.optional(
    v.custom<Seats>(
      (value) => typeof value === "number" || typeof value === "string" || isSeatRecord(value),
      "expected a number, a rule, or a number for each program.",
    ),
  );
  const programs = v.union([v.string(), v.array(v.union([v.string(), v.number()]))]);
  const bonus = optionsSchema({
    name: rule,
    points: v.union([finiteNumber(), v.string()]),
    when: rule,
  });
  const ranking = {
    score: rule,
    bonuses: v.optional(v.pipe(v.array(bonus), v.maxLength(MOST_BONUSES))),
    eligibility: rule,
  };
  const quota = optionsSchema({
    name,
    seats,
    share: v.optional(v.union([finiteNumber(0, 1), v.string()])),
    programs: v.optional(programs),
    hard: v.optional(v.boolean()),
    passTo: rule,
    ...ranking,
  });
  return {
    ...ranking,
    seats,
    listCap: v.optional(wholeNumber(1)),
    quotas: v.optional(v.pipe(v.array(quota), v.maxLength(MOST_QUOTAS))),
    precedence: v.optional(v.array(v.string())),
    sharedCaps: v.optional(
      v.array(optionsSchema({ name, seats: wholeNumber(0, MOST_SEATS), programs })),
    ),
  };
}
