import { AdmError } from "@adm/core";
import { numbersOf, quote, suggest, unknownName } from "@adm/core/authoring";
import { type Design, POOLED } from "@adm/core/formula";
import { mean } from "@adm/core/numeric";
import * as v from "valibot";

/** One value for each input of a model: a hypothetical person. */
export type Profile = Readonly<Record<string, number | string>>;

/** An input as the paper's baseline has it. */
export interface Input {
  readonly name: string;
  /** The mean of a measurement, 0 for a column of 0s and 1s, and the first level of a category. */
  readonly value: number | string;
  /** The values that a category or a 0/1 column takes. */
  readonly levels?: readonly (number | string)[];
  /** The range of a measurement, rounded outward. */
  readonly range?: readonly [number, number];
}

/** The baseline of each input, over the rows that the design uses. */
export function baselineOf({
  formula,
  encoding,
  variables,
  table,
  rows,
  weights,
}: Design): Input[] {
  return formula.inputs.map((name): Input => {
    const support = encoding.support[name];
    if ("levels" in support) {
      const factor = variables.find((each) => each.name === name);
      const value = factor?.kind === "factor" ? factor.levels[0] : support.levels[0];
      const isPooled = factor?.kind === "factor" && factor.levels.includes(POOLED);
      return { name, value, levels: isPooled ? factor.levels : support.levels };
    }
    const all = numbersOf(table, name);
    const values = rows.length === all.length ? all : Float64Array.from(rows, (row) => all[row]);
    if (values.every((value) => value === 0 || value === 1))
      return { name, value: 0, levels: [0, 1] };
    return { name, value: mean(values, weights), range: [support.min, support.max] };
  });
}

export function profileValue(): v.GenericSchema<number | string> {
  return v.union([v.pipe(v.number(), v.finite()), v.string()]);
}

export function inputsSchema(): v.GenericSchema<Input[]> {
  const range = v.optional(v.tuple([v.number(), v.number()]));
  return v.array(
    v.object({
      name: v.string(),
      value: profileValue(),
      levels: v.optional(v.array(profileValue())),
      range,
    }),
  );
}

/** The input of a name, which must be one that the model reads. */
export function inputNamed(inputs: readonly Input[], name: string, caller: string): Input {
  const input = inputs.find((each) => each.name === name);
  if (input) return input;
  const known = inputs.map((each) => each.name);
  throw unknownName(`${caller}: the model does not read`, name, known);
}

/** A value for an input, in the input's own type. A misspelt level must not pass for a new one. */
export function valueFor(
  { name, levels }: Input,
  value: number | string,
  caller: string,
): number | string {
  const level = levels?.find((each) => String(each) === String(value));
  if (level !== undefined) return level;
  if (typeof value === "number" && typeof levels?.[0] !== "string") return value;
  const hint = levels ? suggest(String(value), levels.map(String)) : "It takes a number.";
  throw new AdmError(
    "invalid-option",
    `${caller}: ${quote(name)} cannot be ${quote(value)}. ${hint}`,
  );
}

/** The baseline with some of its values replaced. */
export function profileOf(inputs: readonly Input[], changes: Profile, caller: string): Profile {
  const changed = Object.entries(changes).map(
    ([name, value]) => [name, valueFor(inputNamed(inputs, name, caller), value, caller)] as const,
  );
  return Object.fromEntries([
    ...inputs.map(({ name, value }) => [name, value] as const),
    ...changed,
  ]);
}
