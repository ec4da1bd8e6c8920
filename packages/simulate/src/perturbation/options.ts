import { AdmError, type Data, type RunOptions, type Seed } from "@adm/core";
import {
  checked,
  dataSchema,
  finiteNumber,
  oneOrMany,
  optionsSchema,
  runEntries,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { checkPolicy, type Policy } from "../policy/policy";
import { byName } from "../inputs/schemas";

export const CALLER = "perturbScores";

/** How a disruption differs between the levels of the first column of `groups`. */
export interface Disruption {
  /** What each level gains on average, such as `{ low: -0.4 }`; 0 for a level that is not named. */
  readonly bias?: Readonly<Record<string, number>>;
  /** How many times `sigma` each level's noise is; 1 for a level that is not named. */
  readonly noise?: Readonly<Record<string, number>>;
}

/** The market that the scores are carried through. The data are its applicants. */
export interface PerturbedMarket {
  readonly programs: Data;
  readonly applications: Data;
  /** The admissions rules, which must read the score, as in `{ score: "0.6 * gpa + 0.4 * exam" }`. */
  readonly policy: Policy;
}

/** Options of `perturbScores`. */
export interface PerturbScoresOptions<Name extends string = string> extends Disruption, RunOptions {
  /** The column of true scores. */
  readonly score: Name;
  /** The sizes of the noise: by default the paper's 300 from 0.01 to 3, or seven of them with a market. */
  readonly sigmas?: number | readonly number[];
  /** Whether noise and bias are in standard deviations of the score (the default) or in its points. */
  readonly scale?: "sd" | "points";
  /** 100 by default. */
  readonly replicates?: number;
  /** The columns to report by. `bias` and `noise` name the levels of the first. */
  readonly groups?: Name | readonly Name[];
  /** Several named disruptions, in place of `bias` and `noise`. They share their random draws. */
  readonly scenarios?: Readonly<Record<string, Disruption>>;
  /** Factors that multiply the bias, to trace its effect; only 1 by default. */
  readonly biasScales?: readonly number[];
  /** What to compare with: a column of predicted scores, or a prediction's rank deviation from 0 to 1. */
  readonly predicted?: Name | number;
  /** A round to match again with the noisy scores, which shows whose seat changes. */
  readonly market?: PerturbedMarket;
  /** The share of replicates that the bands hold; 0.95 by default. */
  readonly level?: number;
  /** The same seed gives the same noise. */
  readonly seed?: Seed;
}

/** The options with their defaults. */
export interface Settled
  extends
    Required<
      Pick<PerturbScoresOptions, "score" | "scale" | "replicates" | "biasScales" | "level" | "seed">
    >,
    Pick<PerturbScoresOptions, "predicted" | "market">,
    RunOptions {
  readonly sigmas: readonly number[];
  readonly groups: readonly string[];
  readonly scenarios: ReadonlyMap<
    string,
    Partial<Record<keyof Disruption, ReadonlyMap<string, number>>>
  >;
}

export function refuse(message: string): AdmError {
  return new AdmError("invalid-option", `${CALLER}: ${message}`);
}

function rising(values: readonly number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

export function settle(options: unknown): Settled {
  const numbers = (least: number): v.GenericSchema<number | readonly number[], number[]> =>
    v.pipe(oneOrMany(finiteNumber(least, 1e12)), v.minLength(1, "give at least one."));

  const disruption = {
    bias: v.optional(byName(finiteNumber(-1e12, 1e12))),
    noise: v.optional(byName(finiteNumber(0, 1e12))),
  };
  const schema = optionsSchema({
    score: v.string(),
    sigmas: v.optional(numbers(0)),
    scale: v.optional(v.picklist(["sd", "points"]), "sd"),
    replicates: v.optional(wholeNumber(1, 1_000_000), 100),
    groups: v.optional(oneOrMany(v.string()), []),
    ...disruption,
    scenarios: v.optional(byName(optionsSchema(disruption))),
    biasScales: v.optional(numbers(-1e12), 1),
    predicted: v.optional(
      v.union(
        [v.string(), finiteNumber(0, 0.5)],
        "expected a column, or a rank deviation from 0 to 0.5.",
      ),
    ),
    market: v.optional(
      optionsSchema({
        programs: dataSchema(),
        applications: dataSchema(),
        policy: v.looseObject({}),
      }),
    ),
    level: levelOption(),
    seed: seedOption(),
    ...runEntries(),
  });
  const { bias, noise, sigmas, biasScales, groups, ...rest } = checked(schema, options, CALLER);
  const { market } = options as PerturbScoresOptions;
  const named = rest.scenarios;
  if (named && (bias || noise))
    throw refuse('give "scenarios", or "bias" and "noise", but not both.');
  const scenarios =
    named ?? new Map([[bias || noise ? "by group" : "same for all", { bias, noise }]]);
  if (scenarios.size === 0)
    throw refuse('"scenarios" is empty. A scenario with the same noise for all is {}.');
  if (groups.length === 0 && [...scenarios.values()].some((each) => each.bias || each.noise))
    throw refuse(
      '"bias" and "noise" name the levels of a column, so give that column as "groups".',
    );
  const usual = market
    ? [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2]
    : Array.from({ length: 300 }, (_, k) => (k + 1) / 100);
  return {
    ...rest,
    sigmas: rising(sigmas ?? usual),
    biasScales: rising(biasScales),
    groups: [...new Set(groups)],
    scenarios,
    market: market && { ...market, policy: checkPolicy(market.policy, `the policy of ${CALLER}`) },
  };
}
