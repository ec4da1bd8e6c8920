// The answer in plain sentences.
import { type Count, countRange, type PolicySummary, type StudyEffect } from "@adm/core";
import { type Amount, amountLess, sureSize } from "@adm/core/authoring";
import { causalSentences } from "./causal-outcomes";
import { gapOf } from "./gaps";
import { type Leader, leadersOf, SMALLEST_RATED } from "./leaders";
import { causeSentences } from "./official";
import type { Population, View } from "./view";

/** One paragraph of the answer: its first sentence, and the rest. */
export interface Finding {
  /** The policy that it is about, unless it is about the real offers. */
  readonly policy?: PolicySummary;
  readonly lead: string;
  readonly details: readonly string[];
}

/** A baseline that reproduces less of the real offers than this is only a model of the real process. */
const CLOSE_AGREEMENT = 0.9;
/** A smaller gap is not worth a sentence. */
const SMALLEST_GAP = 0.01;

/** "4,305 (84.2%)", without the share where it says nothing. */
function withShare(view: View, part: Count, whole: Count): string {
  const { voice } = view;
  const count = voice.people(view.within(part, whole));
  const share = part !== 0 && view.share(part, whole);
  return share ? voice.say("withShare", { count, share: voice.amount(share, "share") }) : count;
}

/** "13 (0.3%) do better" and "9 (0.2%) do worse". */
function movers(
  view: View,
  { under, applicants }: Population,
  policy: PolicySummary,
): Record<"better" | "worse", string> {
  const { winners = 0, losers = 0 } = under(policy).change ?? {};
  return {
    better: view.voice.say("doBetter", {
      count: winners,
      people: withShare(view, winners, applicants),
    }),
    worse: view.voice.say("doWorse", {
      count: losers,
      people: withShare(view, losers, applicants),
    }),
  };
}

function isNil({ least, most, margin }: Amount): boolean {
  return least === 0 && most === 0 && margin === 0;
}

function agreement(view: View): Finding[] {
  const { summary, voice, baseline } = view;
  const { reproduced = 0, offers = 0 } = summary.official ?? {};
  const share = view.share(reproduced, offers);
  if (!share) return [];
  const lead = voice.say("agreement", {
    policy: voice.quoted(baseline.name),
    share: voice.roughly(share, "share"),
    reproduced: voice.count(view.within(reproduced, offers)),
    offers: voice.count(offers),
  });
  return [
    {
      lead,
      details: [
        ...(share.most + share.margin < CLOSE_AGREEMENT ? [voice.say("agreementLow")] : []),
        ...causeSentences(view),
      ],
    },
  ];
}

/** The widest gap in the share placed under the baseline, between two groups of some size. */
function gapSentences(view: View): string[] {
  const { summary, voice, baseline } = view;
  const gaps = summary.groupings.flatMap(({ columns }, g) => {
    const gap = gapOf(view, baseline, g, "placed");
    if (typeof gap !== "object" || columns.length > 1) return [];
    return [gap.highest, gap.lowest].every(
      ({ applicants }) => countRange(applicants).least >= SMALLEST_RATED,
    )
      ? [gap]
      : [];
  });
  const [widest] = gaps.sort((x, y) => sureSize(y.amount) - sureSize(x.amount));
  if (!widest || widest.amount.least < SMALLEST_GAP) return [];
  const [highest, lowest] = [widest.highest, widest.lowest].map(({ label }) => voice.quoted(label));
  const gap = voice.say("points", { value: voice.withMargin(widest.amount, "points") });
  return [
    voice.say("widestGap", {
      grouping: view.nameOf(summary.groupings[widest.highest.group?.g ?? 0]),
      gap,
      highest,
      lowest,
    }),
  ];
}

function baselineFinding(view: View): Finding {
  const {
    summary: { applicants },
    voice,
    baseline,
  } = view;
  const { placed, ranks } = baseline.everyone;
  const policy = voice.quoted(baseline.name);
  const share = view.share(placed, applicants);
  if (!share) return { policy: baseline, lead: voice.say("baselineTiny", { policy }), details: [] };
  const lead = voice.say("baseline", {
    policy,
    placed: voice.people(view.within(placed, applicants)),
    applicants: voice.count(applicants),
    placedShare: placed === 0 ? "" : ` (${voice.amount(share, "share")})`,
    first: withShare(view, view.within(ranks[0], placed), applicants),
  });
  return {
    policy: baseline,
    lead,
    details: [...gapSentences(view), ...exceptionSentences(view, baseline)],
  };
}

/** Adds what the intervals say about one difference for everyone. */
function remarked(
  view: View,
  policy: PolicySummary,
  text: string,
  measure: StudyEffect["measure"],
  outcome?: string,
): string {
  const effect = view
    .effectsOn(view.everyone, policy)
    .find((each) => each.measure === measure && each.outcome === outcome);
  if (effect?.verdict === "noise") return view.voice.say("withinNoise", { text });
  const isUnsure = effect && effect.cohort.lower <= 0 && effect.cohort.upper >= 0;
  return isUnsure ? view.voice.say("thisCohortOnly", { text }) : text;
}

function totalSentences(view: View, policy: PolicySummary): string[] {
  const { voice, baseline } = view;
  const [before, after] = [baseline.everyone, policy.everyone];
  const { winners = 0, losers = 0, newlyPlaced = 0, newlyUnplaced = 0 } = after.change ?? {};
  const clause = (from: Count, to: Count, name: "Placed" | "First"): string => {
    const change = amountLess(view.amount(to), view.amount(from));
    if (sureSize(change) === 0) return voice.say(isNil(change) ? `same${name}` : `unclear${name}`);
    const [least, most] = [change.least, change.most].map(Math.abs).sort((x, y) => x - y);
    const count = least === most ? least : { least, most };
    const text = voice.say(sureSize(change) > 0 ? `more${name}` : `fewer${name}`, {
      count,
      people: voice.people(count),
    });
    return remarked(view, policy, text, name === "Placed" ? "placed" : "firstChoice");
  };
  const places = voice.say("placesChange", {
    gained: voice.people(view.within(newlyPlaced, winners)),
    lost: voice.people(view.within(newlyUnplaced, losers)),
  });
  const placed = clause(before.placed, after.placed, "Placed");
  const first = clause(before.ranks[0], after.ranks[0], "First");
  const isUnclear = placed === voice.say("unclearPlaced") && first === voice.say("unclearFirst");
  return [`${places} ${voice.say(isUnclear ? "inAllTooSmall" : "inAll", { placed, first })}`];
}

function placedSentence(
  view: View,
  { under, applicants }: Population,
  policy: PolicySummary,
): string {
  const { voice } = view;
  const counts = [view.baseline, policy].map((each) => under(each).placed);
  const change = amountLess(view.amount(counts[1]), view.amount(counts[0]));
  const [before, after] = counts.map((count) => {
    const share = view.share(count, applicants);
    return share ? voice.roughly(share, "share") : "";
  });
  if (!before || !after || (sureSize(change) === 0 && !isNil(change)))
    return voice.say("groupPlacedTooSmall");
  return voice.say(before === after ? "groupPlacedSame" : "groupPlaced", { before, after });
}

function leaderSentences(
  view: View,
  policy: PolicySummary,
  { sign, population, forSize }: Leader,
): string[] {
  const { voice } = view;
  const { winners = 0, losers = 0 } = population.under(policy).change ?? {};
  const { winners: allWinners = 0, losers: allLosers = 0 } = policy.everyone.change ?? {};
  const group = voice.quoted(population.label);
  const isPlain = [allWinners, allLosers].some((count) => typeof count !== "number" || count <= 1);
  const detail = isPlain
    ? voice.say("groupDetailPlain", { group, ...movers(view, population, policy) })
    : voice.say("groupDetail", {
        group,
        winners: voice.people(view.within(winners, allWinners)),
        losers: voice.people(view.within(losers, allLosers)),
        allWinners,
        allLosers,
      });
  const bySize = forSize && {
    group: voice.quoted(forSize.label),
    ...movers(view, forSize, policy),
  };
  return [
    `${detail} ${placedSentence(view, population, policy)}`,
    ...(bySize ? [voice.say(sign > 0 ? "gainsForSize" : "losesForSize", bySize)] : []),
  ];
}

/** Whose seats the group that gains most takes. */
function displacementSentences(
  view: View,
  policy: PolicySummary,
  leaders: readonly Leader[],
): string[] {
  const { voice } = view;
  const gaining = leaders.find(({ sign }) => sign > 0)?.population;
  if (!gaining?.group) return [];
  const { g, level } = gaining.group;
  const largest = policy.displacements?.[g].find(
    ({ by, displaced }) => by === level && displaced !== level,
  );
  const displaced = largest && view.groupAt(g, largest.displaced);
  if (!displaced || largest.people < 2) return [];
  const count = view.within(
    Math.round(largest.people),
    displaced.under(policy).change?.losers ?? 0,
  );
  const people = Number.isInteger(largest.people)
    ? voice.people(count)
    : voice.say("about", { value: count });
  return [
    voice.say("displacement", {
      displaced: voice.quoted(displaced.label),
      by: voice.quoted(gaining.label),
      people,
    }),
  ];
}

/** Places above the seats, split families and closed programs, where the policy has some to tell of. */
function exceptionSentences(view: View, policy: PolicySummary): string[] {
  const { voice, baseline } = view;
  const { aboveSeats, closedPrograms } = policy;
  const [from, to] = [baseline.splitFamilies, policy.splitFamilies];
  const sentences = [];
  if (aboveSeats)
    sentences.push(voice.say("aboveSeatsSentence", { people: voice.people(aboveSeats) }));
  if (closedPrograms)
    sentences.push(
      voice.say("closedSentence", {
        count: voice.people(view.within(closedPrograms, view.summary.programCount)),
      }),
    );
  if (policy !== baseline && from !== undefined && to !== undefined) {
    const isClear =
      view.margin === 0 || sureSize(amountLess(view.amount(to), view.amount(from))) !== 0;
    sentences.push(
      voice.say(isClear ? "splitSentence" : "splitTooSmall", {
        before: voice.people(from),
        after: voice.people(to),
      }),
    );
  }
  return sentences;
}

function outcomeSentences(view: View, policy: PolicySummary): string[] {
  const { voice } = view;
  return view.summary.outcomes.flatMap(({ name }, o) => {
    const [from, to] = [view.baseline, policy].map(({ everyone }) => view.outcome(everyone, o));
    if (!from || !to) return [];
    const [before, after] = [from, to].map((mean) => voice.roughly(mean, "number"));
    const values = { outcome: view.outcomeLabel(o), before, after };
    const text =
      sureSize(amountLess(to, from)) !== 0 && before !== after
        ? remarked(view, policy, voice.say("outcomeChanges", values), "outcome", name)
        : voice.say(to.margin > 0 ? "outcomeTooSmall" : "outcomeStays", values);
    return [voice.say("sentence", { text })];
  });
}

function lotterySentences(view: View, policy: PolicySummary): string[] {
  if (!view.redrawn) return [];
  const verdicts = view
    .effectsOn(view.everyone, policy)
    .flatMap(({ measure, verdict }) =>
      measure === "winners" || measure === "losers" ? [verdict] : [],
    );
  if (verdicts.includes("real") || verdicts.includes("this-cohort"))
    return [view.voice.say("lotteryMovesFewer")];
  return verdicts.includes("noise") ? [view.voice.say("lotteryMovesAsMany")] : [];
}

function policyFinding(view: View, policy: PolicySummary): Finding {
  const { voice } = view;
  const { winners = 0, losers = 0 } = policy.everyone.change ?? {};
  const amounts = [winners, losers].map((count) => view.amount(count));
  const values = { policy: voice.quoted(policy.name), ...movers(view, view.everyone, policy) };
  if (amounts.every((amount) => sureSize(amount) === 0))
    return {
      policy,
      lead: voice.say(amounts.every(isNil) ? "nobodyChanges" : "changeTooSmall", values),
      details: [],
    };

  const found = leadersOf(view, policy);
  const leaders = Array.isArray(found) ? found : [];
  const named = leaders.map(({ sign, population, rivaled }) => {
    const keys =
      sign > 0 ? (["gainsMost", "amongGainers"] as const) : (["losesMost", "amongLosers"] as const);
    return voice.say(keys[Number(rivaled)], { group: voice.quoted(population.label) });
  });
  const groups = typeof found === "string" ? voice.say(found) : named;
  const key = leaders.length > 0 ? "changeWithGroups" : "changeWithoutGroups";
  return {
    policy,
    lead: voice.say(found ? key : "change", { ...values, groups }),
    details: [
      ...leaders.flatMap((leader) => leaderSentences(view, policy, leader)),
      ...displacementSentences(view, policy, leaders),
      ...totalSentences(view, policy),
      ...exceptionSentences(view, policy),
      ...outcomeSentences(view, policy),
      ...causalSentences(view, policy),
      ...lotterySentences(view, policy),
    ],
  };
}

/** The answer: any agreement with the real offers, the baseline, and then each other policy. */
export function findingsOf(view: View): Finding[] {
  return [
    ...agreement(view),
    baselineFinding(view),
    ...view.others.map((policy) => policyFinding(view, policy)),
  ];
}
