import { AdmError, type ColumnName, type Data, type Model } from "@adm/core";
import { checked, oneOrMany, optionsSchema } from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { splitValues, strataOf, takeStrata } from "../preparation/strata";
import { ConformalModel, fewestRows } from "./conformal-model";
import { checkModel, scoreRows, tableFor } from "./scored-rows";

/** Options of {@link conformal}. */
export interface ConformalOptions<Name extends string = string> {
  /** The share of actual values that the intervals should cover; 0.95 by default. */
  readonly level?: number;
  /** Gives each combination of these columns' labels a width, and so the promised coverage, of its own. */
  readonly by?: Name | readonly Name[];
  /** The column of actual values; by default the model's own `outcome`. */
  readonly outcome?: Name;
}

/**
 * Adds prediction intervals to any model, from its errors on rows that it was not fitted on (Lei,
 * G'Sell, Rinaldo, Tibshirani and Wasserman, "Distribution-Free Predictive Inference for
 * Regression"). They cover at least the share `level` of new rows that are like those, even if the
 * model is wrong.
 *
 * @example
 * conformal(fit, lastYear, { level: 0.9, by: "gender" }).intervals(thisYear);
 */
export function conformal<D extends Data>(
  model: Model,
  calibration: D,
  options: ConformalOptions<ColumnName<D>> = {},
): ConformalModel {
  checkModel(model, "conformal");
  const schema = optionsSchema({
    level: levelOption(),
    by: v.optional(oneOrMany(v.string()), []),
    outcome: v.optional(v.string()),
  });
  const { level, by, outcome } = checked(schema, options, "conformal");
  const table = tableFor([model], calibration, [outcome, ...by]);
  const [{ rows, actual, predicted, leftOut }] = scoreRows(
    [model],
    table,
    { outcome, within: [] },
    "conformal",
  );
  if (rows.length < fewestRows(level)) {
    const message = `conformal: the level ${level} needs ${fewestRows(level)} calibration rows, and there are ${rows.length}.`;
    throw new AdmError("invalid-data", message);
  }
  const errors = actual.map((value, i) => Math.abs(value - predicted[i]));
  const groups = (by.length > 0 ? [[], by] : [[]]).flatMap((columns) => {
    const strata = takeStrata(strataOf(table, columns), rows);
    return splitValues(errors, strata).map((part, k) => {
      const position = Math.max(1, Math.ceil((part.length + 1) * level - 1e-9));
      return {
        group: strata.labels[k],
        n: part.length,
        halfWidth: part.sort()[position - 1] ?? Infinity,
      };
    });
  });
  return new ConformalModel(model, { level, by, outcome, groups, leftOut });
}
