import type { LongCallOptions, RunOptions } from "@adm/core";
import { pacer, runReplicates } from "@adm/core/authoring";
import { mean, sumOfSquares } from "@adm/core/numeric";
import { type Fold, type FoldErrors, type FoldInput, lassoFold } from "./fold-errors";
import { addGrams, FIRST_TERM, type Gram, ONES, OUTCOME } from "./gram";
import { Path, type Penalty } from "./path";
import { gramOf, type SparseMatrix } from "./sparse-matrix";

/** The folds' cross-products are kept for cross-validation if they have no more entries than this. */
const MOST_KEPT = 20_000_000;
const SHORTEST_PATH = 5;

/** The cross-product of all rows, made in one pass as the sum of the folds'. */
export async function crossProducts(
  matrix: SparseMatrix,
  rowsOfFolds: readonly Int32Array[],
  options: LongCallOptions,
): Promise<{ whole: Gram; folds: Fold[] }> {
  const step = pacer(options, "cross-product", rowsOfFolds.length);
  const entries = matrix.size * matrix.columns.length + matrix.index.length;
  const folds: Fold[] = [];
  let whole: Gram | undefined;
  for (const rows of rowsOfFolds) {
    const gram = gramOf(matrix, rows);
    whole = whole ? addGrams(whole, gram, 1) : gram;
    await step(folds.push(entries * rowsOfFolds.length <= MOST_KEPT ? gram : { matrix, rows }));
  }
  return { whole: whole as Gram, folds };
}

/** The penalties to fit: given ones, or so many on a logarithmic scale; and one that must be among them. */
export interface Grid {
  readonly grid: number | readonly number[];
  readonly fixed?: number;
}

function lambdasOf(path: Path, { grid, fixed }: Grid, isWide: boolean): number[] {
  const largest = path.largestLambda();
  const ratio = isWide ? 1e-2 : 1e-4;
  const all =
    typeof grid === "number"
      ? Array.from({ length: grid }, (_, k) => largest * ratio ** (k / (grid - 1)))
      : grid;
  const wanted = fixed === undefined ? all : [...all.filter((lambda) => lambda > fixed), fixed];
  return [...new Set(wanted)].sort((a, b) => b - a);
}

/** The coefficients of the design's terms, on the columns' own origins. */
function termCoefficients(
  { centers, columnOfTerm }: SparseMatrix,
  beta: Float64Array,
): Float64Array {
  let intercept = beta[ONES] + centers[OUTCOME];
  for (let j = FIRST_TERM; j < centers.length; j++) intercept -= centers[j] * beta[j];
  return new Float64Array(columnOfTerm).map((j) => (j === ONES ? intercept : beta[j]));
}

/** Fits the path to all rows. An automatic grid ends once a smaller penalty explains no more. */
export async function fitPath(
  matrix: SparseMatrix,
  whole: Gram,
  penalty: Penalty,
  options: Grid & LongCallOptions,
): Promise<{ lambdas: Float64Array; r2: Float64Array; estimates: Float64Array[] }> {
  const path = new Path(whole, penalty);
  const lambdas = lambdasOf(path, options, matrix.columns[ONES].length < matrix.size - FIRST_TERM);
  const mayEnd = typeof options.grid === "number" && options.fixed === undefined;
  const step = pacer(options, "penalty", lambdas.length);
  const estimates: Float64Array[] = [];
  const r2: number[] = [];
  let before = 0;
  for (const lambda of lambdas) {
    const penalized = path.solve(lambda);
    const explained = path.r2(penalized);
    const beta = penalty.postLasso ? path.refit() : penalized;
    r2.push(penalty.postLasso ? path.r2(beta) : explained);
    await step(estimates.push(termCoefficients(matrix, beta)));
    const isFlat = explained - before < 1e-5 * explained || explained > 0.999;
    if (mayEnd && isFlat && r2.length >= SHORTEST_PATH) break;
    before = explained;
  }
  return {
    lambdas: new Float64Array(lambdas.slice(0, r2.length)),
    r2: new Float64Array(r2),
    estimates,
  };
}

/** The held-out mean squared error at each penalty, and its standard error across the folds. */
export async function validatePath(
  input: FoldInput,
  options: RunOptions,
): Promise<{ mse: Float64Array; standardError: Float64Array }> {
  const folds: FoldErrors[] = [];
  const reference = { module: "@adm/regression/tasks", export: "lassoFold" };
  const job = { task: lassoFold, reference, input, count: input.folds.length };
  await runReplicates("fold", job, (errors) => folds.push(errors), options);
  const weights = Float64Array.from(folds, (fold) => fold.weight / input.whole.block[ONES]);
  const errorsAt = (k: number): Float64Array => Float64Array.from(folds, (fold) => fold.mse[k]);
  const mse = input.lambdas.map((_, k) => mean(errorsAt(k), weights));
  const standardError = mse.map((center, k) =>
    Math.sqrt(sumOfSquares(errorsAt(k), center, weights) / (folds.length - 1)),
  );
  return { mse, standardError };
}
