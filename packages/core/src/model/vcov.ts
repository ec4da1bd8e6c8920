import * as v from "valibot";

/**
 * How standard errors are estimated, in every fit that has the option: as if all rows' errors were
 * alike (`"iid"`), by the sandwich (`"robust"`), or by the sandwich times n / (n − K) (`"hc1"`).
 */
export type Vcov = "iid" | "robust" | "hc1";

/** The schema of a `vcov` option, with any words that only one kind of fit takes. */
export function vcovOption<const More extends string = never>(
  ...more: More[]
): v.OptionalSchema<v.GenericSchema<Vcov | More>, undefined> {
  return v.optional(v.picklist<(Vcov | More)[]>(["iid", "robust", "hc1", ...more]));
}
