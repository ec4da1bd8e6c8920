import { AdmError } from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import type { Field, Ordering } from "./layout";

/** An inequality between two columns, such as `["passed", "<=", "attempted"]`. */
export type Inequality<Name extends string = string> = readonly [
  Name,
  "<" | "<=" | ">" | ">=",
  Name,
];

/** The position of a field that an option names. */
export function fieldIndex(
  fields: readonly { name: string }[],
  name: string,
  option: string,
): number {
  const index = fields.findIndex((field) => field.name === name);
  if (index >= 0) return index;
  const hint = suggest(
    name,
    fields.map((field) => field.name),
  );
  throw new AdmError(
    "unknown-column",
    `${quote(option)}: ${quote(name)} is no column, or holds ids. ${hint}`,
  );
}

/** Inequalities by the position of their fields. */
export function orderingsOf(
  fields: readonly Pick<Field, "name" | "format">[],
  inequalities: readonly Inequality[],
): Ordering[] {
  return inequalities.map(([left, sign, right]) => {
    const [a, b] = [left, right].map((name) => fieldIndex(fields, name, "inequalities"));
    if (a === b || fields[a].format === "text" || fields[a].format !== fields[b].format) {
      const message = `"inequalities": ${quote(left)} and ${quote(right)} must be two columns of numbers, or two of dates that are written alike.`;
      throw new AdmError("invalid-option", message);
    }
    const strict = !sign.endsWith("=");
    return sign.startsWith("<") ? { less: a, more: b, strict } : { less: b, more: a, strict };
  });
}

/** Whether a row breaks an ordering. A missing value breaks none. */
export function breaks(
  { less, more, strict }: Ordering,
  values: readonly Float64Array[],
  row: number,
): boolean {
  return strict ? values[less][row] >= values[more][row] : values[less][row] > values[more][row];
}
