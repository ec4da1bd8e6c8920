import { AdmError, type TransferScore } from "@adm/core";
import { gather, quote } from "@adm/core/authoring";
import { mean, sumOfSquares } from "@adm/core/numeric";
import { type Aligned, filled, GENERATED, HOLDOUT, REAL, treeInput } from "./aligned-columns";
import { areaUnderCurve, boost, type Context, type Inputs } from "./boosting";

/** Models train and score on a random part of larger tables. */
const MOST_ROWS = 20_000;
const MOST_CLASSES = 20;

function inputsOf(
  columns: readonly Aligned[],
  count: number,
  values: (column: Aligned) => Float64Array,
): Inputs {
  return { count, columns: columns.map((column) => treeInput(column, values(column))) };
}

/** The AUC of telling generated rows from real ones, held-out if there are any, by two-fold cross-validation. */
export async function detect(columns: readonly Aligned[], context: Context): Promise<number> {
  const { parts } = columns[0];
  const sides = [parts[HOLDOUT] ? HOLDOUT : REAL, GENERATED];
  const half = Math.floor(Math.min(MOST_ROWS / 2, ...sides.map((side) => parts[side].length)) / 2);
  const orders = sides.map((side) => context.random.permutation(parts[side].length));
  const folds = [0, half].map((from) =>
    inputsOf(columns, 2 * half, (column) => {
      const values = new Float64Array(2 * half);
      sides.forEach((side, k) =>
        values.set(gather(column.parts[side], orders[k].subarray(from, from + half)), k * half),
      );
      return values;
    }),
  );
  const outcome = new Float64Array(2 * half).fill(1, half);
  let total = 0;
  for (const fold of [0, 1])
    total += areaUnderCurve(
      await boost(folds[fold], outcome, folds[1 - fold], true, context),
      outcome,
    );
  return total / 2;
}

/** The held-out values of a target that are its classes, or undefined for a number to regress on. */
function classesOf(target: Aligned): number[] | undefined {
  const values = [...new Set(filled(target.parts[HOLDOUT]))];
  if (!target.labels && values.length > 2) return undefined;
  if (values.length >= 2 && values.length <= MOST_CLASSES)
    return values.length === 2 ? [values[0]] : values;
  const message = `assessSynthetic: the target ${quote(target.name)} needs 2 to ${MOST_CLASSES} classes in the holdout, but has ${values.length}.`;
  throw new AdmError("invalid-data", message);
}

/** Trains on the generated rows and on the real ones, and scores both on the holdout. */
export async function transfer(
  columns: readonly Aligned[],
  target: Aligned,
  context: Context,
): Promise<TransferScore> {
  const classes = classesOf(target);
  const predictors = columns.filter((column) => column !== target);
  const [real, generated, test] = target.parts.map((values, side) => {
    const rows = context.random
      .permutation(values.length)
      .filter((row) => !Number.isNaN(values[row]))
      .subarray(0, MOST_ROWS);
    return {
      ...inputsOf(predictors, rows.length, (column) => gather(column.parts[side], rows)),
      outcome: gather(values, rows),
    };
  });
  const score = async (train: typeof test): Promise<number> => {
    if (train.count === 0) return NaN;
    if (!classes) {
      const errors = (await boost(train, train.outcome, test, false, context)).map(
        (value, row) => value - test.outcome[row],
      );
      return 1 - sumOfSquares(errors, 0) / sumOfSquares(test.outcome, mean(test.outcome));
    }
    let total = 0;
    for (const level of classes) {
      const [known, truth] = [train, test].map(({ outcome }) =>
        outcome.map((value) => Number(value === level)),
      );
      total += areaUnderCurve(await boost(train, known, test, true, context), truth);
    }
    return total / classes.length;
  };
  return {
    target: target.name,
    measure: classes ? "auc" : "r2",
    generated: await score(generated),
    real: await score(real),
  };
}
