// The answer in plain sentences.
import {
  type Count,
  countDifference,
  countMiddle,
  countRange,
  formatCount,
  type PolicySummary,
  type PublishedStudy,
  type StudyEffect,
  type StudySummary,
} from "@adm/core";
import { formatNumber } from "@adm/core/authoring";
import { effectsOn, groupName, populationsOf } from "./populations";
import {
  capitalized,
  countAndShare,
  isZero,
  moreOrFewer,
  percent,
  points,
  shareOf,
} from "./wording";

/** A group smaller than this is not singled out in a sentence: its rates swing with a few people. */
const SMALLEST_NAMED = 50;

function agreement({ official, policies }: StudySummary): string[] {
  if (!official) return [];
  const { reproduced, offers } = official;
  const caution =
    shareOf(reproduced, offers) < 0.9
      ? " The real process used rules or data that this study lacks, so read what follows as a model of it."
      : "";
  return [
    `The baseline, “${policies[0].name}”, reproduces ${percent(reproduced, offers)} of the real offers (${formatCount(reproduced)} of ${formatCount(offers)}).${caution}`,
  ];
}

function baselineSentence({ applicants, policies: [{ name, everyone }] }: StudySummary): string {
  const { placed, ranks } = everyone;
  return `Under “${name}”, ${formatCount(placed)} of ${formatCount(applicants)} applicants get a place (${percent(placed, applicants)}), and ${formatCount(ranks[0])} get their first choice (${percent(ranks[0], applicants)}).`;
}

/** What the intervals say about one difference, as a closing remark. */
function remark(policy: PolicySummary, measure: StudyEffect["measure"], outcome?: string): string {
  const effect = policy.effects.find(
    (each) => !each.group && each.measure === measure && each.outcome === outcome,
  );
  if (effect?.verdict === "noise") return " (within lottery noise)";
  return effect?.verdict === "this-cohort" ? " (another cohort might differ)" : "";
}

function changeSentences(
  { applicants, policies: [baseline] }: StudySummary,
  policy: PolicySummary,
): string[] {
  const { name, everyone } = policy;
  const { change } = everyone;
  if (!change) return [];
  if (isZero(change.winners) && isZero(change.losers))
    return [`Under “${name}”, nobody’s result changes.`];
  const placed =
    moreOrFewer(countDifference(everyone.placed, baseline.everyone.placed)) +
    " are placed" +
    remark(policy, "placed");
  const first =
    moreOrFewer(countDifference(everyone.ranks[0], baseline.everyone.ranks[0])) +
    " get their first choice" +
    remark(policy, "firstChoice");
  const some = (count: Count): string => (isZero(count) ? "none" : formatCount(count));
  return [
    `Under “${name}”, ${countAndShare(change.winners, applicants)} do better and ${countAndShare(change.losers, applicants)} do worse.`,
    ...noiseSentences(policy),
    `${capitalized(some(change.newlyPlaced))} who had no place gain one, and ${some(change.newlyUnplaced)} lose theirs. In all, ${placed}, and ${first}.`,
  ];
}

/** The groups whose winners most clearly outnumber their losers, and the reverse. */
function groupSentences(summary: StudySummary, policy: PolicySummary): string[] {
  const nets = populationsOf(summary).flatMap((population) => {
    const { change } = population.under(policy);
    if (
      !change ||
      !population.group ||
      population.crossed ||
      countMiddle(population.applicants) < SMALLEST_NAMED
    )
      return [];
    const net = countDifference(change.winners, change.losers);
    const { least, most } = countRange(net);
    const verdict = effectsOn(population, policy).find(
      ({ measure }) => measure === "netWinners",
    )?.verdict;
    if ((least <= 0 && most >= 0) || verdict === "noise") return [];
    return [{ population, change, rate: countMiddle(net) / countMiddle(population.applicants) }];
  });
  nets.sort((a, b) => b.rate - a.rate);
  const describe = (verb: string, { population, change }: (typeof nets)[number]): string => {
    const { label, applicants, under } = population;
    const [before, after] = [summary.policies[0], policy].map((each) =>
      percent(under(each).placed, applicants),
    );
    const placed = before === after ? `stays at ${after}` : `goes from ${before} to ${after}`;
    return `The group that ${verb} most is “${label}”: ${percent(change.winners, applicants)} do better, ${percent(change.losers, applicants)} do worse, and its share placed ${placed}.`;
  };
  const [best, worst] = [nets[0], nets.at(-1)];
  return [
    ...(best?.rate > 0 ? [describe("gains", best)] : []),
    ...(worst && worst.rate < 0 ? [describe("loses", worst)] : []),
  ];
}

function outcomeSentences(
  { outcomes, policies: [baseline] }: StudySummary,
  policy: PolicySummary,
): string[] {
  const moves = outcomes.flatMap(({ name }, o) => {
    const means = [baseline, policy].map(({ everyone }) => everyone.outcomes[o]);
    if (means.includes(null)) return [];
    const [before, after] = means.map((mean) => formatNumber(mean as number, 3));
    return [
      before === after
        ? `${name} stays at ${after}`
        : `${name} goes from ${before} to ${after}${remark(policy, "outcome", name)}`,
    ];
  });
  return moves.length > 0 ? [`Predicted means among the placed: ${moves.join("; ")}.`] : [];
}

function noiseSentences({ effects }: PolicySummary): string[] {
  const moved = effects.filter(
    ({ group, measure }) => !group && (measure === "winners" || measure === "losers"),
  );
  if (moved.length === 0) return [];
  return moved.every(({ verdict }) => verdict === "noise" || verdict === "none")
    ? ["Drawing the lottery again, with no change of rule, would move about as many."]
    : ["That is a real effect of the rule: a new lottery alone would move fewer."];
}

/** The widest gap in the share placed under the baseline. */
function gapSentences({ groupings, policies: [{ parity }] }: StudySummary): string[] {
  const gaps = parity.flatMap((gaps, g) => {
    const large = groupings[g].levels.every(
      ({ applicants }) => countMiddle(applicants) >= SMALLEST_NAMED,
    );
    return gaps && large && groupings[g].columns.length === 1
      ? [{ ...gaps.placed, grouping: groupings[g] }]
      : [];
  });
  const [widest] = gaps.sort((a, b) => b.gap - a.gap);
  if (!widest || widest.gap < 0.01) return [];
  const [highest, lowest] = [widest.highest, widest.lowest].map(
    (level) => `“${groupName(widest.grouping, level)}”`,
  );
  return [
    `The widest gap in the share placed is ${widest.exact ? "" : "about "}${points(widest.gap)}, in favor of ${highest} over ${lowest}.`,
  ];
}

/** The findings as paragraphs of sentences: any agreement with real offers, then each policy. */
export function findings(summary: StudySummary): string[][] {
  const others = summary.policies
    .slice(1)
    .map((policy) => [
      ...changeSentences(summary, policy),
      ...groupSentences(summary, policy),
      ...outcomeSentences(summary, policy),
    ]);
  return [
    agreement(summary),
    [baselineSentence(summary), ...gapSentences(summary)],
    ...others,
  ].filter((sentences) => sentences.length > 0);
}

/**
 * A study's answer in one sentence for each policy, as its report opens.
 *
 * @example
 * console.log(headline(study).join("\n"));
 */
export function headline(study: PublishedStudy): string[] {
  return findings(study.summary).map(([first]) => first);
}
