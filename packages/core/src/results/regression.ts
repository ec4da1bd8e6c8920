import type { Estimates } from "../interfaces/model";

/** What a table of regressions shows of one fit. Only the estimates are required. */
export interface RegressionSummary extends Estimates {
  readonly outcome?: string;
  /** The number of rows used. */
  readonly rowCount?: number;
  /** The absorbed fixed effects, with their numbers of levels. */
  readonly absorbed?: readonly { readonly name: string; readonly levelCount: number }[];
  /** The kind of standard errors, in words. */
  readonly errors?: string;
  /** Terms left out because the others explain them. */
  readonly collinear?: readonly string[];
  /** Terms that rest on fewer than 5 rows, which no table may show. */
  readonly withheld?: readonly string[];
  /** What a reader must know to trust the fit. */
  readonly notes?: readonly string[];
  readonly r2?: number;
  readonly adjustedR2?: number;
  readonly withinR2?: number;
  readonly pseudoR2?: number;
  /** The share of a constant quantile's loss that the terms remove. */
  readonly r1?: number;
  readonly logLikelihood?: number;
  /** Further figures by label, such as a bandwidth or a first stage's F. */
  readonly statistics?: Readonly<Record<string, number | string>>;
}
