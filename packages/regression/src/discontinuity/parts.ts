import type { Bunching, DiscontinuityBin } from "@adm/core";
import { finiteArray, finiteNumber, wholeNumber } from "@adm/core/authoring";
import { modelEntries, type ModelParts } from "@adm/core/model";
import * as v from "valibot";
import type { Jump } from "./jump";
import { type DiscontinuitySettings, settingsSchema } from "./options";

/** What a {@link DiscontinuityFit} is made from, and saves. */
export interface DiscontinuityParts extends ModelParts {
  /** The checked options of the call. */
  readonly options: DiscontinuitySettings;
  /** Rounded where it equals the distance of the farthest score. */
  readonly bandwidth: number;
  /** Rounded likewise. */
  readonly biasBandwidth: number;
  /** The estimates and their errors. */
  readonly effect: Jump;
  /** The jump in the treatment. */
  readonly firstStage?: Jump;
  /** The test for bunching. */
  readonly bunching?: Bunching;
  /** Whether many rows share their score. */
  readonly massPoints: boolean;
  /** The rows inside the bandwidth. */
  readonly rowsUsed: readonly [below: number, above: number];
  /** Means by score. */
  readonly bins: readonly DiscontinuityBin[];
  /** For each side, and for the outcome and any treatment, the coefficients of the powers of score − cutoff. */
  readonly polynomials: readonly (readonly Float64Array[])[];
}

export function partsSchema(): v.GenericSchema<unknown, DiscontinuityParts> {
  const [number, count] = [finiteNumber(), wholeNumber()];
  const jump = v.object({
    estimate: number,
    standardError: number,
    biasCorrected: number,
    robustStandardError: number,
  });
  const bin = v.object({
    from: number,
    to: number,
    n: count,
    density: number,
    score: number,
    outcome: number,
    treatment: v.nullable(number),
  });
  return v.pipe(
    v.object({
      ...modelEntries(),
      collinear: v.array(v.string()),
      options: settingsSchema(),
      bandwidth: number,
      biasBandwidth: number,
      effect: jump,
      firstStage: v.optional(jump),
      bunching: v.optional(
        v.object({ below: number, above: number, statistic: number, pValue: number }),
      ),
      massPoints: v.boolean(),
      rowsUsed: v.strictTuple([count, count]),
      bins: v.array(bin),
      polynomials: v.pipe(v.array(v.array(finiteArray())), v.length(2)),
    }),
    v.check(
      ({ polynomials, options }) =>
        polynomials.flat().every(({ length }) => length === options.degree + 1),
      "a polynomial does not have the stated degree.",
    ),
  );
}
