import type { RunOptions, Seed } from "@adm/core";
import { checked, optionsSchema, runEntries, seedOption, wholeNumber } from "@adm/core/authoring";
import type { Pooling } from "@adm/core/formula";
import * as v from "valibot";
import { quantileEntries, type QuantileOptions, unitOption } from "../fitting/options";

/** Options of `countQuantiles`. */
export interface CountQuantilesOptions<Name extends string = string>
  extends QuantileOptions<Name>, RunOptions {
  /**
   * `"noise-free"`, the default, is the limit of endless jitters. `"jitter"` is Machado and Santos
   * Silva's average, with their standard errors; giving `jitters` chooses it too.
   */
  readonly method?: "noise-free" | "jitter";
  /** How many jitters to average; 1,000 by default. */
  readonly jitters?: number;
  /** Fixes the jitters. */
  readonly seed?: Seed;
  /** Uniform draws to use for the jitters, to reproduce other software: all rows of jitter 1, then of jitter 2. */
  readonly noise?: Float64Array;
  /** The size of one count, such as 3 for credits that come in threes; 1 by default. */
  readonly unit?: number;
  /** The greatest possible outcome, which no prediction passes: by default the greatest seen, rounded up if under 5 rows have it. It may be `Infinity`. */
  readonly maximum?: number;
}

/** The options that define a fit, with their defaults. `jitters` is absent for the noise-free method. */
export interface CountSettings {
  readonly tau: readonly number[];
  readonly weights?: string;
  readonly cluster?: string;
  readonly pool?: Pooling;
  readonly jitters?: number;
  readonly seed: Seed;
  readonly unit: number;
  readonly maximum?: number;
  readonly zeroFormula?: string;
}

/** Checks the options, and parts those that are saved from those of this run. */
export function readCountOptions(
  given: object,
  caller: string,
  more: v.ObjectEntries = {},
): { settings: CountSettings; noise?: Float64Array; run: RunOptions } {
  const isUniform = (draws: Float64Array): boolean => draws.every((u) => u >= 0 && u < 1);
  const entries = {
    ...quantileEntries(),
    method: v.optional(v.picklist(["noise-free", "jitter"])),
    jitters: v.optional(wholeNumber(1, 1_000_000)),
    seed: seedOption(),
    noise: v.optional(
      v.pipe(
        v.instance(Float64Array) as v.GenericSchema<Float64Array>,
        v.check(isUniform, "each draw must be at least 0 and under 1."),
      ),
    ),
    unit: unitOption(),
    maximum: v.optional(v.pipe(v.number(), v.gtValue(0))),
    ...runEntries(),
  };
  const schema = v.pipe(
    optionsSchema({ ...more, ...entries } as typeof entries),
    v.check(
      ({ method, jitters, noise }) => method !== "noise-free" || !(jitters ?? noise),
      'the noise-free method takes no "jitters" or "noise".',
    ),
  );
  const { method, jitters, noise, signal, onProgress, executor, ...rest } = checked(
    schema,
    given,
    caller,
  );
  const settings = {
    ...rest,
    jitters: jitters ?? (method === "jitter" || noise ? 1000 : undefined),
  };
  return { settings, noise, run: { signal, onProgress, executor } };
}
