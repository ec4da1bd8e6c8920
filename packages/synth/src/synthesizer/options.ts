import { AdmError, type LongCallOptions, type Seed } from "@adm/core";
import {
  finiteNumber,
  longCallEntries,
  oneOrMany,
  optionsSchema,
  quote,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import type { CtganOptions } from "../ctgan/train-ctgan";
import type { Inequality } from "../layout/stated-rules";
import { spendEntries, type SpendOptions } from "../privacy/accountant";
import { type Domain, domainSchema } from "../privacy/domain";
import { personEntries, type PersonOptions } from "../privacy/private-rows";
import type { TreeOptions } from "../trees/sequential-trees";
import type { SynthesisMethod } from "../layout/generator";

/** A request for differential privacy. */
export interface Privacy<Name extends string = string> extends SpendOptions {
  /** The categories or bounds of every column but the ids, from public knowledge. */
  readonly domain: Domain<Name>;
}

/** Options of `fitSynthesizer`. */
export interface SynthesizerOptions<Name extends string = string>
  extends PersonOptions<Name>, LongCallOptions {
  /** Differential privacy, or `"none"` for no formal guarantee. It has no default. */
  readonly privacy: Privacy<Name> | "none";
  /** `"trees"` by default, and `"marginal"`, the only private method, with differential privacy. */
  readonly method?: SynthesisMethod;
  /** Columns to fill with new unique ids. Without privacy, most are recognized anyway. */
  readonly ids?: Name | readonly Name[];
  /** Without privacy: columns of categories that look like numbers or ids, such as school codes. */
  readonly categorical?: Name | readonly Name[];
  /** Without privacy: columns of numbers that look like ids. */
  readonly numeric?: Name | readonly Name[];
  /** Inequalities that every generated row keeps, unless a side is missing. */
  readonly inequalities?: readonly Inequality<Name>[];
  /** Columns that another fixes, as `{ region: "school" }`. Without privacy they are found anyway; with it they take up to 20% of the budget. */
  readonly dependencies?: { readonly [Child in Name]?: Name };
  /** Without privacy: a value that fewer people have is never kept. 5 by default. */
  readonly minCount?: number;
  /** Options of the `"trees"` method. */
  readonly trees?: TreeOptions;
  /** Options of the `"ctgan"` method. */
  readonly ctgan?: CtganOptions;
  /** Seeds training, but never the privacy noise. */
  readonly seed?: Seed;
}

/** The options with their defaults filled in. */
export interface Settings
  extends
    Required<Omit<SynthesizerOptions, "method" | "person" | keyof LongCallOptions>>,
    LongCallOptions {
  readonly method?: SynthesisMethod;
  readonly person?: string;
  readonly ids: readonly string[];
  readonly categorical: readonly string[];
  readonly numeric: readonly string[];
  readonly dependencies: Readonly<Record<string, string>>;
  readonly ctgan: Required<CtganOptions>;
}

/** The schema of a `privacy` option. */
function privacySchema(): v.GenericSchema<Privacy | "none"> {
  const request = optionsSchema({ ...spendEntries(), domain: domainSchema() });
  const none = v.literal(
    "none",
    'choose { epsilon, delta, domain }, or "none" for no formal guarantee.',
  );
  return v.lazy((given) => (typeof given === "object" && given ? request : none));
}

function ctganOptionsSchema(): v.GenericSchema<CtganOptions, Required<CtganOptions>> {
  const layers = v.optional(
    v.pipe(v.array(wholeNumber(1, 2048)), v.minLength(1), v.maxLength(8), v.readonly()),
    [128, 128],
  );
  return optionsSchema({
    epochs: v.optional(wholeNumber(1), 300),
    batchSize: v.optional(wholeNumber(2, 20_000), 500),
    pack: v.optional(wholeNumber(1, 100), 2),
    noise: v.optional(wholeNumber(1, 2048), 32),
    generatorLayers: layers,
    criticLayers: layers,
    learningRate: v.optional(v.pipe(finiteNumber(0, 1), v.gtValue(0)), 1e-3),
  }) as v.GenericSchema<CtganOptions, Required<CtganOptions>>;
}

/** The schema entries of {@link SynthesizerOptions}. */
export function synthesizerEntries(): {
  [Key in keyof Settings]-?: v.GenericSchema<unknown, Settings[Key]>;
} {
  const names = v.optional(oneOrMany(v.string()), []);
  return {
    privacy: privacySchema(),
    method: v.optional(v.picklist(["trees", "ctgan", "marginal"])),
    ids: names,
    categorical: names,
    numeric: names,
    inequalities: v.optional(
      v.array(v.strictTuple([v.string(), v.picklist(["<", "<=", ">", ">="]), v.string()])),
      [],
    ),
    dependencies: v.optional(v.record(v.string(), v.string()), {}),
    minCount: v.optional(wholeNumber(2), 5),
    trees: v.optional(optionsSchema({ minLeafSize: v.optional(wholeNumber(2)) }), {}),
    ctgan: v.optional(ctganOptionsSchema(), {}),
    seed: seedOption(),
    ...personEntries(),
    ...longCallEntries(),
  };
}

/** Refuses a method that does not go with the privacy asked for. */
export function checkMethod(
  { method, privacy }: Pick<Settings, "method" | "privacy">,
  caller: string,
): void {
  if (method === undefined || (method === "marginal") === (privacy !== "none")) return;
  const cause =
    method === "marginal"
      ? 'the "marginal" method needs privacy: { epsilon, delta, domain }.'
      : `${quote(method)} cannot give differential privacy. Use the "marginal" method, or privacy "none".`;
  throw new AdmError("privacy", `${caller}: ${cause}`);
}
