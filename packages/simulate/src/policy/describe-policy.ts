// A policy in words. The phrases' English is core's `STUDY_PHRASES`, and a report's catalog has the same keys.
import type { Market, PhraseValue, PolicySummary } from "@adm/core";
import { STUDY_PHRASES, type StudyPhrase } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import type { Bonus, Programs, QuotaRule, Seats } from "@adm/matching";
import type { Policy } from "./policy";
import type { PolicyRun } from "./run-policy";

/** A clause of a rule, or nothing where the policy does not have it. */
type Clause = StudyPhrase | undefined | false;

const MOST_NAMED = 8;
const TIES = { "admit-all": "tiesAdmitAll", "reject-all": "tiesRejectAll" } as const;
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

function describeQuota(quota: QuotaRule, market: Market): Clause[] {
  const { seats, share, programs, eligibility, score, bonuses = [], hard, passTo } = quota;
  const sized = seats !== undefined || share !== undefined;
  const reserved = market.quotas?.find(({ name }) => name === quota.name)?.seats;
  const passing =
    passTo === undefined ? say("quotaPassesOn") : say("quotaPassesTo", { quota: passTo });
  return [
    seats !== undefined && say("quotaSeats", { seats: describeSeats(seats) }),
    typeof share === "number" && say("quotaShare", { share }),
    typeof share === "string" && say("quotaShareRule", { rule: share }),
    programs !== undefined && say("quotaAt", { programs: describePrograms(programs) }),
    sized && reserved && say("quotaReserves", { count: sum(reserved) }),
    eligibility !== undefined && say("quotaFor", { rule: eligibility }),
    score !== undefined && say("quotaRankedBy", { rule: score }),
    ...bonuses.map(describeBonus),
    sized && (hard ? say("quotaHard") : passing),
  ];
}

function describeOrder([first, ...rest]: readonly string[]): PhraseValue {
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
  const { policy, matching, predicted } = run;
  const { bonuses = [], quotas = [], sharedCaps = [], seats, listCap, precedence, lists } = policy;
  const lines: Clause[][] = [
    [say("ruleAbout"), verbatim(policy.description)],
    [say("ruleScore"), verbatim(policy.score) || say("scoreGiven")],
    ...predicted.map(({ column, scale }) => [
      say("rulePrediction"),
      say(SCALES[scale], { column }),
    ]),
    ...bonuses.map((bonus) => [
      bonus.name ? say("ruleNamedBonus", { name: bonus.name }) : say("ruleBonus"),
      describeBonus(bonus),
    ]),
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
    [say("ruleListCap"), listCap !== undefined && say("listCap", { count: listCap })],
    [say("ruleLists"), lists && (verbatim(lists.description) || say("listsByStrategy"))],
    [say("ruleMechanism"), describeMechanism(run)],
    [say("ruleRounds"), policy.rounds && say("roundsAnswered")],
    [say("ruleTies"), describeTies(policy)],
  ];
  return lines.map((line) => line.filter((clause) => !!clause)).filter(({ length }) => length > 1);
}
