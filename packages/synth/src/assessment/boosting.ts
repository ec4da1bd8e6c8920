// The model behind detection and train-on-generated accuracy: Friedman's "Stochastic Gradient Boosting".
import type { Column, Random } from "@adm/core";
import { gather, numberColumn, takeColumn } from "@adm/core/authoring";
import { addScaled, logistic, mean, ranks, sum, tally } from "@adm/core/numeric";
import { growTree, leavesOf } from "@adm/regression";

const ROUNDS = 30;
const RATE = 0.25;
const TREE = { maxDepth: 6, minLeafSize: 10 };

/** Inputs, and how many rows they have. */
export interface Inputs {
  readonly columns: readonly Column[];
  readonly count: number;
}

/** What each measure of an assessment runs with. */
export interface Context {
  readonly random: Random;
  /** Lets other work run, and throws once the call is cancelled. */
  readonly pause: () => Promise<void>;
}

/** Predictions for the test rows: log odds where the outcome is 0 or 1 and `binary`, else values. */
export async function boost(
  train: Inputs,
  outcome: Float64Array,
  test: Inputs,
  binary: boolean,
  { random, pause }: Context,
): Promise<Float64Array> {
  const start = binary
    ? Math.log((sum(outcome) + 0.5) / (outcome.length - sum(outcome) + 0.5))
    : mean(outcome);
  const fitted = new Float64Array(train.count).fill(start);
  const predicted = new Float64Array(test.count).fill(start);
  for (let round = 0; round < ROUNDS; round++) {
    const expected = binary ? fitted.map(logistic) : fitted;
    const values = outcome.map((value, row) => value - expected[row]);
    const rows = random.permutation(train.count).subarray(0, Math.max(train.count / 3, 1000));
    const some = (column: Column): Column => takeColumn(column, rows);
    const tree = growTree(train.columns.map(some), some(numberColumn(values)), TREE);
    const leaves = leavesOf(tree, train.columns, train.count);
    const curvature = tally(
      leaves,
      tree.leafCount,
      binary ? expected.map((p) => p * (1 - p)) : undefined,
    );
    const steps = tally(leaves, tree.leafCount, values).map(
      (slope, leaf) => (RATE * slope) / (curvature[leaf] + 1),
    );
    addScaled(fitted, gather(steps, leaves), 1);
    addScaled(predicted, gather(steps, leavesOf(tree, test.columns, test.count)), 1);
    await pause();
  }
  return predicted;
}

/** The chance that a row with outcome 1 scores above one with outcome 0, ties counting half. */
export function areaUnderCurve(scores: Float64Array, outcome: Float64Array): number {
  const positive = sum(outcome);
  const rankSum = ranks(scores).reduce((total, rank, row) => total + rank * outcome[row], 0);
  return (rankSum - (positive * (positive + 1)) / 2) / positive / (outcome.length - positive);
}
