// Format 1 has no count of its items, so a list that was cut short shows only by what the rest implies.
import {
  countRange,
  type PlacementFigures,
  type PolicySummary,
  type StudySummary,
} from "@adm/core";

const COUNTED = ["placed", "firstChoice", "envious", "winners", "losers", "netWinners"];
/** Format 1 gave a difference in means wherever both policies placed this many. */
const FEWEST_FOR_MEAN = 10;

/** Whether a policy has every difference from the baseline that replicates gave, for everyone and each group. */
function hasAllEffects(
  { policies, groupings, outcomes }: StudySummary,
  policy: PolicySummary,
): boolean {
  const keys = new Set(
    policy.effects.map(({ measure, outcome, group }) =>
      JSON.stringify([measure, outcome, group?.grouping, group?.level]),
    ),
  );
  const covers = (pair: PlacementFigures[], grouping?: string, level?: string): boolean => {
    const has = (measure: string, outcome?: string): boolean =>
      keys.has(JSON.stringify([measure, outcome, grouping, level]));
    const hasMeans = (): boolean =>
      has("meanRank") &&
      outcomes.every(
        ({ name }, o) => pair.some((each) => each.outcomes[o] === null) || has("outcome", name),
      );
    const isSmall = pair.some(({ placed }) => countRange(placed).least < FEWEST_FOR_MEAN);
    return COUNTED.every((measure) => has(measure)) && (isSmall || hasMeans());
  };
  const [baseline] = policies;
  return (
    covers([baseline.everyone, policy.everyone]) &&
    groupings.every(({ name, levels }, g) =>
      levels.every(({ level }, l) =>
        covers([baseline.groups[g][l], policy.groups[g][l]], name, level),
      ),
    )
  );
}

/** Whether a policy has the rules that every policy had, and figures for each quota that they name. */
function hasAllRules({ rules, quotas }: PolicySummary): boolean {
  const labels = rules.map(({ label }) => label);
  const described = labels.flatMap((label) => /^Quota: (.*)$/s.exec(label)?.[1] ?? []);
  const counted = quotas.map(({ quota }) => quota);
  // A researcher's own mechanism need not say which quota admitted whom.
  const needed = described.length > 0 && counted.length > 0 ? [...described, "open"] : [];
  return (
    ["Score", "Ties"].every((label) => labels.includes(label)) &&
    needed.every((name) => counted.includes(name))
  );
}

/** Whether the notices that the figures called for are there. */
function hasAllNotices({ notices, generated, outcomes, policies }: StudySummary): boolean {
  const calledFor = {
    disclosure: true,
    generated,
    "predicted-outcomes": outcomes.length > 0,
    "truncated-lists": policies.some(({ lists }) => lists === "truncated"),
    "strategic-lists": policies.some(({ lists }) => lists === "strategic"),
    lottery: policies.some(({ lotterySeats }) => countRange(lotterySeats).most > 0),
  };
  return Object.entries(calledFor).every(
    ([kind, isNeeded]) => !isNeeded || notices.some((notice) => notice.kind === kind),
  );
}

/** Whether a study of format 1, whose lists are aligned, shows no sign of a lost entry. */
export function isWholeInFormat1(summary: StudySummary): boolean {
  const { groupings, policies, uncertainty } = summary;
  return (
    hasAllNotices(summary) &&
    groupings.every(({ name, columns }) => name === columns.join(" × ")) &&
    policies.every(hasAllRules) &&
    (!uncertainty ||
      (policies.length > 1 && policies.slice(1).every((policy) => hasAllEffects(summary, policy))))
  );
}
