// A policy in words. The phrases' English is core's `STUDY_PHRASES`, and a report's catalog has the same keys.
import type { First, Market, PhraseValue, PolicySummary } from "@adm/core";
import { matchColumn, STUDY_PHRASES, type StudyPhrase } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import type {
  Bonus,
  FamilyRule,
  GroupRule,
  GroupRules,
  MinimumShareRule,
  Programs,
  QuotaRule,
  Seats,
  SeatShare,
  TieBreak,
  Tier,
} from "@adm/matching";
import { cohortTable } from "../inputs/cohort-tables";
import type { Policy } from "./policy";
import type { PolicyRun } from "./run-policy";

/** A clause of a rule, or nothing where the policy does not have it. */
type Clause = StudyPhrase | undefined | false;

const MOST_NAMED = 8;
const TIES = { "admit-all": "tiesAdmitAll", "reject-all": "tiesRejectAll" } as const;
const ROUNDINGS = {
  nearest: "roundedToNearest",
  up: "roundedUp",
  down: "roundedDown",
  "largest-remainder": "roundedByRemainder",
} as const;
const SCALES = {
  spread: "predictedToSpread",
  distribution: "predictedToDistribution",
  none: "predictedAsIs",
} as const;

function say(key: StudyPhrase["key"], values?: Record<string, PhraseValue>): StudyPhrase {
  return values ? { key, values } : { key };
}

/** The user's own words, or a list of them. */
function verbatim(text: PhraseValue | undefined): Clause {
  return text !== undefined && text !== "" && say("verbatim", { text });
}

function listOf(items: readonly PhraseValue[]): PhraseValue {
  const count = items.length - MOST_NAMED;
  return count > 0 ? say("andMore", { items: items.slice(0, MOST_NAMED), count }) : items;
}

function describeSeats(seats: Seats): PhraseValue {
  if (typeof seats === "object")
    return listOf(
      Object.entries(seats).map(([program, count]) => say("seatsAt", { count, program })),
    );
  return typeof seats === "number" ? say("seatsAtEach", { count: seats }) : seats;
}

function describePrograms(programs: Programs): PhraseValue {
  return typeof programs === "string"
    ? say("programsWhere", { rule: programs })
    : listOf(programs.map(String));
}

function describeBonus({ points: count, when }: Bonus): StudyPhrase {
  const points = say("bonusPoints", { count });
  return when === undefined ? points : say("bonusWhere", { points, when });
}

function describeTiers(tiers: readonly Tier[]): PhraseValue {
  return describeOrder(
    tiers.map((tier) => {
      if (typeof tier === "string") return tier;
      return tier.name ? say("namedRule", { name: tier.name, rule: tier.when }) : tier.when;
    }),
  );
}

function describeEnd(rule: string, first: First = "highest"): StudyPhrase {
  return say(first === "lowest" ? "byLowest" : "byHighest", { rule });
}

function describeTieBreaks(tieBreaks: readonly TieBreak[]): PhraseValue {
  return describeOrder(
    tieBreaks.map((each) =>
      typeof each === "string" ? describeEnd(each) : describeEnd(each.score, each.first),
    ),
  );
}

function describeShare({ seats, share, rounding, programs }: SeatShare): Clause[] {
  return [
    seats !== undefined && say("quotaSeats", { seats: describeSeats(seats) }),
    typeof share === "number" && say("quotaShare", { share }),
    typeof share === "string" && say("quotaShareRule", { rule: share }),
    rounding && say(ROUNDINGS[rounding]),
    programs !== undefined && say("quotaAt", { programs: describePrograms(programs) }),
  ];
}

/** A line for each horizontal reserve and each ceiling. */
function describeLimits({ horizontal = [], ceilings = [] }: GroupRules): StudyPhrase[][] {
  const line = (key: "ruleHorizontal" | "ruleCeiling", rule: GroupRule): StudyPhrase[] =>
    [
      say(key, { name: rule.name }),
      ...describeShare(rule),
      say("quotaFor", { rule: rule.eligibility }),
    ].filter((clause) => !!clause);
  return [
    ...horizontal.map((rule) => line("ruleHorizontal", rule)),
    ...ceilings.map((rule) => line("ruleCeiling", rule)),
  ];
}

function describeQuota(quota: QuotaRule, market: Market): Clause[] {
  const {
    seats,
    share,
    eligibility,
    tiers = [],
    score,
    first,
    bonuses = [],
    tieBreaks = [],
    hard,
    passTo,
  } = quota;
  const sized = seats !== undefined || share !== undefined;
  const reserved = market.quotas?.find(({ name }) => name === quota.name)?.seats;
  const passing =
    passTo === undefined ? say("quotaPassesOn") : say("quotaPassesTo", { quota: passTo });
  return [
    ...describeShare(quota),
    sized && reserved && say("quotaReserves", { count: sum(reserved) }),
    eligibility !== undefined && say("quotaFor", { rule: eligibility }),
    tiers.length > 0 && say("quotaTiers", { tiers: describeTiers(tiers) }),
    score !== undefined && say("quotaRankedBy", { rule: score }),
    first === "lowest" && say("lowestFirst"),
    ...bonuses.map(describeBonus),
    tieBreaks.length > 0 && say("quotaTieBreaks", { tieBreaks: describeTieBreaks(tieBreaks) }),
    ...describeLimits(quota).map(([label, ...clauses]) => say("limitInQuota", { label, clauses })),
    sized && (hard ? say("quotaHard") : passing),
  ];
}

function describeFamilies({ family, school, stage, first, together, twins }: FamilyRule): Clause[] {
  return [
    say("familiesBy", { column: family }),
    school !== undefined && say("familiesSchool", { column: school }),
    stage !== undefined && say("familiesStages", { order: describeEnd(stage, first) }),
    together !== undefined && say("familiesTogether", { rule: together }),
    say(twins === "share-place" ? "twinsSharePlace" : "twinsShareDraw"),
  ];
}

function describeMinimumShare({ name, share, eligibility }: MinimumShareRule): Clause[] {
  return [
    say("ruleMinimumShare", { name }),
    typeof share === "number"
      ? say("minimumShare", { share })
      : say("quotaShareRule", { rule: share }),
    say("quotaFor", { rule: eligibility }),
  ];
}

/** The lines on how applicants are ranked, in the order in which they apply. */
function describeRanking({ policy, source, predicted }: PolicyRun): Clause[][] {
  const { tiers = [], score, first, bonuses = [], tieBreaks = [] } = policy;
  const hasScores = matchColumn(cohortTable(source, "applications"), "score") !== undefined;
  return [
    [say("ruleTiers"), tiers.length > 0 && verbatim(describeTiers(tiers))],
    [
      say("ruleScore"),
      verbatim(score) || (hasScores && say("scoreGiven")),
      first === "lowest" && say("lowestFirst"),
    ],
    ...predicted.map(({ column, scale }) => [
      say("rulePrediction"),
      say(SCALES[scale], { column }),
    ]),
    ...bonuses.map((bonus) => [
      bonus.name ? say("ruleNamedBonus", { name: bonus.name }) : say("ruleBonus"),
      describeBonus(bonus),
    ]),
    [say("ruleTieBreaks"), tieBreaks.length > 0 && verbatim(describeTieBreaks(tieBreaks))],
  ];
}

function describeOrder([first, ...rest]: readonly PhraseValue[]): PhraseValue {
  return rest.length === 0 ? first : say("thenNext", { first, next: describeOrder(rest) });
}

function describeMechanism({ policy, matching }: PolicyRun): Clause {
  const { mechanism: name = "deferred-acceptance", rounds } = policy;
  if (typeof name !== "string" || !(name in STUDY_PHRASES)) return verbatim(matching.mechanism);
  const mechanism = say(name as StudyPhrase["key"]);
  return rounds ? say("inRounds", { mechanism, count: rounds.length }) : mechanism;
}

function describeTies({ ties = "lottery", lottery = "single" }: Policy): StudyPhrase {
  if (ties !== "lottery") return say(TIES[ties]);
  if (typeof lottery === "object") return say("tiesByColumn", { column: lottery.column });
  return say(lottery === "single" ? "tiesByOneLottery" : "tiesByProgramLottery");
}

/** Which kind of lists a policy ran on. */
export function listsOf({ policy }: PolicyRun): PolicySummary["lists"] {
  return policy.lists ? "strategic" : policy.listCap === undefined ? "submitted" : "truncated";
}

/** A line for each of a policy's rules: its label, and then its clauses. */
export function describePolicy(run: PolicyRun): StudyPhrase[][] {
  const { policy, matching } = run;
  const {
    quotas = [],
    sharedCaps = [],
    minimumShares = [],
    seats,
    listCap,
    precedence,
    lists,
  } = policy;
  const { guarantee, families, minimumEnrollment } = policy;
  const lines: Clause[][] = [
    [say("ruleAbout"), verbatim(policy.description)],
    ...describeRanking(run),
    [say("ruleEligibility"), verbatim(policy.eligibility)],
    [say("ruleSeats"), seats !== undefined && verbatim(describeSeats(seats))],
    ...quotas.map((quota) => [
      say("ruleQuota", { name: quota.name }),
      ...describeQuota(quota, matching.market),
    ]),
    [say("rulePrecedence"), precedence && verbatim(describeOrder(precedence))],
    ...sharedCaps.map(({ name, seats: count, programs }) => [
      say("ruleSharedCap", { name }),
      say("sharedCap", { count, programs: describePrograms(programs) }),
    ]),
    ...describeLimits(policy),
    ...minimumShares.map(describeMinimumShare),
    [say("ruleGuarantee"), guarantee !== undefined && say("guaranteeIn", { column: guarantee })],
    [say("ruleFamilies"), ...(families ? describeFamilies(families) : [])],
    [
      say("ruleMinimumEnrollment"),
      minimumEnrollment !== undefined && verbatim(describeSeats(minimumEnrollment)),
    ],
    [say("ruleListCap"), listCap !== undefined && say("listCap", { count: listCap })],
    [say("ruleLists"), lists && (verbatim(lists.description) || say("listsByStrategy"))],
    [say("ruleMechanism"), describeMechanism(run)],
    [say("ruleRounds"), policy.rounds && say("roundsAnswered")],
    [say("ruleTies"), describeTies(policy)],
  ];
  return lines.map((line) => line.filter((clause) => !!clause)).filter(({ length }) => length > 1);
}
