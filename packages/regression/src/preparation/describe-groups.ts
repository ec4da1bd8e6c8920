import { type ColumnName, type Data, Table, toTable } from "@adm/core";
import { checked, formatTable, oneOrMany, optionsSchema, tableOfRows } from "@adm/core/authoring";
import { FEWEST_PEOPLE, POOLED, poolSmallGroups } from "@adm/core/formula";
import { mean, sortedQuantile, standardDeviation, tally } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "./measurements";
import { POOLING_NOTE } from "./small-groups";
import { splitValues, type Strata, strataOf } from "./strata";

/** Columns that define groups, each on its own; an inner array crosses its columns. */
export type Groups<Name extends string = string> = Name | readonly (Name | readonly Name[])[];

/** The schema of a `groups` option, read as a list of lists of columns. */
export function groupsOption(): v.GenericSchema<unknown, string[][]> {
  return oneOrMany(oneOrMany(v.string()) as v.GenericSchema<string[]>);
}

/** Options of {@link describeGroups}. */
export interface DescribeGroupsOptions<Name extends string = string> {
  /** The columns to group by, each on its own; an inner array crosses its columns. */
  readonly groups?: Groups<Name>;
}

/** One column in one group. `share` is the group's share of all rows, and `standardError` that of the mean. */
export type DescriptionRow = {
  variable: string;
  group: string | null;
  column: string;
  n: number;
  missing: number;
  share: number;
} & Record<"mean" | "standardError" | "sd" | `p${10 | 25 | 50 | 75 | 90}`, number | null>;

/** The exact table of {@link describeGroups}. Printing it, or saving it as JSON, gives `shown` in its place. */
export class GroupDescription extends Table<DescriptionRow> {
  /** The same with groups of under 5 pooled, and without the percentiles that fewer than 5 lie beyond. */
  readonly shown: Table<DescriptionRow>;

  /** @internal */
  constructor(exact: readonly DescriptionRow[], shown: readonly DescriptionRow[]) {
    const table = toTable(exact);
    super(table.columns);
    this.shown = tableOfRows(table.columnNames as (keyof DescriptionRow)[], shown);
  }

  override toJSON(): DescriptionRow[] {
    return this.shown.toRows();
  }

  override toString(): string {
    const isPooled = this.shown.column("group").includes(POOLED);
    return formatTable(this.shown) + (isPooled ? `\n${POOLING_NOTE}` : "");
  }
}

/** The rows for one column under one division. */
function describeColumn(
  about: Pick<DescriptionRow, "variable" | "column">,
  values: Float64Array,
  strata: Strata,
): DescriptionRow[] {
  const sizes = tally(strata.codes, strata.labels.length);
  return splitValues(values, strata).map((part, k) => {
    const sd = standardDeviation(part.sort());
    const [p10, p25, p50, p75, p90] = [0.1, 0.25, 0.5, 0.75, 0.9].map((p) =>
      sortedQuantile(part, p),
    );
    return {
      variable: about.variable,
      group: strata.labels[k],
      column: about.column,
      n: part.length,
      missing: sizes[k] - part.length,
      share: sizes[k] / values.length,
      mean: mean(part),
      standardError: sd / Math.sqrt(part.length),
      sd,
      p10,
      p25,
      p50,
      p75,
      p90,
    };
  });
}

/** A percentile near the end of a small group is its top or bottom person's value. */
function withoutOuterPercentiles(row: DescriptionRow): DescriptionRow {
  const safe = (value: number | null, beyond: number): number | null =>
    row.n * beyond >= FEWEST_PEOPLE ? value : null;
  return {
    ...row,
    p10: safe(row.p10, 0.1),
    p25: safe(row.p25, 0.25),
    p50: safe(row.p50, 0.5),
    p75: safe(row.p75, 0.25),
    p90: safe(row.p90, 0.1),
  };
}

/**
 * Describes columns for everyone and for each group. It gives counts, means, their errors and
 * percentiles. Rows with a blank group form a last group with no label.
 *
 * @example
 * describeGroups(students, ["gpa", "exam"], { groups: ["track", "gender"] });
 */
export function describeGroups<D extends Data>(
  data: D,
  columns: ColumnName<D> | readonly ColumnName<D>[],
  options: DescribeGroupsOptions<ColumnName<D>> = {},
): GroupDescription {
  const schema = optionsSchema({ groups: v.optional(groupsOption(), []) });
  const { groups } = checked(schema, options, "describeGroups");
  const names = checked(oneOrMany(v.string()), columns, "describeGroups, the columns");
  const table = toTable(data, { only: [...names, ...groups.flat()] });
  const values = names.map((name) => measurementsOf(table, name));
  const parts = [[], ...groups].flatMap((by) => {
    const known = strataOf(table, by);
    const strata = {
      codes: known.codes.map((code) => (code < 0 ? known.labels.length : code)),
      labels: known.codes.includes(-1) ? [...known.labels, ""] : known.labels,
    };
    return names.map((column, j) => {
      const about = { variable: by.join(" × ") || "all", column };
      const exact = describeColumn(about, values[j], strata);
      const pooled = poolSmallGroups(strata, values[j]);
      const shown = pooled === strata ? exact : describeColumn(about, values[j], pooled);
      return { exact, shown: shown.map(withoutOuterPercentiles) };
    });
  });
  return new GroupDescription(
    parts.flatMap(({ exact }) => exact),
    parts.flatMap(({ shown }) => shown),
  );
}
