import type { RunOptions, Seed } from "@adm/core";
import { finiteNumber, optionsSchema, seedOption, wholeNumber } from "@adm/core/authoring";
import { type Pooling, poolOption } from "@adm/core/formula";
import * as v from "valibot";
import { foldEntries, type FoldOptions } from "../evaluation/folds";

/** The penalty of least cross-validated error, the largest within a standard error of that, or a number. */
export type PenaltyChoice = "min" | "1se" | number;

/** Options of {@link lasso}. */
export interface LassoOptions<Name extends string = string> extends FoldOptions<Name>, RunOptions {
  /** `"min"` by default. With a number there is no cross-validation. */
  readonly lambda?: PenaltyChoice;
  /** The penalties to try, or how many of them on a logarithmic scale; up to 100 by default. */
  readonly grid?: number | readonly number[];
  /** The lasso's share of the penalty, from 0 (ridge) to 1 (the default). Between is the elastic net. */
  readonly alpha?: number;
  /**
   * Multiplies the penalty of a term, or of all of a factor's levels; 0 always keeps it. The others
   * have 1, and all are then rescaled to average 1.
   */
  readonly loadings?: Readonly<Record<string, number>>;
  /** Whether each term is penalized in units of its standard deviation; true by default. */
  readonly standardize?: boolean;
  /** Refits the selected terms by least squares. Cross-validation then scores that refit. */
  readonly postLasso?: boolean;
  /** A column of weights. */
  readonly weights?: Name;
  /** Rules that merge a factor's rare levels. */
  readonly pool?: Pooling<Name>;
  /** Draws the folds. */
  readonly seed?: Seed;
  /** A fit ends when no step moves the predictions by this share of the outcome's spread; 1e-9 by default. */
  readonly tolerance?: number;
  /** The most sweeps at one penalty; 10,000 by default. */
  readonly maxIterations?: number;
}

type Unset = "folds" | "cluster" | "weights" | "pool";

/** A lasso's specification, with its defaults filled in. */
export type LassoSettings = Pick<LassoOptions, Unset> &
  Required<Omit<LassoOptions, Unset | keyof RunOptions>>;

export function lambdaSchema(): v.GenericSchema<PenaltyChoice> {
  return v.union([v.picklist(["min", "1se"]), finiteNumber(0)]);
}

/** The schema of the settings, and of any more options that `entries` holds. */
export function lassoSettingsSchema(entries = {}): v.GenericSchema<unknown, LassoSettings> {
  const penalties = v.pipe(v.array(finiteNumber(0)), v.minLength(1), v.maxLength(999));
  return optionsSchema({
    ...entries,
    ...foldEntries(),
    lambda: v.optional(lambdaSchema(), "min"),
    grid: v.optional(v.union([wholeNumber(2, 999), penalties]), 100),
    alpha: v.optional(finiteNumber(0, 1), 1),
    loadings: v.optional(v.record(v.string(), finiteNumber(0)), {}),
    standardize: v.optional(v.boolean(), true),
    postLasso: v.optional(v.boolean(), false),
    weights: v.optional(v.string()),
    pool: poolOption(),
    seed: seedOption(),
    tolerance: v.optional(finiteNumber(1e-13, 1), 1e-9),
    maxIterations: v.optional(wholeNumber(1), 10_000),
  });
}
