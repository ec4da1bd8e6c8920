import type { Table } from "../table/table";

/** The rows whose scores lie in one range near a cutoff. There are at least 10. */
export type DiscontinuityBin = {
  /** The lower end of the range. */
  readonly from: number;
  /** The upper end of the range. */
  readonly to: number;
  /** The number of rows. */
  readonly n: number;
  /** Their share of all rows, for each point of the score. */
  readonly density: number;
  /** Their mean score. */
  readonly score: number;
  /** Their mean outcome. */
  readonly outcome: number;
  /** Their mean treatment; null in a sharp design. */
  readonly treatment: number | null;
};

/** A point on the polynomial that is fitted on one side of a cutoff. */
export type DiscontinuityPoint = {
  /** The side of the cutoff. */
  readonly side: string;
  /** The score. */
  readonly score: number;
  /** The fitted outcome, without any covariates. */
  readonly outcome: number;
  /** The fitted treatment; null in a sharp design. */
  readonly treatment: number | null;
};

/** A test of whether the density of the scores jumps at a cutoff. */
export interface Bunching {
  /** The density just below the cutoff. */
  readonly below: number;
  /** The density just above it. */
  readonly above: number;
  /** The difference over its standard error. */
  readonly statistic: number;
  /** A small value suggests that people could choose their side. */
  readonly pValue: number;
}

/** What the plot of a regression discontinuity shows. */
export interface DiscontinuityResult {
  /** The outcome's name. */
  readonly outcome: string;
  /** The name of the score. */
  readonly score: string;
  /** The name of the treatment, in a fuzzy design. */
  readonly treatment?: string;
  /** The score at which the treatment changes. */
  readonly cutoff: number;
  /** The effect at the cutoff. */
  readonly estimate: number;
  /** Its robust interval, which is centered on the bias-corrected estimate. */
  readonly interval: readonly [low: number, high: number];
  /** The level of the interval. */
  readonly level: number;
  /** The test for bunching; absent where the scores take too few values. */
  readonly bunching?: Bunching;
  /** Means by score, lowest first. */
  readonly bins: Table<DiscontinuityBin>;
  /** The two fitted polynomials, over the bandwidth. */
  readonly curves: Table<DiscontinuityPoint>;
}

/** What one school or program adds to the outcome, against the average one. */
export type GroupEffect = {
  /** Its name. */
  readonly group: string;
  /** Its number of rows. */
  readonly n: number;
  /** The mean of what the terms leave unexplained in its rows. */
  readonly raw: number;
  /** The share of `raw` that is kept, from 0 to 1. It is low for a small group. */
  readonly reliability: number;
  /** The shrunken estimate: `raw` × `reliability`. */
  readonly effect: number;
  /** The standard deviation of the true effect around it, were the coefficients known. */
  readonly sd: number;
  /** The same with the error in the coefficients. */
  readonly standardError: number;
  /** The lower end of its interval. */
  readonly lower: number;
  /** The upper end of its interval. */
  readonly upper: number;
};

/** What the plot of value added shows. */
export interface ValueAddedResult {
  /** The outcome's name. */
  readonly outcome: string;
  /** The column that names the groups. */
  readonly group: string;
  /** The standard deviation of the groups' true effects. */
  readonly groupSd: number;
  /** The level of the intervals. */
  readonly level: number;
  /** A row for each group. */
  readonly groups: Table<GroupEffect>;
}
