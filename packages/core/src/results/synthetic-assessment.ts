import type { Table } from "../table/table";

/** How well a model trained on generated rows predicts real ones that neither has seen. */
export interface TransferScore {
  readonly target: string;
  /** AUC for categories and two-valued numbers (the mean over classes), and R² for other numbers. */
  readonly measure: "auc" | "r2";
  readonly generated: number;
  /** The same model trained on the real rows, which is the best to hope for. */
  readonly real: number;
}

/** How near generated rows lie to the training rows. It can reveal copying, and cannot show privacy. */
export interface Closeness {
  /** The share of generated rows that equal a training row in every compared column. */
  readonly copies: number;
  /** The rest needs a holdout. This is the same share for held-out rows: what chance gives. */
  readonly holdoutCopies?: number;
  /** The share of generated rows nearer to a training row than to a held-out one. 0.5 shows no copying. */
  readonly nearerTraining?: number;
  /** `share` (a quantile), and the distance from a generated row to the nearest `training` and `holdout` row. */
  readonly distances?: Table<{ share: number; training: number; holdout: number }>;
}

/** The same policy study on a real and a generated population. */
export interface PolicyFidelity {
  /**
   * A row for each `policy`, `group` and `measure` (placed, firstChoice, winners, losers): the shares
   * `real` and `generated`, and their `difference`. For placed and firstChoice, `realChange` and
   * `generatedChange` are from the baseline, and `clear` is 1 where the real change is beyond chance.
   */
  readonly table: Table<{
    policy: string;
    group: string;
    measure: string;
    real: number | null;
    generated: number | null;
    difference: number | null;
    realChange: number | null;
    generatedChange: number | null;
    clear: number | null;
  }>;
  /** The largest difference in a share placed or with first choice. */
  readonly largestGap: number;
  readonly clearEffects: number;
  /** The clear effects that have the same sign in the generated population. */
  readonly sameSign: number;
}

/** What `assessSynthetic` finds. Scores run from 0 to 1, where 1 is a perfect match. */
export interface SyntheticAssessment {
  readonly rowCounts: {
    readonly real: number;
    readonly generated: number;
    readonly holdout: number;
  };
  /** The headline figures: `measure`, `value`, and the `ideal` to compare it with. */
  readonly measures: Table<{ measure: string; value: number | null; ideal: number | null }>;
  /** The mean of the columns' scores. */
  readonly columnShapes: number;
  /** The mean of the pairs' scores; NaN with one column. */
  readonly pairTrends: number;
  /** `column`, `kind` (number or category), `score`, `realMissing`, `generatedMissing`. */
  readonly columns: Table<{
    column: string;
    kind: string;
    score: number;
    realMissing: number;
    generatedMissing: number;
  }>;
  /** `column`, `value` (a level or a range), and the shares `real` and `generated`. */
  readonly distributions: Table<{ column: string; value: string; real: number; generated: number }>;
  /** `first`, `second`, `score`, and their correlation or Cramér's V as `real` and `generated`. */
  readonly pairs: Table<{
    first: string;
    second: string;
    score: number;
    real: number;
    generated: number;
  }>;
  /** The AUC of boosted trees that tell generated rows from real ones. 0.5 is best. */
  readonly detection: number;
  readonly transfer?: TransferScore;
  readonly closeness: Closeness;
  readonly policies?: PolicyFidelity;
  /** The columns left out as ids. */
  readonly ids: readonly string[];
}
