import { AdmError, createRandom, type Seed } from "@adm/core";
import { groupRows, plural, wholeNumber } from "@adm/core/authoring";
import { type Grouping, sequence } from "@adm/core/numeric";
import * as v from "valibot";

const DEFAULT_FOLDS = 10;
const MOST_FOLDS = 2000;

/** How a cross-validation divides the rows. */
export interface FoldOptions<Name extends string = string> {
  /** The number of random folds, 10 by default, or a column that gives each row's fold. */
  readonly folds?: number | Name;
  /** A column whose clusters stay whole, so that the error is that for a new cluster. */
  readonly cluster?: Name;
}

/** The schema entries of {@link FoldOptions}. */
export function foldEntries(): {
  folds: v.OptionalSchema<v.GenericSchema<number | string>, undefined>;
  cluster: v.OptionalSchema<v.GenericSchema<string>, undefined>;
} {
  return {
    folds: v.optional(v.union([wholeNumber(2, MOST_FOLDS), v.string()])),
    cluster: v.optional(v.string()),
  };
}

/** The column that the folds are made from, if any. */
export function foldColumn({ folds, cluster }: FoldOptions, caller: string): string | undefined {
  if (typeof folds !== "string") return cluster;
  if (cluster === undefined) return folds;
  throw new AdmError("invalid-option", `${caller}: give a column of folds or a cluster, not both.`);
}

/** The rows of each fold. `units` holds the codes of `foldColumn`, or else each row's own number. */
export function splitFolds(
  units: Grouping,
  { folds, cluster, seed }: FoldOptions & { readonly seed: Seed },
  caller: string,
): Int32Array[] {
  const given = typeof folds === "string";
  const count = given ? units.count : (folds ?? Math.min(DEFAULT_FOLDS, units.count));
  if (count < 2 || count > units.count || count > MOST_FOLDS) {
    const found = plural(units.count, given ? "fold" : cluster === undefined ? "row" : "cluster");
    const needed = given ? `2 to ${MOST_FOLDS}` : `at least ${Math.max(2, count)}`;
    throw new AdmError(
      "invalid-data",
      `${caller}: cross-validation needs ${needed}, but has ${found}.`,
    );
  }
  const order = createRandom(seed, "folds").permutation(units.count);
  const foldOf = given
    ? units.codes
    : units.codes.map((unit) => (unit < 0 ? -1 : order[unit] % count));
  const { start, rows } = groupRows(foldOf, count);
  return Array.from({ length: count }, (_, fold) => rows.slice(start[fold], start[fold + 1]));
}

/** Each row as a unit of its own. */
export function eachRow(rowCount: number): Grouping {
  return { codes: sequence(rowCount), count: rowCount };
}
