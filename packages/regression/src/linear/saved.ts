import { AdmError } from "@adm/core";
import { restore } from "@adm/core/authoring";
import { encodeRows } from "@adm/core/formula";
import { estimateEntries, modelEntries } from "@adm/core/model";
import * as v from "valibot";
import type { RegressionContent } from "./regression-fit";
import { logitOptions } from "./specification";

/** The checked content of a saved regression, with the measures of fit that its kind has. */
export function restoreRegression<Measures>(
  saved: unknown,
  kind: string,
  measures: v.GenericSchema<Measures>,
): RegressionContent & Measures {
  const shared = v.object({
    ...modelEntries(),
    ...estimateEntries(),
    options: logitOptions(),
    effects: v.array(v.instance(Float64Array)),
    collinear: v.array(v.string()),
    errors: v.string(),
    notes: v.array(v.string()),
  });
  const content = restore(saved, kind, 1, v.intersect([shared, measures]));
  const { terms, collinear, effects, encoding } = content;
  const sizes = (lists: readonly ArrayLike<unknown>[]): string =>
    lists.map((each) => each.length).join();
  const names = (list: readonly string[]): string => JSON.stringify(list.toSorted());
  if (
    sizes(effects) !== sizes(encoding.effects.map(({ levels }) => levels)) ||
    names([...terms, ...collinear]) !== names(encodeRows(encoding, []).terms)
  )
    throw new AdmError("invalid-saved", `Saved ${kind}: its estimates do not fit its formula.`);
  return content;
}
