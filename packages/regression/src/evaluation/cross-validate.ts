import {
  type ColumnName,
  type Data,
  type Learner,
  type Model,
  type Reference,
  type RunOptions,
  type Seed,
  type Table,
  take,
  type Task,
} from "@adm/core";
import {
  checked,
  optionsSchema,
  resolveReference,
  runEntries,
  runReplicates,
  seedOption,
} from "@adm/core/authoring";
import { learnerOf, refitTable } from "./learner-of";
import { strataOf } from "../preparation/strata";
import { Evaluation } from "./evaluate";
import { eachRow, foldColumn, foldEntries, type FoldOptions, splitFolds } from "./folds";
import {
  predictionsOf,
  type ScoredRows,
  scoreRows,
  scoringEntries,
  type ScoringOptions,
} from "./scored-rows";

/** Options of {@link crossValidate}. */
export interface CrossValidateOptions<Name extends string = string>
  extends FoldOptions<Name>, ScoringOptions<Name>, RunOptions {
  /** Draws the folds, and seeds each refit. */
  readonly seed?: Seed;
}

/** An evaluation in which each row was predicted by a fit that did not see it. */
export class CrossValidation extends Evaluation {
  /** @internal */
  constructor(
    scored: ScoredRows,
    /** The held-out prediction of each row of the data. */
    readonly predictions: Float64Array,
  ) {
    super(scored);
  }
}

interface HoldOutInput {
  readonly learner: Learner | Reference;
  readonly table: Table;
  readonly folds: readonly Int32Array[];
  readonly seed: Seed;
}

/** Fits without one fold and predicts it. */
export const heldOutFold: Task<
  HoldOutInput,
  { predicted: Float64Array; outcome?: string }
> = async (input) => {
  const { table, folds, seed } = input;
  const learner = await resolveReference(input.learner);
  return async (fold) => {
    const weights = new Float64Array(table.rowCount);
    for (const rows of folds) if (rows !== folds[fold]) for (const row of rows) weights[row] = 1;
    const model = await learner.fit(table, { weights, seed: `${seed} fold ${fold}` });
    return {
      predicted: predictionsOf(model, take(table, folds[fold]), "crossValidate"),
      outcome: model.outcome,
    };
  };
};

/**
 * The out-of-sample fit of any specification where no later year is at hand: each fold of the rows
 * is predicted by a refit on the others.
 *
 * @example
 * (await crossValidate(fit, students, { cluster: "school" })).rmse; // the error for a new school
 */
export async function crossValidate<D extends Data>(
  subject: Model | Learner | Reference,
  data: D,
  options: CrossValidateOptions<ColumnName<D>> = {},
): Promise<CrossValidation> {
  const caller = "crossValidate";
  const schema = optionsSchema({
    ...foldEntries(),
    ...scoringEntries(),
    ...runEntries(),
    seed: seedOption(),
  });
  const settings = checked(schema, options, caller);
  const learner = learnerOf(subject, caller);
  const by = foldColumn(settings, caller);
  const table = refitTable(subject as Partial<Model>, data, [
    by,
    settings.outcome,
    ...settings.within,
  ]);
  const strata = by === undefined ? undefined : strataOf(table, [by]);
  const units = strata
    ? { codes: strata.codes, count: strata.labels.length }
    : eachRow(table.rowCount);
  const folds = splitFolds(units, settings, caller);
  const input = { learner, table, folds, seed: settings.seed };
  const predictions = new Float64Array(table.rowCount).fill(NaN);
  let outcome: string | undefined;
  const reference = { module: "@adm/regression/tasks", export: "heldOutFold" };
  await runReplicates(
    "fold",
    { task: heldOutFold, reference, input, count: folds.length },
    (result, fold) => {
      outcome = result.outcome;
      for (const [i, row] of folds[fold].entries()) predictions[row] = result.predicted[i];
    },
    settings,
  );
  const [scored] = scoreRows([{ predict: () => predictions, outcome }], table, settings, caller);
  return new CrossValidation(scored, predictions);
}
