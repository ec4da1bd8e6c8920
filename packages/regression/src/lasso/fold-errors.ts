import type { Task } from "@adm/core";
import { addGrams, type Gram, ONES, quadraticForm } from "./gram";
import { Path, type Penalty } from "./path";
import { gramOf, type SparseMatrix } from "./sparse-matrix";

/** A held-out error moves far less than the coefficients behind it, so folds may stop sooner. */
const LOOSER = 1000;

/** A fold's Gram matrix, or what it takes to make one where all would not fit in memory. */
export type Fold = Gram | { readonly matrix: SparseMatrix; readonly rows: Int32Array };

/** What a lasso's cross-validation shares. */
export interface FoldInput {
  readonly whole: Gram;
  readonly folds: readonly Fold[];
  readonly lambdas: Float64Array;
  readonly penalty: Penalty;
}

/** One fold's weight, and its mean squared error at each penalty. */
export interface FoldErrors {
  readonly weight: number;
  readonly mse: Float64Array;
}

/** Fits the path without one fold and scores it on that fold, both from cross-products alone. */
export const lassoFold: Task<FoldInput, FoldErrors> = (input) => (replicate) => {
  const { whole, lambdas, penalty } = input;
  const fold = input.folds[replicate];
  const held = "rows" in fold ? gramOf(fold.matrix, fold.rows) : fold;
  const path = new Path(addGrams(whole, held, -1), penalty, whole);
  const weight = held.block[ONES];
  const mse = lambdas.map((lambda) => {
    const beta = path.solve(lambda, LOOSER);
    return Math.max(0, quadraticForm(held, penalty.postLasso ? path.refit() : beta)) / weight;
  });
  return { weight, mse };
};
