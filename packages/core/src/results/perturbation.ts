import type { Table } from "../table/table";

/** How far ranks move and, with a market, how many seats change hands. The bands need two replicates. */
export type PerturbationFigures = {
  /** The mean absolute change in rank. */
  rankDeviation: number;
  lower?: number | null;
  upper?: number | null;
  seatsChanged?: number;
  seatsLower?: number | null;
  seatsUpper?: number | null;
  /** The shares of the people who get a higher and a lower choice. */
  winners?: number;
  losers?: number;
};

/** The figures of a group or a quartile, with its `size` and its mean gain in rank. */
export type ShiftFigures = PerturbationFigures & {
  size: number;
  rankShift: number;
  shiftLower?: number | null;
  shiftUpper?: number | null;
};

/** One way to disrupt the exam. */
export type NoiseSetting = { sigma: number; scenario: string; biasScale: number };

/**
 * What noise in a score does to ranks and seats, as `perturbScores` gives it. Ranks run from 0 to 1.
 * `lower` and `upper` bound what one disrupted exam would give, at the confidence `level`.
 */
export interface PerturbationResult {
  /** The column that was perturbed. */
  readonly score: string;
  readonly level: number;
  /** Whether `sigma` and the biases are in standard deviations of the score, or in its points. */
  readonly scale: "sd" | "points";
  /** A row for each setting. */
  readonly table: Table<NoiseSetting & PerturbationFigures>;
  /** A row for each setting and each `group` of each column `by`. */
  readonly byGroup: Table<NoiseSetting & ShiftFigures & { by: string; group: string }>;
  /** A row for each setting and each `quartile` of the true score, where 4 is the top. */
  readonly byQuartile: Table<NoiseSetting & ShiftFigures & { quartile: number }>;
  /** What is plotted and saved of those two: groups of under ten are left out, with enough others to hide them. */
  readonly shown: Pick<PerturbationResult, "byGroup" | "byQuartile">;
  /** What the predicted scores do, where they were given. */
  readonly prediction?: { readonly rankDeviation: number; readonly seatsChanged?: number };
}
