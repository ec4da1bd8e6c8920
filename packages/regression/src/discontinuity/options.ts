import { finiteNumber, oneOrMany, optionsSchema, wholeNumber } from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import type { DiscontinuityKernel } from "./local-fit";

/** Options of {@link discontinuity}. */
export interface DiscontinuityOptions<Name extends string = string> {
  /** The score at which the treatment changes, 0 by default. A score equal to it counts as above. */
  readonly cutoff?: number;
  /**
   * The column that says who was treated, where the cutoff does not decide that alone. The estimate
   * is then the jump in the outcome over the jump in this column.
   */
  readonly treatment?: Name;
  /** Columns, or terms of a formula, that were fixed before the score. They narrow the interval. */
  readonly covariates?: string | readonly string[];
  /** A column within whose levels the errors may be correlated. */
  readonly cluster?: Name;
  /** A column of weights, which multiply the kernel's. */
  readonly weights?: Name;
  /** How far from the cutoff rows count. By default it minimizes the mean squared error. */
  readonly bandwidth?: number;
  /** The same for the estimate of the bias. With a `bandwidth` of your own, it is that by default. */
  readonly biasBandwidth?: number;
  /** Of the polynomial on each side, from 0 to 4; 1, a line, by default. */
  readonly degree?: number;
  /** `"triangular"` by default. */
  readonly kernel?: DiscontinuityKernel;
  /** The level of the interval, 0.95 by default. */
  readonly level?: number;
}

/** {@link DiscontinuityOptions} with their defaults filled in. */
export interface DiscontinuitySettings extends DiscontinuityOptions {
  readonly cutoff: number;
  readonly covariates: readonly string[];
  readonly degree: number;
  readonly kernel: DiscontinuityKernel;
  readonly level: number;
}

export function settingsSchema(): v.GenericSchema<unknown, DiscontinuitySettings> {
  const column = v.optional(v.string());
  const bandwidth = v.optional(v.pipe(finiteNumber(), v.gtValue(0)));
  return v.pipe(
    optionsSchema({
      cutoff: v.optional(finiteNumber(), 0),
      treatment: column,
      covariates: v.optional(oneOrMany(v.string()), []),
      cluster: column,
      weights: column,
      bandwidth,
      biasBandwidth: bandwidth,
      degree: v.optional(wholeNumber(0, 4), 1),
      kernel: v.optional(v.picklist(["triangular", "epanechnikov", "uniform"]), "triangular"),
      level: levelOption(),
    }),
    v.check(
      (given) => given.bandwidth !== undefined || given.biasBandwidth === undefined,
      'give "bandwidth" with "biasBandwidth", or neither.',
    ),
  );
}
