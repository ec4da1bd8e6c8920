import type { StudyEffect, StudyInterval } from "@adm/core";

/** What a verdict is read from. It is the same rule for exact figures and for published ones. */
export interface Evidence extends Pick<StudyEffect, "lottery" | "cohort" | "noise"> {
  readonly measure: string;
  readonly estimate: number;
  /** How far the blur can have moved the estimate. */
  readonly margin: number;
}

/** Which of the baseline and the policy have a lottery that moves people when it is drawn again. */
export interface Lotteries {
  readonly baseline: boolean;
  readonly policy: boolean;
}

/** Whether a measure counts movers, and so is never negative. */
export function countsMovers(measure: string): boolean {
  return measure === "winners" || measure === "losers";
}

/** The verdict on one difference; see `StudyEffect.verdict`. */
export function verdictOf(
  { measure, estimate, margin, lottery, cohort, noise }: Evidence,
  redrawn: Lotteries,
): StudyEffect["verdict"] {
  if (margin > 0 && Math.abs(estimate) <= margin) return "unclear";
  if (estimate === 0 && lottery.lower === 0 && lottery.upper === 0) return "none";
  if (countsMovers(measure) && !redrawn.baseline) return "untested";
  const bar = countsMovers(measure) ? noise : 0;
  const clears = ({ lower, upper }: StudyInterval): boolean =>
    estimate > 0 ? lower > bar : estimate < 0 && upper < 0;
  if (clears(lottery)) return clears(cohort) ? "real" : "this-cohort";
  return redrawn.baseline || redrawn.policy ? "noise" : "unclear";
}
