import * as v from "valibot";
import type { AnyRow } from "../table/row-types";
import { Table } from "../table/table";

/** The schema of a saved table that must have these columns. */
export function savedTable<Row extends AnyRow>(
  names: readonly (keyof Row & string)[],
): v.GenericSchema<Table<Row>> {
  return v.custom(
    (value) => value instanceof Table && names.every((name) => value.columns.has(name)),
    `expected a table with the columns ${names.join(", ")}.`,
  );
}
