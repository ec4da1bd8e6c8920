import type { Table } from "../table/table";

/**
 * What an audit measures for each person: the predicted less the actual score, the predicted less
 * the actual rank (each from 0 to 1), and the size of each.
 */
export type ErrorMeasure = "error" | "absoluteError" | "rankShift" | "absoluteRankShift";

/** Kernel densities of a column. */
export interface DensityResult {
  readonly column: string;
  /** `group`, `x`, `density`. */
  readonly curves: Table;
  /** `group`, `from`, `to`, `density`: a histogram on the same scale. */
  readonly bins: Table;
}

/** How a model's errors fall on groups. In each table `variable` is the column that defines the groups. */
export interface AuditResult {
  /** `variable`, `group`, `measure`, `n`, `estimate`, `standardError`, `lower`, `upper`. */
  readonly means: Table;
  /**
   * Each group's mean less the baseline group's: `variable`, `group`, `baseline`, `measure`,
   * `estimate`, `standardError`, `lower`, `upper`, `pValue`, `ksStatistic`, `ksPValue`, and the `r2`
   * of the measure's regression on the variable.
   */
  readonly gaps: Table;
  /**
   * `variable`, `group`, the `actual` and `predicted` quartile (1 is the lowest), `n` and its `share`
   * of the group. The variable and the group `"all"` hold everyone.
   */
  readonly transitions: Table;
  /** `variable`, `group`, `measure`, `x`, `density`, for `error` and `rankShift`. */
  readonly densities: Table;
}

/** Several models scored on the same rows. */
export interface ComparisonResult {
  /** `model`, `sample` (`"training"` or `"test"`), `n`, `r2`, `rmse`, `mae`, `bias`, `rankDeviation`. */
  readonly table: Table;
  /** `model`, `x`, `density`: the density of the error on the test rows. */
  readonly densities: Table;
}

/** A lasso at each of its penalties. */
export interface LassoResult {
  /** `lambda`, `nonzero`, `r2`, and the cross-validated `mse` with its `standardError`. */
  readonly path: Table;
  /** `lambda`, `term`, `estimate`, for each term at each penalty where it is not 0. */
  readonly coefficientPath: Table;
  /** The penalty that the model uses. */
  readonly lambda: number;
}
