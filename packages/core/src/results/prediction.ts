import type { Table } from "../table/table";

/**
 * What an audit measures for each person: the predicted less the actual score, the predicted less
 * the actual rank (each from 0 to 1), and the size of each.
 */
export type ErrorMeasure = "error" | "absoluteError" | "rankShift" | "absoluteRankShift";

/** Kernel densities by group, with a histogram on the same scale. */
export interface DensityTables {
  /** A row for each group and point. */
  readonly curves: Table<{ group: string; x: number; density: number }>;
  /** A row for each group and bin. */
  readonly bins: Table<{ group: string; from: number; to: number; density: number }>;
}

/** Kernel densities of a column. Its own tables are exact. */
export interface DensityResult extends DensityTables {
  /** The column's name. */
  readonly column: string;
  /** What plots show: groups of under 5 are pooled, and the 5 outermost values at each end stand at their mean. */
  readonly shown: DensityTables;
}

/** One measure in one group of an audit. `variable` is the column that defines the groups. */
export type AuditRow = {
  variable: string;
  group: string;
  measure: ErrorMeasure;
  estimate: number;
  standardError: number | null;
  lower: number | null;
  upper: number | null;
};

/** A gap to the baseline group, its tests, and the `r2` of the measure's regression on the variable. */
export type AuditGapRow = AuditRow & {
  baseline: string;
  pValue: number | null;
  ksStatistic: number;
  ksPValue: number;
  r2: number | null;
};

/** How a model's errors fall on groups. */
export interface AuditTables {
  /** The mean of each measure in each group. */
  readonly means: Table<AuditRow & { n: number }>;
  /** Each group's mean less the baseline group's. */
  readonly gaps: Table<AuditGapRow>;
  /**
   * The people in each `actual` and `predicted` quartile (1 is the lowest), and their `share` of the
   * group. The variable and the group `"all"` hold everyone.
   */
  readonly transitions: Table<{
    variable: string;
    group: string;
    actual: number;
    predicted: number;
    n: number;
    share: number;
  }>;
  /** The densities of `error` and `rankShift`. */
  readonly densities: Table<{
    variable: string;
    group: string;
    measure: ErrorMeasure;
    x: number;
    density: number;
  }>;
}

/** An audit by group. Its own tables are exact. */
export interface AuditResult extends AuditTables {
  /** What is printed, plotted and saved: groups of under 5 are pooled, and no density shows one person's error. */
  readonly shown: AuditTables;
}

/** The figures by which predictions are scored. */
export type ScoreRow = {
  n: number;
  r2: number | null;
  rmse: number;
  mae: number;
  bias: number;
  rankDeviation: number | null;
};

/** Several models scored on the same rows. */
export interface ComparisonResult {
  /** A row for each model and sample. */
  readonly table: Table<{ model: string; sample: "training" | "test" } & ScoreRow>;
  /** The density of the error on the test rows, of which the 5 outermost at each end stand at their mean. */
  readonly densities: Table<{ model: string; x: number; density: number }>;
}

/** A lasso at each of its penalties. */
export interface LassoResult {
  /** A row for each penalty, with the cross-validated `mse` and its `standardError` if there were folds. */
  readonly path: Table<{
    lambda: number;
    nonzero: number;
    r2: number;
    mse?: number;
    standardError?: number;
  }>;
  /** A row for each term at each penalty where it is not 0. */
  readonly coefficientPath: Table<{ lambda: number; term: string; estimate: number }>;
  /** The penalty that the model uses. */
  readonly lambda: number;
  /** Terms that rest on fewer than 5 rows, which no plot may show. */
  readonly withheld?: readonly string[];
}
