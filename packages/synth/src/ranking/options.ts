import { finiteArray, finiteNumber, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import { type Feature, widthOf } from "../factorization/features";
import { MOST_FACTORS } from "../factorization/machine";
import type { Ranker, RankerTraining } from "./trainer";

/** How a ranking machine trains. */
export interface RankingOptions {
  /** The length of each vector; 12 by default. */
  readonly factors?: number;
  /** Passes over the lists; 30 by default, and down to 8 in a large population. With over 30,000 persons, only the last 6 visit them all. */
  readonly epochs?: number;
  /**
   * The weight of the choices at ranks 1, 2 and so on, where the last serves for all later ranks.
   * Only their ratios matter. By default rank r has 1 / log2(r + 1).
   */
  readonly confidence?: readonly number[];
}

/** The schema entries of {@link RankingOptions}. */
export function rankingEntries(): {
  [Key in keyof RankingOptions]-?: v.OptionalSchema<
    v.GenericSchema<NonNullable<RankingOptions[Key]>>,
    undefined
  >;
} {
  return {
    factors: v.optional(wholeNumber(1, MOST_FACTORS)),
    epochs: v.optional(wholeNumber(1, 10_000)),
    confidence: v.optional(
      v.pipe(v.array(finiteNumber(1e-100, 1e100)), v.minLength(1), v.readonly()),
    ),
  };
}

/** The options with their defaults filled in. */
export function rankingSettings({
  factors = 12,
  epochs = 30,
  confidence,
}: RankingOptions): Pick<RankerTraining, keyof RankingOptions> {
  return {
    factors,
    epochs,
    confidence: (rank) =>
      confidence?.[Math.min(rank, confidence.length) - 1] ?? 1 / Math.log2(rank + 1),
  };
}

/** The schema of a saved {@link Ranker}; check it with {@link fitsRanker}. */
export function rankerSchema(): v.GenericSchema<Ranker> {
  return v.object({
    factors: wholeNumber(1, MOST_FACTORS),
    features: v.array(finiteArray()),
    vectors: finiteArray(),
    biases: finiteArray(),
  });
}

/** Whether a ranker has parameters for these features and this many items. */
export function fitsRanker(
  { factors, features, vectors, biases }: Ranker,
  of: readonly Feature[],
  items: number,
): boolean {
  const widths =
    features.length === of.length &&
    features.every((each, t) => each.length === factors * widthOf(of[t]));
  return widths && biases.length === items && vectors.length === items * factors;
}
