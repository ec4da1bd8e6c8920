import { AdmError, derive, select, type Table } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { levelsSchema } from "../fitting/options";
import {
  type Input,
  inputNamed,
  type Profile,
  profileOf,
  profileValue,
  valueFor,
} from "./baseline";

const STEPS = 60;

/** Options of `quantiles`. */
export interface QuantilesOptions {
  /** The levels; the fitted ones by default. */
  readonly tau?: number | readonly number[];
  /** In a hurdle model, `"positive"` gives the quantiles among the positive counts. */
  readonly given?: "positive";
}

/** Options of `profiles`. */
export interface ProfilesOptions extends QuantilesOptions {
  /** The input that varies. Without it there is one profile. */
  readonly vary?: string;
  /** Its values: by default all its levels, or 61 steps over its range in the fitted rows. */
  readonly values?: readonly (number | string)[];
  /** Values that replace those of the baseline. */
  readonly at?: Profile;
}

function valuesOf({ levels, range: [least, most] = [0, 1] }: Input): readonly (number | string)[] {
  return (
    levels ??
    Array.from({ length: STEPS + 1 }, (_, step) => least + (step * (most - least)) / STEPS)
  );
}

/** The quantiles of hypothetical people who differ in one input: `input` and `value` take the place of `row`. */
export function profileTable(
  inputs: readonly Input[],
  options: ProfilesOptions,
  quantiles: (profiles: readonly Profile[], options: QuantilesOptions) => Table,
): Table {
  const caller = "profiles";
  const schema = optionsSchema({
    vary: v.optional(v.string()),
    values: v.optional(v.array(profileValue())),
    at: v.optional(v.record(v.string(), profileValue()), {}),
    tau: v.optional(levelsSchema()),
    given: v.optional(v.literal("positive")),
  });
  const { vary, values: chosen, at, ...levels } = checked(schema, options, caller);
  const profile = profileOf(inputs, at, caller);
  if (vary === undefined) {
    if (chosen)
      throw new AdmError(
        "invalid-option",
        `${caller}: "values" needs "vary", the input that takes them.`,
      );
    const table = quantiles([profile], levels);
    return select(table, table.columnNames.slice(1));
  }
  const input = inputNamed(inputs, vary, caller);
  const values = chosen?.map((value) => valueFor(input, value, caller)) ?? valuesOf(input);
  const table = quantiles(
    values.map((value) => ({ ...profile, [vary]: value })),
    levels,
  );
  const labeled = derive(table, { input: () => vary, value: ({ row }) => values[row as number] });
  return select(labeled, ["input", "value", ...table.columnNames.slice(1)]);
}
