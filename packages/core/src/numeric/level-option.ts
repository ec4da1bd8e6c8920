import * as v from "valibot";

/** The schema of a confidence level, 0.95 by default. */
export function levelOption(): v.OptionalSchema<v.GenericSchema<number>, 0.95> {
  return v.optional(v.pipe(v.number(), v.gtValue(0), v.ltValue(1)), 0.95);
}
