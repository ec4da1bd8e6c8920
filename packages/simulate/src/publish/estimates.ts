// A study's intervals for its summary. Without ties every lottery gives the true difference, and the
// width of an interval tells how many people move. So each end is the published difference plus a
// blurred distance, widened by the margin, and the verdict is read from those ends.
import type { PlacementFigures, StudyEffect, StudyInterval } from "@adm/core";
import { type Amount, amountLess, amountOf, hashText } from "@adm/core/authoring";
import { roundStep, roundToStep } from "@adm/core/numeric";
import type { Effect } from "../cohort/findings";
import { keyWith } from "../disclosure/cells";
import type { Veil } from "../disclosure/veil";
import { countsMovers, type Lotteries, verdictOf } from "../uncertainty/verdict";
import { isOwnGroup, type Sources } from "./divisions";
import type { Published } from "./placements";

/** Everyone and each group under one policy. */
export interface PublishedPolicy {
  readonly everyone: Published;
  readonly groups: readonly (readonly Published[])[];
  readonly lotterySeats: number;
}

/** A figure whose difference between two policies is the measure, if it is published. */
function levelOf(
  { measure, outcome = 0 }: Effect,
  figures: PlacementFigures,
  margin: number,
): Amount | undefined {
  const { placed, ranks, envious, meanRank, outcomes, outcomeMargins, change } = figures;
  const mean = outcomes[outcome] ?? undefined;
  const [winners, losers] = [change?.winners, change?.losers].map((count) =>
    amountOf(count ?? 0, change ? margin : 0),
  );
  const levels: Partial<Record<Effect["measure"], Amount>> = {
    placed: amountOf(placed, margin),
    firstChoice: amountOf(ranks[0], margin),
    envious: amountOf(envious, margin),
    winners,
    losers,
    netWinners: amountLess(winners, losers),
    meanRank: meanRank ? amountOf(meanRank.value, meanRank.margin) : undefined,
    outcome: mean === undefined ? undefined : amountOf(mean, outcomeMargins?.[outcome] ?? 0),
  };
  return levels[measure];
}

function blurEffect(
  veil: Veil,
  effect: Effect,
  { least, margin }: Amount,
  [before, after]: readonly Published[],
): Pick<StudyEffect, "lottery" | "cohort" | "noise"> & { estimate: number } {
  const isMean = effect.measure === "meanRank" || effect.measure === "outcome";
  const unit = isMean ? margin / veil.margin : 1;
  const step = roundStep(isMean ? unit : 5);
  const estimate = Number(least.toPrecision(12));
  const noise = (key: number, part: string): number =>
    unit * veil.noise(keyWith(key, hashText(`${effect.measure} ${effect.outcome} ${part}`, 1)));
  const widen = (name: "lottery" | "cohort"): StudyInterval => {
    const end = (side: "lower" | "upper"): number =>
      estimate + effect[name][side] - effect.estimate + noise(after.key, `${name} ${side}`);
    const lower = roundToStep(end("lower") - margin, step, Math.floor);
    const upper = roundToStep(end("upper") + margin, step, Math.ceil);
    return {
      lower: countsMovers(effect.measure) ? Math.max(0, lower) : lower,
      upper: Math.max(lower, upper),
    };
  };
  return {
    estimate,
    lottery: widen("lottery"),
    cohort: widen("cohort"),
    noise: Math.max(0, roundToStep(effect.noise + noise(before.key, "noise"), step)),
  };
}

function publishEffect(
  veil: Veil,
  effect: Effect,
  pair: readonly Published[],
  redrawn: Lotteries,
): StudyEffect | undefined {
  const [from, to] = pair.map(({ figures }) => levelOf(effect, figures, veil.margin));
  if (!from || !to || Number.isNaN(effect.cohort.lower + effect.lottery.lower + effect.noise))
    return undefined;
  const measure = effect.measure as StudyEffect["measure"];
  if (!veil.blur) {
    const { estimate, lottery, cohort, noise, verdict } = effect;
    return { measure, estimate, lottery, cohort, noise, verdict };
  }
  const difference = amountLess(to, from);
  const blurred = { measure, ...blurEffect(veil, effect, difference, pair) };
  return { ...blurred, verdict: verdictOf({ ...blurred, margin: difference.margin }, redrawn) };
}

/** Whether another lottery moves people under the baseline, as far as the published figures tell. */
export function isRedrawn(
  { findings, veil }: Sources,
  policies: readonly PublishedPolicy[],
): boolean {
  if (!veil.blur) return !!findings.uncertainty?.redrawn;
  const pair = policies.slice(0, 2).map(({ everyone }) => everyone);
  return findings.effects.some(
    (effect) =>
      effect.policy === 1 &&
      effect.grouping === undefined &&
      countsMovers(effect.measure) &&
      blurEffect(veil, effect, amountOf(0, 0), pair).noise > veil.margin,
  );
}

/** Each policy's effects on everyone and on the groups that are shown. */
export function effectsOf(
  sources: Sources,
  policies: readonly PublishedPolicy[],
  baseline: boolean,
): StudyEffect[][] {
  const { findings, veil, divisions } = sources;
  const effects = policies.map((): StudyEffect[] => []);
  for (const effect of findings.effects) {
    const { policy, grouping: g, level, outcome, program } = effect;
    if (program !== undefined || (g !== undefined && level === undefined)) continue;
    const row = g === undefined ? 0 : divisions[g].rowOfLevel[level ?? 0];
    if (g !== undefined && !isOwnGroup(divisions[g], row)) continue;
    const pair = [0, policy].map((k) =>
      g === undefined ? policies[k].everyone : policies[k].groups[g][row],
    );
    const redrawn = { baseline, policy: policies[policy].lotterySeats > veil.margin };
    const published = publishEffect(veil, effect, pair, redrawn);
    const grouping = g === undefined ? undefined : divisions[g].grouping;
    if (!published) continue;
    effects[policy].push({
      ...published,
      ...(outcome !== undefined && { outcome: findings.outcomes[outcome].name }),
      ...(grouping && { group: { grouping: grouping.name, level: grouping.levels[row].level } }),
    });
  }
  return effects;
}
