import { optionsSchema, wholeNumber } from "@adm/core/authoring";
import { INTERCEPT } from "@adm/core/formula";
import * as v from "valibot";
import { ChoiceFit, type ChoiceFitParts } from "../models/choice-fit";
import type { Choices } from "../design/choices";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import { Evidence, type Reading } from "./evidence";
import { maximize, robustCovariance } from "./maximize";

/** The options of every choice model. */
export interface ChoiceModelOptions<Name extends string = string> {
  /**
   * For a cohort, the columns of an applicant and a program together. `distance` needs no entry if
   * the applicants have `homeX` and `homeY`, and the programs `campusX` and `campusY`.
   */
  readonly pairs?: PairColumns;
  /** `"iid"` inverts the information; `"robust"` is the sandwich with each person's choices together. */
  readonly vcov?: "iid" | "robust";
  /** A column that groups people whose tastes may go together. It takes the place of `vcov`. */
  readonly cluster?: Name;
  /** A column with each person's weight. The errors are then robust by default. */
  readonly weights?: Name;
  /** 100 by default. */
  readonly maxIterations?: number;
}

type Checked = Omit<ChoiceModelOptions, "pairs" | "maxIterations"> & {
  pairs: PairColumns;
  maxIterations: number;
};

/** The schema of {@link ChoiceModelOptions} with a model's own entries. */
export function choiceModelSchema<const Own extends v.ObjectEntries>(
  own: Own,
): v.GenericSchema<unknown, Checked & v.InferOutput<v.ObjectSchema<Own, undefined>>> {
  return optionsSchema({
    pairs: pairsOption(),
    vcov: v.optional(v.picklist(["iid", "robust"])),
    cluster: v.optional(v.string()),
    weights: v.optional(v.string()),
    maxIterations: v.optional(wholeNumber(1), 100),
    ...own,
  }) as never;
}

/** Fits a logit to one reading of the choices. */
export function fitChoices(
  caller: string,
  choices: Choices,
  reading: Reading,
  options: Checked,
  about: Pick<ChoiceFitParts, "reading" | "outside" | "tastes" | "person">,
): ChoiceFit {
  const evidence = new Evidence(choices.design, reading, choices.weights);
  const maximum = maximize(evidence, caller, options.maxIterations);
  const { kept, beta, start } = maximum;
  const usual = options.weights === undefined ? "iid" : "robust";
  const vcov = choices.cluster ? "clustered" : (options.vcov ?? usual);
  const { covariance, clusters } =
    vcov === "iid"
      ? { covariance: maximum.covariance, clusters: undefined }
      : robustCovariance(evidence, maximum, choices.cluster);
  const { terms } = choices.design;
  const isKept = new Set(kept);
  return new ChoiceFit({
    ...about,
    encoding: choices.encoding,
    pairs: options.pairs,
    terms: kept.map((j) => terms[j]),
    estimates: Float64Array.from(kept, (j) => beta[j]),
    covariance,
    degreesOfFreedom: clusters === undefined ? Infinity : clusters - 1,
    vcov,
    clusters,
    // Without an outside option, no level of utility is meant to be identified.
    collinear: terms.filter((term, j) => !isKept.has(j) && (about.outside || term !== INTERCEPT)),
    logLikelihood: maximum.logLikelihood,
    nullLogLikelihood: start.logLikelihood,
    people: start.people,
    peopleWithoutChoice: choices.weights.filter(Boolean).length - start.people,
    comparisons: start.comparisons,
    iterations: maximum.iterations,
    leftOut: choices.leftOut,
  });
}
