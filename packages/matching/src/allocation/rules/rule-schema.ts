import { finiteNumber, isRecord, optionsSchema, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import type { Entries } from "../market/options";
import { MOST_GROUPS } from "../proposals/group-limits";
import type { GroupRules, Ranking, Rules, Seats, SeatShare, SharedCapRule } from "./rule-set";

const MOST_QUOTAS = 50;
const MOST_BONUSES = 100;
const MOST_TIERS = 100;
const MOST_TIE_BREAKS = 20;
const MOST_SEATS = 2 ** 31 - 1;

/** An optional key, with a sentence for editors. */
function key<Value>(
  schema: v.GenericSchema<Value>,
  description: string,
): v.OptionalSchema<v.GenericSchema<Value>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

function upTo<Item>(most: number, item: v.GenericSchema<Item>): v.GenericSchema<readonly Item[]> {
  return v.pipe(v.array(item), v.maxLength(most));
}

const nameSchema = (): v.GenericSchema<string> =>
  v.pipe(v.string(), v.nonEmpty("a name cannot be empty."));
const shareSchema = (): v.GenericSchema<number | string> =>
  v.union([finiteNumber(0, 1), v.string()]);
const firstSchema = (): v.GenericSchema<"highest" | "lowest"> => v.picklist(["highest", "lowest"]);
const programsSchema = (): v.GenericSchema<string | readonly (string | number)[]> =>
  v.union([v.string(), v.array(v.union([v.string(), v.number()]))]);

function seatsSchema(): v.GenericSchema<Seats> {
  // A record schema would drop ids such as "constructor", so the object is checked as it stands.
  const isSeatsById = (value: unknown): boolean =>
    isRecord(value) && Object.values(value).every((seats) => typeof seats === "number");
  return v.union(
    [v.number(), v.string(), v.custom<Record<string, number>>(isSeatsById)],
    "expected a number, a rule, or a number for each program.",
  );
}

function rankingEntries(): Entries<Ranking> {
  const text = v.optional(v.string());
  const tier = v.union([v.string(), optionsSchema({ when: v.string(), name: text })]);
  const bonus = optionsSchema({
    name: text,
    points: v.union([finiteNumber(), v.string()]),
    when: text,
  });
  const tieBreak = v.union([
    v.string(),
    optionsSchema({ score: v.string(), first: v.optional(firstSchema()), name: text }),
  ]);
  return {
    tiers: key(upTo(MOST_TIERS, tier), "Conditions, best first, that go before the score."),
    score: key(v.string(), "A rule for the score."),
    first: key(firstSchema(), "Which scores go first; the highest by default."),
    bonuses: key(upTo(MOST_BONUSES, bonus), "Points added to the score."),
    tieBreaks: key(
      upTo(MOST_TIE_BREAKS, tieBreak),
      "What settles equal scores before the lottery.",
    ),
    eligibility: key(v.string(), "A rule for who may be admitted."),
  };
}

function shareEntries(): Entries<Omit<SeatShare, "name">> & { name: v.GenericSchema<string> } {
  return {
    name: nameSchema(),
    seats: key(seatsSchema(), "Its seats: a number, a rule, or a number for each program."),
    share: key(shareSchema(), "Its share of the seats, from 0 to 1, or a rule that gives it."),
    rounding: key(
      v.picklist(["nearest", "up", "down", "largest-remainder"]),
      "How the share becomes whole seats.",
    ),
    programs: key(programsSchema(), "The programs that have it: their ids, or a rule."),
  };
}

function groupEntries(): Entries<GroupRules> {
  const groups = upTo(MOST_GROUPS, optionsSchema({ ...shareEntries(), eligibility: v.string() }));
  return {
    horizontal: key(groups, "The least seats for groups. Someone in several counts toward one."),
    ceilings: key(groups, "The most seats for groups."),
  };
}

/** The valibot entries of {@link Rules}, to spread into the schema of a policy. */
export function ruleEntries(): Entries<Rules> {
  const quota = optionsSchema({
    ...shareEntries(),
    hard: key(v.boolean(), "Leaves unused seats empty."),
    passTo: key(v.string(), "The later quota that gets its unused seats."),
    ...rankingEntries(),
    ...groupEntries(),
  });
  const cap = optionsSchema({
    name: nameSchema(),
    seats: wholeNumber(0, MOST_SEATS),
    programs: programsSchema(),
  });
  const minimum = optionsSchema({
    name: nameSchema(),
    share: shareSchema(),
    eligibility: v.string(),
  });
  const families = optionsSchema({
    family: v.pipe(v.string(), v.description("A column of the applicants that siblings share.")),
    school: key(v.string(), "A column of the programs that names their school."),
    stage: key(v.string(), "A rule for each applicant's stage, such as the grade."),
    first: key(firstSchema(), "Which stage is placed first; the highest by default."),
    together: key(v.string(), "A rule for who applies jointly."),
    twins: key(v.picklist(["share-draw", "share-place"]), "What siblings in one stage share."),
  });
  return {
    ...rankingEntries(),
    seats: key(seatsSchema(), "The seats: a number, a rule, or a number for each program."),
    listCap: key(wholeNumber(1), "The last rank of each list that counts."),
    quotas: key(upTo(MOST_QUOTAS, quota), "Seats set aside, each with its own ranking."),
    precedence: key<readonly string[]>(
      v.array(v.string()),
      "The order in which a program fills its quotas.",
    ),
    sharedCaps: key(
      v.array(cap) as v.GenericSchema<readonly SharedCapRule[]>,
      "Limits on the total that several programs admit.",
    ),
    ...groupEntries(),
    guarantee: key(v.string(), "A column of the applicants with a program that must take them."),
    families: key(families, "Priority for siblings, joint applications and twins."),
    minimumShares: key(
      upTo(MOST_GROUPS, minimum),
      "Shares that groups must have among those called so far.",
    ),
    minimumEnrollment: key(seatsSchema(), "The fewest applicants with whom a program opens."),
  };
}
