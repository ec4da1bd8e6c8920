import type { Count, PhraseValue, StudyNotice, StudySummary } from "@adm/core";
import { STUDY_PHRASES, type StudyPhrase, wordingOf } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { cellWhere, keyWith } from "../disclosure/cells";
import type { Sources } from "./divisions";
import { countWhere } from "./marks";

type Summary = Omit<StudySummary, "notices">;

/** A notice. It is left out where `false` or an empty list is among its values. */
type Draft = readonly [
  kind: StudyNotice["kind"],
  key: StudyPhrase["key"],
  values: false | Readonly<Record<string, PhraseValue>>,
];

/** A quota whose seats are off its share by more than this part of it gets a notice. */
const ROUNDING_TOLERANCE = 0.1;

/** The names of the policies that meet a condition. */
function under({ policies }: Summary, isMeant: (k: number) => unknown): { policies: string[] } {
  return { policies: policies.filter((_, k) => isMeant(k)).map(({ name }) => name) };
}

/** "12 under a and 30 under b", without the policies whose count is 0. */
function countsUnder({ policies }: Summary, counts: readonly Count[]): StudyPhrase[] {
  return counts.flatMap((count, k) =>
    count === 0 ? [] : [{ key: "countUnder", values: { count, policy: policies[k].name } }],
  );
}

function blankNotices(summary: Summary, { findings: { market, runs }, veil }: Sources): Draft[] {
  const { score, listStart, unlistedRows = 0 } = market;
  const hasBlank = (a: number): boolean =>
    score.subarray(listStart[a], listStart[a + 1]).includes(NaN);
  const unscored = score.includes(NaN) ? veil.count(cellWhere(veil.keys, hasBlank)) : 0;
  const unlisted = veil.count({ people: unlistedRows, key: keyWith(unlistedRows, 1) });
  const ownScores = under(summary, (k) => runs[k].policy.score === undefined);
  return [
    ["blank-cells", "noticeBlankScores", unscored > 0 && { ...ownScores, count: unscored }],
    ["blank-cells", "noticeBlankRanks", unlisted > 0 && { count: unlisted }],
  ];
}

/** A share of few seats rounds far from what was asked. Seats are no secret. */
function quotaNotices({ policies }: Summary, { findings: { runs } }: Sources): Draft[] {
  return runs.flatMap(({ policy: { quotas = [] }, matching: { market } }, k) =>
    quotas.flatMap(({ name, share, programs }): Draft[] => {
      const reserved = market.quotas?.find((quota) => quota.name === name)?.seats;
      if (typeof share !== "number" || share === 0 || !reserved) return [];
      const [count, seats] = [sum(reserved), sum(market.seats)];
      const values = { policy: policies[k].name, quota: name, share, count, seats };
      const isOff =
        programs === undefined && Math.abs(count / seats - share) > ROUNDING_TOLERANCE * share;
      return [
        [
          "reserved-seats",
          count === 0 ? "noticeNoReservedSeats" : "noticeReservedSeats",
          (count === 0 || isOff) && values,
        ],
      ];
    }),
  );
}

function outcomeNotices(summary: Summary, sources: Sources): Draft[] {
  const { outcomes } = summary;
  const predicted = outcomes.filter(({ column }) => column === undefined).map(({ name }) => name);
  return [
    ["predicted-outcomes", "noticePredictedOutcomes", { outcomes: predicted }],
    ...outcomes.flatMap(({ name: outcome, extrapolated }, o): Draft[] => {
      const missing = sources.findings.placements.map(({ rank, outcomes: values }) =>
        countWhere(sources, (a) => rank[a] > 0 && Number.isNaN(values[o][a])),
      );
      return [
        [
          "extrapolation",
          "noticeExtrapolated",
          { outcome, counts: countsUnder(summary, extrapolated ?? []) },
        ],
        [
          "extrapolation",
          "noticeNoSupport",
          !extrapolated && predicted.includes(outcome) && { outcome },
        ],
        [
          "predicted-outcomes",
          "noticeMissingOutcomes",
          { outcome, counts: countsUnder(summary, missing) },
        ],
      ];
    }),
  ];
}

/** What a reader must know to read the figures rightly. Which notices appear follows from the published counts. */
export function noticesOf(summary: Summary, sources: Sources): StudyNotice[] {
  const { market, runs } = sources.findings;
  const { policies, blur } = summary;
  const having = (lists: string): ReturnType<typeof under> =>
    under(summary, (k) => policies[k].lists === lists);
  const columns = [
    ...new Set(runs.flatMap(({ predicted }) => predicted.map(({ column }) => column))),
  ];
  const manipulable = (k: number): boolean =>
    /boston|maximize|efficiency/i.test(runs[k].matching.mechanism);
  const hasMinimums = (k: number): unknown => {
    const { minimumShares, horizontal, quotas = [] } = runs[k].policy;
    return (
      minimumShares?.length ||
      horizontal?.length ||
      quotas.some((quota) => quota.horizontal?.length)
    );
  };
  const drafts: Draft[] = [
    ["generated", "noticeGenerated", summary.generated && {}],
    ...blankNotices(summary, sources),
    ...quotaNotices(summary, sources),
    ["edited-lists", "noticeEditedLists", !!market.listsTrimmed && {}],
    ["truncated-lists", "noticeTruncatedLists", having("truncated")],
    ["strategic-lists", "noticeStrategicLists", having("strategic")],
    [
      "predicted-scores",
      "noticePredictedScores",
      { ...under(summary, (k) => runs[k].predicted.length), columns },
    ],
    ...outcomeNotices(summary, sources),
    ["mechanism", "noticeManipulable", under(summary, manipulable)],
    ["mechanism", "noticeCutoffNoBar", under(summary, hasMinimums)],
    ["mechanism", "noticeRounds", under(summary, (k) => runs[k].policy.rounds)],
    [
      "lottery",
      "noticeLottery",
      {
        counts: countsUnder(
          summary,
          policies.map(({ lotterySeats }) => lotterySeats),
        ),
      },
    ],
    ["disclosure", "noticeBlurred", !!blur && { step: blur.step, margin: blur.margin }],
  ];
  const word = wordingOf(STUDY_PHRASES, "en-US", !!blur);
  return drafts.flatMap(([kind, key, values]) => {
    if (
      !values ||
      Object.values(values).some((value) => Array.isArray(value) && value.length === 0)
    )
      return [];
    return [{ kind, text: word({ key, values }), phrase: { key, values } }];
  });
}
