import { AdmError, toTable } from "@adm/core";
import {
  finiteNumber,
  labelsAlone,
  optionsSchema,
  quote,
  suggest,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";

/** The categories that a column may hold. Any other value counts as missing. */
export interface Levels {
  readonly levels: readonly string[] | readonly number[];
  /** Whether results have a place for missing values. False by default. */
  readonly missing?: boolean;
}

/** The bounds to which numbers are clamped. What is no finite number counts as missing. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
  /** The decimal places of generated values. Without it a synthesizer spends up to 4% of its budget to learn them. */
  readonly decimals?: number;
  /** For histograms, the number of bins of equal width. 10 by default. */
  readonly bins?: number;
  /** Whether results have a place for missing values. False by default. */
  readonly missing?: boolean;
}

/** What a column may hold, known without looking at the data. A plain list is short for `{ levels }`. */
export type ColumnDomain = Levels | Bounds | Levels["levels"];

/** The public categories and ranges of columns. */
export type Domain<Name extends string = string> = { readonly [Column in Name]?: ColumnDomain };

const MOST_LEVELS = 100_000;
const LARGEST_BOUND = 1e15;

/** The schema of a {@link Domain}. */
export function domainSchema(): v.GenericSchema<Domain> {
  const missing = v.optional(v.boolean());
  const levels = v.pipe(
    v.union([v.array(v.string()), v.array(finiteNumber())], "expected all text or all numbers."),
    v.check((list) => list.length > 0, "expected at least one level."),
    v.check((list) => list.length <= MOST_LEVELS, "the limit is 100,000 levels."),
    v.check((list) => new Set<unknown>(list).size === list.length, "a level is listed twice."),
    v.check(
      (list) => !labelsAlone(toTable({ list }), "list").codes.includes(-1),
      "a blank or a mark such as NA is a missing value, not a level. Use `missing: true`.",
    ),
  );
  const bounds = v.pipe(
    optionsSchema({
      min: finiteNumber(-LARGEST_BOUND, LARGEST_BOUND),
      max: finiteNumber(-LARGEST_BOUND, LARGEST_BOUND),
      decimals: v.optional(wholeNumber(0, 15)),
      bins: v.optional(wholeNumber(1, MOST_LEVELS)),
      missing,
    }),
    v.check(({ min, max }) => min < max, "min must be less than max."),
  );
  const column = v.lazy((value) =>
    Array.isArray(value)
      ? levels
      : "levels" in Object(value)
        ? optionsSchema({ levels, missing })
        : bounds,
  );
  return v.record(v.string(), v.optional(column));
}

/** A column's domain. Its absence is an error, since the data must not supply it. */
export function domainOf(domain: Domain, column: string): Levels | Bounds {
  const found = Object.hasOwn(domain, column) ? domain[column] : undefined;
  if (found) return Array.isArray(found) ? { levels: found } : (found as Levels | Bounds);
  throw new AdmError(
    "privacy",
    `The domain has no entry for column ${quote(column)}. Give its levels, or its min and max, from public knowledge. ${suggest(column, Object.keys(domain))}`.trim(),
  );
}

/** A column's bounds; those of numeric levels are their least and greatest. */
export function boundsOf(domain: Domain, column: string): Bounds {
  const found = domainOf(domain, column);
  if ("min" in found) return found;
  const numbers = Float64Array.from<unknown>(found.levels, (level) =>
    typeof level === "number" ? level : NaN,
  ).sort();
  const [min, max] = [numbers[0], numbers[numbers.length - 1]];
  if (min < max) return { min, max, missing: found.missing };
  throw new AdmError("privacy", `Column ${quote(column)} needs a min and a max in the domain.`);
}
