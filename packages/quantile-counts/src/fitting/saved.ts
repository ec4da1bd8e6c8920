import { AdmError } from "@adm/core";
import { finiteArray, restore, wholeNumber } from "@adm/core/authoring";
import { encodeRows } from "@adm/core/formula";
import { modelEntries } from "@adm/core/model";
import * as v from "valibot";
import type { Layout } from "./layout";
import { levelSchema } from "./options";
import type { QuantileParts } from "./quantile-fit";

/** A schema for each of the parts. */
export type Entries<Parts> = { [Key in keyof Parts]: v.GenericSchema<Parts[Key]> };

export function demand(holds: boolean, what: string): void {
  if (!holds) throw new AdmError("invalid-saved", `The saved model is damaged: ${what}.`);
}

export function layoutSchema(): v.GenericSchema<Layout> {
  const texts = v.array(v.string());
  const terms = v.pipe(texts, v.minLength(1));
  return v.pipe(
    v.object({ ...modelEntries(), terms, collinear: texts }),
    v.check((layout) => {
      const sorted = (names: readonly string[]): string => JSON.stringify(names.toSorted());
      const all = [...layout.terms, ...layout.collinear];
      return sorted(all) === sorted(encodeRows(layout.encoding, []).terms);
    }, "its terms are not those of its formula."),
  );
}

export function savedQuantileEntries(): Entries<QuantileParts> {
  const texts = v.array(v.string());
  const level = v.object({
    tau: levelSchema(),
    estimates: finiteArray(),
    notes: texts,
    quality: v.object({ objective: v.number(), r1: v.number() }),
    errors: v.object({
      covariance: v.instance(Float64Array),
      degreesOfFreedom: v.pipe(v.number(), v.minValue(1)),
      problem: v.optional(v.string()),
    }),
  });
  return {
    layout: layoutSchema(),
    levels: v.pipe(v.array(level), v.minLength(1)),
    method: v.string(),
    notes: texts,
    crossedRows: wholeNumber(),
  };
}

/** The checked parts of a saved model, and the options that it was fitted with. */
export function restoreParts<Parts>(
  saved: unknown,
  kind: string,
  entries: Entries<Parts>,
): { parts: Parts; options: object } {
  const schema = v.object({ options: v.looseObject({}), ...(entries as v.ObjectEntries) });
  const { options, ...parts } = restore(saved, kind, 1, schema);
  return { parts: parts as Parts, options };
}

export function rising(taus: readonly number[]): boolean {
  return taus.every((tau, k) => k === 0 || tau > taus[k - 1]);
}

/** Checks that the levels fit the terms, and any `tau` that the fit was given. */
export function checkLevels({ layout, levels }: QuantileParts, options: { tau?: unknown }): void {
  const p = layout.terms.length;
  const taus = levels.map(({ tau }) => tau);
  demand(
    rising(taus) && String(options.tau) === String(taus),
    "its levels are not those of its options",
  );
  demand(
    levels.every(
      ({ estimates, errors }) => estimates.length === p && errors.covariance.length === p * p,
    ),
    "its terms and estimates differ in number",
  );
}
