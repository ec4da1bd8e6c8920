import { type ColumnName, type Data, toTable } from "@adm/core";
import { checked, oneOrMany, optionsSchema } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "./measurements";
import { splitValues, strataOf } from "./strata";

/** Options of {@link peerMeans}. */
export interface PeerMeansOptions<Name extends string = string> {
  /** The columns that peers share, such as the school and the year. */
  readonly within: Name | readonly Name[];
}

/**
 * For each row, the mean of a column over the other rows of its group. It is missing for a row
 * with no group, or no peer who has a value.
 *
 * @example
 * derive(students, { peerGpa: peerMeans(students, "gpa", { within: ["school", "year"] }) });
 */
export function peerMeans<D extends Data>(
  data: D,
  column: ColumnName<D>,
  options: PeerMeansOptions<ColumnName<D>>,
): Float64Array {
  const schema = optionsSchema({ within: oneOrMany(v.string()) });
  const { within } = checked(schema, options, "peerMeans");
  const table = toTable(data, { only: [column, ...within] });
  const strata = strataOf(table, within);
  const values = measurementsOf(table, column);
  const parts = splitValues(values, strata);
  const sums = parts.map(sum);
  return values.map((value, row) => {
    const k = strata.codes[row];
    if (k < 0) return NaN;
    const count = parts[k].length;
    if (Number.isNaN(value)) return sums[k] / count;
    return count > 1 ? (sums[k] - value) / (count - 1) : NaN;
  });
}
