import { AdmError, type Market, type Model } from "@adm/core";
import * as v from "valibot";
import { choiceNumbers } from "./column-values";
import { choiceTable, describeChoice } from "./market-tables";

/** A number for each choice: one for all, a column of the applications or the applicants, or a model of {@link choiceTable}'s columns. */
export type ChoiceValues = number | string | Float64Array | Model;

/** The schema of {@link ChoiceValues}. */
export function choiceValuesSchema(): v.GenericSchema<ChoiceValues> {
  return v.custom(
    (value) =>
      Number.isFinite(value) ||
      typeof value === "string" ||
      value instanceof Float64Array ||
      typeof (value as Partial<Model> | null)?.predict === "function",
    "expected a number, a column name, a Float64Array or a model.",
  );
}

/** The value of each choice. Only one that cannot admit may lack it. `option` names the option in errors. */
export function valuesOfChoices(
  market: Market,
  source: ChoiceValues,
  option: string,
): Float64Array {
  const count = market.program.length;
  if (typeof source === "number") return new Float64Array(count).fill(source);
  if (typeof source === "string") return choiceNumbers(market, source, option);
  const values = "predict" in source ? source.predict(choiceTable(market, source.inputs)) : source;
  if (values.length !== count) {
    const message = `${option}: expected a value for each of ${count} choices, but got ${values.length}.`;
    throw new AdmError("invalid-option", message);
  }
  const c = values.findIndex(
    (value, c) => !Number.isFinite(value) && !Number.isNaN(market.score[c]),
  );
  if (c < 0) return values;
  const message = `${option}: the value for ${describeChoice(market, c)} is ${values[c]}. Is an input missing?`;
  throw new AdmError("invalid-data", message);
}
