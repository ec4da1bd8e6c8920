import { AdmError } from "@adm/core";
import { restore, wholeNumber } from "@adm/core/authoring";
import { encodeRows, encodingSchema, leftOutSchema } from "@adm/core/formula";
import { estimateEntries } from "@adm/core/numeric";
import * as v from "valibot";
import { LogitFit, logitOptions } from "./logit";
import { OlsFit } from "./ols";
import type { RegressionContent } from "./regression-fit";

function restoreRegression<Measures>(
  saved: unknown,
  kind: string,
  measures: v.GenericSchema<Measures>,
): RegressionContent & Measures {
  const shared = v.object({
    ...estimateEntries(),
    options: logitOptions(),
    encoding: encodingSchema(),
    effects: v.array(v.instance(Float64Array)),
    collinear: v.array(v.string()),
    rowCount: wholeNumber(1),
    leftOut: leftOutSchema(),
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

export function loadOls(saved: unknown): OlsFit {
  const measure = v.union([v.number(), v.nan()]);
  return new OlsFit(
    restoreRegression(
      saved,
      "ols",
      v.object({
        r2: measure,
        adjustedR2: measure,
        withinR2: v.optional(measure),
        residualSumOfSquares: measure,
        residualSd: measure,
      }),
    ),
  );
}

export function loadLogit(saved: unknown): LogitFit {
  const measures = { deviance: v.number(), nullDeviance: v.number(), iterations: wholeNumber() };
  return new LogitFit(restoreRegression(saved, "logit", v.object(measures)));
}
