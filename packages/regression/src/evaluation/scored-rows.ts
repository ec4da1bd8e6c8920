import { AdmError, type Data, type Model, type Table, toTable } from "@adm/core";
import { gather, groupRows, labelsOf, oneOrMany, quote, type RowGroups } from "@adm/core/authoring";
import {
  evaluateOutcome,
  type LeftOut,
  describeLeftOut,
  Omissions,
  type UnseenLevels,
} from "@adm/core/formula";
import * as v from "valibot";
import { strataOf } from "../preparation/strata";

/** What predictions are scored against. */
export interface ScoringOptions<Name extends string = string> {
  /** The column of actual values; by default the model's own `outcome`. */
  readonly outcome?: Name;
  /** The columns, such as the year, within whose groups people are ranked; all rows by default. */
  readonly within?: Name | readonly Name[];
}

/** The schema entries of {@link ScoringOptions}. */
export function scoringEntries(): {
  outcome: v.OptionalSchema<v.GenericSchema<string>, undefined>;
  within: v.OptionalSchema<
    v.GenericSchema<string | readonly string[], string[]>,
    readonly string[]
  >;
} {
  return { outcome: v.optional(v.string()), within: v.optional(oneOrMany(v.string()), []) };
}

/** Actual and predicted values of the rows that have both, ordered so that each ranking group is one stretch. */
export interface ScoredRows {
  /** Their positions in the data. */
  readonly rows: Int32Array;
  /** Where each ranking group starts, and where the last one ends. */
  readonly start: Int32Array;
  readonly actual: Float64Array;
  readonly predicted: Float64Array;
  readonly leftOut: LeftOut;
  /** How many of them hold a level that the model has no effect for. */
  readonly unseen: number;
}

/** Refuses anything that is no model. */
export function checkModel(model: Model, caller: string): void {
  if (typeof (model as Partial<Model> | undefined)?.predict === "function") return;
  const hint = model instanceof Promise ? ", but got a promise (await it)" : "";
  throw new AdmError("invalid-option", `${caller}: expected a model with a predict method${hint}.`);
}

function outcomeName(model: Model, given: string | undefined, caller: string): string {
  const outcome = given ?? model.outcome;
  if (outcome !== undefined) return outcome;
  throw new AdmError("invalid-option", `${caller}: the model names no outcome, so give "outcome".`);
}

/** The data as a table, converting only what the models and `more` need where that is known. */
export function tableFor(
  models: readonly Model[],
  data: Data,
  more: readonly (string | undefined)[],
): Table {
  const names = [...models.flatMap((model) => [model.outcome, ...(model.inputs ?? [])]), ...more];
  const only = models.every((model) => model.inputs)
    ? names.filter((name) => name !== undefined)
    : undefined;
  return toTable(data, { only });
}

/** A model's predictions, checked to be one for each row. */
export function predictionsOf(model: Model, table: Table, caller: string): Float64Array {
  const predicted = model.predict(table);
  if (predicted?.length === table.rowCount) return predicted;
  const message = `${caller}: the model gave ${quote(predicted?.length)} predictions for ${table.rowCount} rows.`;
  throw new AdmError("invalid-option", message);
}

function countUnseen(model: Model, table: Table, omissions: Omissions): number {
  const found = (
    model as { unseenLevels?: (data: Data) => readonly UnseenLevels[] }
  ).unseenLevels?.(table);
  return new Set(found?.flatMap(({ rows }) => rows.filter((row) => !omissions.marks[row]))).size;
}

interface RowOptions {
  readonly outcome?: string;
  readonly within: readonly string[];
  readonly cluster?: string;
}

/** The rows in use by ranking group. A cluster's rows stay together, which makes a bootstrap's branches predictable. */
function orderRows(table: Table, omitted: Uint16Array, { within, cluster }: RowOptions): RowGroups {
  const clusters = strataOf(table, cluster === undefined ? [] : [cluster]);
  const used = clusters.codes.map((code, row) => (omitted[row] ? -1 : code));
  const byCluster = groupRows(used, clusters.labels.length).rows;
  const { codes, labels } = strataOf(table, within);
  const { rows, start } = groupRows(
    byCluster.map((row) => codes[row]),
    labels.length,
  );
  return { rows: rows.map((at) => byCluster[at]), start };
}

/** Scores models on the rows that all of them predict, and where `within` and `cluster` are not blank. */
export function scoreRows(
  models: readonly Model[],
  table: Table,
  options: RowOptions,
  caller: string,
): ScoredRows[] {
  const omissions = new Omissions(table.rowCount);
  const omitUnknown = (values: Float64Array, cause: string): Float64Array => {
    for (let row = 0; row < values.length; row++)
      if (!Number.isFinite(values[row])) omissions.add(row, cause);
    return values;
  };
  const values = models.map((model) => {
    const outcome = outcomeName(model, options.outcome, caller);
    const actual = omitUnknown(evaluateOutcome(outcome, table), `missing ${outcome}`);
    return {
      actual,
      predicted: omitUnknown(predictionsOf(model, table, caller), "without a prediction"),
    };
  });
  for (const name of [
    ...options.within,
    ...(options.cluster === undefined ? [] : [options.cluster]),
  ])
    labelsOf(table, name).codes.forEach(
      (code, row) => code < 0 && omissions.add(row, `missing ${name}`),
    );
  const { leftOut } = omissions.split();
  if (leftOut.count === table.rowCount)
    throw new AdmError(
      "invalid-data",
      `${caller}: no row is left to score. ${describeLeftOut(leftOut)}`.trimEnd(),
    );
  const { rows, start } = orderRows(table, omissions.marks, options);
  return values.map(({ actual, predicted }, j) => ({
    rows,
    start,
    actual: gather(actual, rows),
    predicted: gather(predicted, rows),
    leftOut,
    unseen: countUnseen(models[j], table, omissions),
  }));
}
