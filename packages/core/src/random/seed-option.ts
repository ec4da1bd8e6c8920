import * as v from "valibot";
import { DEFAULT_SEED, type Seed } from "./hash";

/** The schema of a `seed` option, with its default. */
export function seedOption(): v.OptionalSchema<v.GenericSchema<Seed>, Seed> {
  return v.optional(v.union([v.number(), v.string()]), DEFAULT_SEED);
}
