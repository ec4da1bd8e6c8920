import type { Progress } from "@adm/core";
import { longCallEntries, optionsSchema, wholeNumber } from "@adm/core/authoring";
import { INTERCEPT, type Pooling, poolOption } from "@adm/core/formula";
import { type Vcov, vcovOption } from "@adm/core/model";
import * as v from "valibot";
import type { ChoiceFitParts } from "./choice-fit";
import type { Choices } from "../design/choices";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import { ChoiceLikelihood, type Assumption } from "../logit/choice-likelihood";
import { maximize, robustCovariance } from "../logit/maximize";

/** The options of every choice model. */
export interface ChoiceModelOptions<Name extends string = string> {
  /**
   * For a cohort, the columns of an applicant and a program together. `distance` needs no entry if
   * the applicants have `homeX` and `homeY`, and the programs `campusX` and `campusY`.
   */
  readonly pairs?: PairColumns;
  /**
   * `"iid"` inverts the information. `"robust"` is the sandwich with each person's choices together, and
   * `"hc1"` multiplies that by n / (n − K) for n people and K terms.
   */
  readonly vcov?: Vcov;
  /** A column that groups people whose taste shocks may go together. It takes the place of `vcov`. */
  readonly cluster?: Name;
  /** A column with each person's weight. The errors are then robust by default. */
  readonly weights?: Name;
  /** Merges the rare levels of factors. A `minimum` counts people, or for a cohort's programs, programs. */
  readonly pool?: Pooling;
  /** The most steps of Newton's method; 100 by default. */
  readonly maxIterations?: number;
  /** Called during each pass over the people. A fit takes about ten passes. */
  readonly onProgress?: (progress: Progress) => void;
}

export type ChoiceSettings = Omit<ChoiceModelOptions, "pairs" | "maxIterations"> & {
  pairs: PairColumns;
  maxIterations: number;
};

/** The schema of {@link ChoiceModelOptions} with a model's own entries. */
export function choiceModelSchema<const Own extends v.ObjectEntries>(
  own: Own,
): v.GenericSchema<unknown, ChoiceSettings & v.InferOutput<v.ObjectSchema<Own, undefined>>> {
  return optionsSchema({
    pairs: pairsOption(),
    vcov: vcovOption(),
    cluster: v.optional(v.string()),
    weights: v.optional(v.string()),
    pool: poolOption(),
    maxIterations: v.optional(wholeNumber(1), 100),
    onProgress: longCallEntries().onProgress,
    ...own,
  }) as never;
}

/** Fits a logit to the choices, under one assumption about what they reveal. */
export function fitChoices(
  caller: string,
  choices: Choices,
  assumption: Assumption,
  options: ChoiceSettings,
  about: Pick<ChoiceFitParts, "assumption" | "outside" | "tastes" | "person" | "options">,
): ChoiceFitParts {
  const likelihood = new ChoiceLikelihood(
    choices.design,
    assumption,
    choices.weights,
    options.onProgress,
  );
  const maximum = maximize(likelihood, caller, options.maxIterations);
  const { kept, beta, atZero } = maximum;
  const usual = options.weights === undefined ? "iid" : "robust";
  const vcov = choices.cluster ? "clustered" : (options.vcov ?? usual);
  const { covariance, clusters } =
    vcov === "iid"
      ? { covariance: maximum.covariance, clusters: undefined }
      : robustCovariance(likelihood, maximum, choices.cluster);
  const { terms } = choices.design;
  const inflation = vcov === "hc1" ? atZero.people / (atZero.people - kept.length) : 1;
  const isKept = new Set(kept);
  return {
    ...about,
    encoding: choices.encoding,
    pairs: options.pairs,
    terms: kept.map((j) => terms[j]),
    estimates: Float64Array.from(kept, (j) => beta[j]),
    covariance: covariance.map((value) => value * inflation),
    degreesOfFreedom: clusters === undefined ? Infinity : clusters - 1,
    vcov,
    clusters,
    // Without an outside option, no level of utility is meant to be identified.
    collinear: terms.filter((term, j) => !isKept.has(j) && (about.outside || term !== INTERCEPT)),
    logLikelihood: maximum.logLikelihood,
    nullLogLikelihood: atZero.logLikelihood,
    rowCount: atZero.people,
    peopleWithoutChoice: choices.weights.filter(Boolean).length - atZero.people,
    comparisons: atZero.comparisons,
    iterations: maximum.iterations,
    leftOut: choices.leftOut,
  };
}
