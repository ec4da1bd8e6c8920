/**
 * The best lists of one applicant, for every length from 0 to `longest`. Utilities are counted
 * from the outside option, so the empty list is worth 0.
 */
export interface Optima {
  /** The length past which no application is worth its cost, or the cap if that comes first. */
  readonly longest: number;
  /** The expected utility of the best list of a length, before costs. */
  value(length: number): number;
  /** The options on the best list of a length, most wanted first. */
  choices(length: number): Int32Array;
}

/**
 * Finds an applicant's best lists from each option's utility `u` and chance `p`. A solver reuses
 * its working memory, so its answer holds until it is called again.
 */
export type PortfolioSolver = (
  u: Float64Array,
  p: Float64Array,
  cap: number,
  cost: number,
) => Optima;
