import type { RunOptions, Seed } from "@adm/core";
import { optionsSchema, seedOption, wholeNumber } from "@adm/core/authoring";
import { FEWEST_PEOPLE, type Pooling, poolOption } from "@adm/core/formula";
import * as v from "valibot";

/** Options of {@link randomForest}. */
export interface RandomForestOptions<Name extends string = string> extends RunOptions {
  /** 500 by default. */
  readonly trees?: number;
  /** How many inputs each split chooses among (`mtry`); by default the square root of their number. */
  readonly inputsPerSplit?: number;
  /** A node with this many rows or fewer is not split; 5 by default. */
  readonly minNodeSize?: number;
  /** The fewest different rows in a leaf; 5 by default. With fewer, the forest saves only as a confidential copy. */
  readonly minLeafSize?: number;
  /** The most splits between the root and a leaf; no limit by default. */
  readonly maxDepth?: number;
  /** Whether a tree's rows are drawn with replacement; true by default. */
  readonly replace?: boolean;
  /** The size of a tree's sample as a share of the rows: 1 with replacement, and 0.632 without. */
  readonly sampleShare?: number;
  /** Measures how much each input matters, which about triples the time; false by default. */
  readonly importance?: boolean;
  /** A column of weights. They are rescaled to average 1, and count toward `minNodeSize`. */
  readonly weights?: Name;
  /** Rules that merge a factor's rare levels. */
  readonly pool?: Pooling<Name>;
  /** Draws the samples and the inputs of each split. */
  readonly seed?: Seed;
}

type Unset = "inputsPerSplit" | "maxDepth" | "sampleShare" | "weights" | "pool";

/** A forest's specification, with its defaults filled in. */
export type ForestSettings = Pick<RandomForestOptions, Unset> &
  Required<Omit<RandomForestOptions, Unset | keyof RunOptions>>;

/** The schema of the settings, and of any more options that `entries` holds. */
export function forestSettingsSchema(entries = {}): v.GenericSchema<unknown, ForestSettings> {
  return optionsSchema({
    ...entries,
    trees: v.optional(wholeNumber(1, 100_000), 500),
    inputsPerSplit: v.optional(wholeNumber(1)),
    minNodeSize: v.optional(wholeNumber(1), 5),
    minLeafSize: v.optional(wholeNumber(0), FEWEST_PEOPLE),
    maxDepth: v.optional(wholeNumber(0)),
    replace: v.optional(v.boolean(), true),
    sampleShare: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(1))),
    importance: v.optional(v.boolean(), false),
    weights: v.optional(v.string()),
    pool: poolOption(),
    seed: seedOption(),
  });
}
