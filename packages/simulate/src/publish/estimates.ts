import {
  type Count,
  countDifference,
  countMiddle,
  countRange,
  type PlacementFigures,
  type StudyEffect,
  type StudyInterval,
} from "@adm/core";
import { MINIMUM_COUNT } from "../disclosure/count-table";
import type { Figures } from "../figures/tally";
import type { Effect } from "../cohort/findings";
import { meanStep, roundOutward, roundTo } from "./rounding";

/** Below this many, a mean rounded as it must be would say nothing. */
const FEWEST_FOR_MEAN = 10;

/** Each outcome's mean, rounded so that it gives away no few people's predictions. */
export function publishMeans(figures: Figures, spreads: readonly number[]): (number | null)[] {
  return figures.outcomes.map((mean, o) =>
    figures.predicted[o] < FEWEST_FOR_MEAN
      ? null
      : roundTo(mean, meanStep(spreads[o], figures.predicted[o])),
  );
}

/** A difference as the published figures give it, and the step to which its intervals are rounded. */
function publishedDifference(
  { measure, outcome = 0 }: Effect,
  [before, after]: readonly PlacementFigures[],
  spreads: readonly number[],
): { estimate: Count; step: number } | undefined {
  const { winners = 0, losers = 0 } = after.change ?? {};
  const people = new Map<Effect["measure"], Count>([
    ["placed", countDifference(after.placed, before.placed)],
    ["firstChoice", countDifference(after.ranks[0], before.ranks[0])],
    ["envious", countDifference(after.envious, before.envious)],
    ["winners", winners],
    ["losers", losers],
    ["netWinners", countDifference(winners, losers)],
  ]).get(measure);
  if (people !== undefined) return { estimate: people, step: MINIMUM_COUNT };
  const placed = Math.min(countMiddle(before.placed), countMiddle(after.placed));
  const [from, to] = [before, after].map((figures) =>
    measure === "outcome"
      ? figures.outcomes[outcome]
      : countMiddle(figures.rankSum) / countMiddle(figures.placed),
  );
  if (from === null || to === null || placed < FEWEST_FOR_MEAN) return undefined;
  const step = meanStep(measure === "outcome" ? spreads[outcome] : 1, placed);
  return { estimate: roundTo(to - from, step), step };
}

/**
 * An effect for the report, from the baseline's and the policy's published figures. Without ties
 * every lottery gives the true difference, so the intervals are widened by whatever hides that.
 */
export function publishEffect(
  effect: Effect,
  figures: readonly PlacementFigures[],
  spreads: readonly number[],
): Omit<StudyEffect, "group" | "outcome"> | undefined {
  const difference = publishedDifference(effect, figures, spreads);
  if (!difference || Number.isNaN(effect.cohort.lower + effect.lottery.lower + effect.noise))
    return undefined;
  const { estimate, step } = difference;
  const { least, most } = typeof estimate === "number" ? countRange(effect.estimate) : estimate;
  const widen = ({ lower, upper }: StudyInterval): StudyInterval =>
    lower === estimate && upper === estimate
      ? { lower, upper }
      : roundOutward(
          { lower: lower + least - effect.estimate, upper: upper + most - effect.estimate },
          step,
        );
  return {
    measure: effect.measure as StudyEffect["measure"],
    estimate,
    lottery: widen(effect.lottery),
    cohort: widen(effect.cohort),
    noise: roundTo(effect.noise, step, Math.ceil),
    verdict: effect.verdict === "none" && estimate !== 0 ? "noise" : effect.verdict,
  };
}
