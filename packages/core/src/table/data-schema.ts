import * as v from "valibot";
import type { Data } from "./data";

/** The schema of an option that is a table, in any of its forms. */
export function dataSchema(): v.GenericSchema<Data> {
  const message = "expected a Table, an array of row objects or an object of columns.";
  return v.custom((value) => typeof value === "object" && value !== null, message);
}
