import type { Table } from "../table/table";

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
  /**
   * A row for each setting: `sigma`, `scenario`, `biasScale`, `rankDeviation`, `lower`, `upper`. A market
   * adds `seatsChanged`, `seatsLower`, `seatsUpper`, and the shares of `winners` and `losers`.
   */
  readonly table: Table;
  /**
   * The same for each `group` of each column `by`, with its `size`, and the mean gain in rank:
   * `rankShift`, `shiftLower`, `shiftUpper`.
   */
  readonly byGroup: Table;
  /** The same for each `quartile` of the true score, where 4 is the top. */
  readonly byQuartile: Table;
  /** What the predicted scores do, where they were given. */
  readonly prediction?: { readonly rankDeviation: number; readonly seatsChanged?: number };
}
