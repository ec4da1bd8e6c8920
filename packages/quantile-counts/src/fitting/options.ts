import { finiteNumber, oneOrMany } from "@adm/core/authoring";
import { type Pooling, poolOption } from "@adm/core/formula";
import * as v from "valibot";

const MOST_LEVELS = 200;

/** The options that every quantile fit takes. */
export interface QuantileOptions<Name extends string = string> {
  /** The level or levels, each strictly between 0 and 1; 0.5 by default. */
  readonly tau?: number | readonly number[];
  /** A column of weights, which multiply each row's loss. */
  readonly weights?: Name;
  /** A column whose groups may be dependent within; the standard errors allow for it. */
  readonly cluster?: Name;
  /** Merges the rare levels of factors, as in `{ school: { minimum: 5 } }`. */
  readonly pool?: Pooling<Name>;
}

/** The schema of one level. */
export function levelSchema(): v.GenericSchema<number> {
  const message = (issue: v.BaseIssue<unknown>): string =>
    `a level must lie strictly between 0 and 1, such as 0.5 for the median, but got ${issue.received}.`;
  return v.pipe(v.number(), v.gtValue(0, message), v.ltValue(1, message));
}

/** The schema of one level or several, read as distinct levels in rising order. */
export function levelsSchema(): v.GenericSchema<number | readonly number[], number[]> {
  return v.pipe(
    oneOrMany(levelSchema()),
    v.minLength(1, "give at least one level."),
    v.maxLength(MOST_LEVELS, `the limit is ${MOST_LEVELS} levels.`),
    v.transform((taus) => [...new Set(taus)].sort((a, b) => a - b)),
  );
}

type OptionalName = v.OptionalSchema<v.GenericSchema<string>, undefined>;

/** The schema entries of {@link QuantileOptions}. */
export function quantileEntries(): {
  tau: v.OptionalSchema<ReturnType<typeof levelsSchema>, number>;
  weights: OptionalName;
  cluster: OptionalName;
  pool: ReturnType<typeof poolOption>;
} {
  return {
    tau: v.optional(levelsSchema(), 0.5),
    weights: v.optional(v.string()),
    cluster: v.optional(v.string()),
    pool: poolOption(),
  };
}

/** The schema of the size of one count on the outcome's scale, 1 by default. */
export function unitOption(): v.OptionalSchema<v.GenericSchema<number>, number> {
  return v.optional(v.pipe(finiteNumber(), v.gtValue(0)), 1);
}
