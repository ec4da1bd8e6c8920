import type { Count } from "./study-counts";

/** A mean or an index, and how far the blur can have moved it. */
export interface StudyEstimate {
  readonly value: number;
  readonly margin: number;
}

/** Something measured for each placement, such as the credits that a model predicts, or a distance. */
export interface StudyOutcome {
  readonly name: string;
  /** The column that holds it; absent where a model predicts it. */
  readonly column?: string;
  readonly better: "higher" | "lower";
  /** For each policy, placements outside the range that the model was fitted on; null if it states none. */
  readonly extrapolated: readonly Count[] | null;
}

/** How a study's intervals were found. Every policy sees the same draws. */
export interface StudyUncertainty {
  readonly replicates: number;
  readonly level: number;
  /**
   * Whether another lottery moves people under the baseline. If not, as where the lottery is inside
   * the scores, no effect can be compared with its noise. Absent in a study saved in format 1.
   */
  readonly redrawn?: boolean;
}

/** The ends of an interval. */
export interface StudyInterval {
  readonly lower: number;
  readonly upper: number;
}

/** One difference between a policy and the baseline. Public intervals are widened by the blur. */
export interface StudyEffect {
  /**
   * In people, but `meanRank` in ranks and `outcome` in the outcome's unit. `netWinners` is winners
   * less losers.
   */
  readonly measure:
    | "placed"
    | "firstChoice"
    | "meanRank"
    | "envious"
    | "winners"
    | "losers"
    | "netWinners"
    | "outcome";
  /** The outcome's name, where that is the measure. */
  readonly outcome?: string;
  /** Whom it is about; absent for everyone. */
  readonly group?: { readonly grouping: string; readonly level: string };
  /** The difference in this cohort under the study's lottery, from the published figures. */
  readonly estimate: Count;
  /** Where the difference falls when this cohort draws other lotteries. */
  readonly lottery: StudyInterval;
  /** Where it falls over resampled cohorts, each with its own lottery. */
  readonly cohort: StudyInterval;
  /** How far from zero the measure goes when the baseline only draws another lottery. */
  readonly noise: number;
  /**
   * `real`: both intervals exclude zero. `this-cohort`: only the lottery's does. `noise`: another
   * lottery could undo it. `none`: no draw shows any difference. Winners and losers are never
   * negative, so for them `noise` means no more than another lottery alone makes, and
   * `untested` that the baseline has no lottery to draw again. `unclear`: the blur hides it.
   */
  readonly verdict: "real" | "this-cohort" | "noise" | "none" | "untested" | "unclear";
}
