import {
  AdmError,
  type Loader,
  type Model,
  type Reference,
  type Saved,
  type Table,
} from "@adm/core";
import { isRecord, isReference, resolveReference } from "@adm/core/authoring";
import * as v from "valibot";

/** A model, the JSON of a saved one from @adm/regression, or where a module exports one. */
export type ModelSource = Model | Saved | Reference;

function isModel(value: unknown): value is Model {
  return isRecord(value) && typeof value.predict === "function";
}

/** Whether a value can be opened as a model. */
export function isModelSource(value: unknown): value is ModelSource {
  return isModel(value) || isReference(value) || (isRecord(value) && "formatVersion" in value);
}

/** The schema of a {@link ModelSource}. */
export function modelSchema(): v.GenericSchema<ModelSource> {
  return v.custom(isModelSource, "expected a fitted model, or the JSON of a saved one.");
}

/** The model that a source holds or points at. `loaders` open further kinds of saved model. */
export async function openModel(
  source: ModelSource,
  loaders: readonly Loader<Model>[] = [],
): Promise<Model> {
  if (isModel(source)) return source;
  // Most studies open no saved model, and start sooner without the code for them.
  const model = isReference(source)
    ? await resolveReference<unknown>(source)
    : (await import("@adm/regression")).loadModel(source, { loaders });
  if (isModel(model)) return model;
  throw new AdmError("invalid-option", "The export that stands for a model has no predict method.");
}

/** A model's predictions, checked to be one number for each row. An infinite one counts as missing. */
export function predictRows(model: Model, rows: Table): Float64Array {
  const predictions = model.predict(rows) as ArrayLike<number> | undefined;
  if (predictions?.length !== rows.rowCount) {
    const message = `the model gave ${predictions?.length ?? "no"} predictions for ${rows.rowCount} rows.`;
    throw new AdmError("invalid-option", message);
  }
  const values = new Float64Array(predictions);
  for (let row = 0; row < values.length; row++)
    if (!Number.isFinite(values[row])) values[row] = NaN;
  return values;
}
