import { type ColumnName, type Data, type Table, toTable } from "@adm/core";
import { checked, oneOrMany, optionsSchema } from "@adm/core/authoring";
import { mean, sortedQuantile, standardDeviation } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "./measurements";
import { splitValues, strataOf } from "./strata";

/** Columns that define groups, each on its own; an inner array crosses its columns. */
export type Groups<Name extends string = string> = Name | readonly (Name | readonly Name[])[];

/** The schema of a `groups` option, read as a list of lists of columns. */
export function groupsOption(): v.GenericSchema<unknown, string[][]> {
  return oneOrMany(oneOrMany(v.string()) as v.GenericSchema<string[]>);
}

/** Options of {@link describeGroups}. */
export interface DescribeGroupsOptions<Name extends string = string> {
  readonly groups?: Groups<Name>;
}

const PERCENTILES = [10, 25, 50, 75, 90];

/**
 * Describes columns for everyone and for each group. The table has `variable`, `group`, `column`,
 * `n`, `missing`, the group's `share` of all rows, `mean`, its `standardError`, `sd`, and the
 * percentiles `p10` to `p90`. Rows with a blank group form a last group with no label.
 *
 * @example
 * describeGroups(students, ["gpa", "exam"], { groups: ["track", "gender"] });
 */
export function describeGroups<D extends Data>(
  data: D,
  columns: ColumnName<D> | readonly ColumnName<D>[],
  options: DescribeGroupsOptions<ColumnName<D>> = {},
): Table {
  const schema = optionsSchema({ groups: v.optional(groupsOption(), []) });
  const { groups } = checked(schema, options, "describeGroups");
  const names = checked(oneOrMany(v.string()), columns, "describeGroups, the columns");
  const table = toTable(data, { only: [...names, ...groups.flat()] });
  const values = names.map((name) => measurementsOf(table, name));
  const rows = [[], ...groups].flatMap((by) => {
    const known = strataOf(table, by);
    const strata = {
      codes: known.codes.map((code) => (code < 0 ? known.labels.length : code)),
      labels: known.codes.includes(-1) ? [...known.labels, ""] : known.labels,
    };
    const sizes = new Int32Array(strata.labels.length);
    for (const code of strata.codes) sizes[code]++;
    return names.flatMap((column, j) =>
      splitValues(values[j], strata).map((part, k) => {
        const sd = standardDeviation(part.sort());
        return {
          variable: by.join(" × ") || "all",
          group: strata.labels[k],
          column,
          n: part.length,
          missing: sizes[k] - part.length,
          share: sizes[k] / table.rowCount,
          mean: mean(part),
          standardError: sd / Math.sqrt(part.length),
          sd,
          ...Object.fromEntries(PERCENTILES.map((p) => [`p${p}`, sortedQuantile(part, p / 100)])),
        };
      }),
    );
  });
  return toTable(rows);
}
