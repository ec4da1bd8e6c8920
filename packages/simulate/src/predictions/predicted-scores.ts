import { AdmError, type Data, type Model, type Table, toTable } from "@adm/core";
import {
  dataSchema,
  finiteNumber,
  matchColumn,
  numbersOf,
  optionsSchema,
  quote,
} from "@adm/core/authoring";
import * as v from "valibot";
import { modelSchema, type ModelSource, openModel, predictRows } from "./model-source";
import { matchDistribution, matchSpread, type Scale } from "./scales";

/** A prediction that stands in for a score, such as that of a cancelled exam. */
export interface PredictedScore {
  /** Predicts the score from the applicants' columns. */
  readonly model: ModelSource;
  /** Another year's applicants, with the model's inputs and the real score under the same name. */
  readonly reference?: Data;
  /**
   * Predictions spread less than real scores. `"spread"` (the default) gives them the mean and
   * standard deviation of the reference year, and `"distribution"` its whole distribution. `"none"`
   * leaves them as they are, and needs no reference.
   */
  readonly scale?: "spread" | "distribution" | "none";
  /** The lowest score that passes. The study reports who crosses it; `eligibility` enforces it. */
  readonly passMark?: number;
}

/** The bits of a pass mark's record of one applicant. */
export const [PASSES, REALLY_FAILED, REALLY_PASSED] = [1, 2, 4];

/** A predicted score of every applicant. */
export interface PredictedColumn {
  readonly column: string;
  readonly scale: NonNullable<PredictedScore["scale"]>;
  readonly values: Float64Array;
  /** The applicants' real scores, where they have the column. */
  readonly real?: Float64Array;
  readonly pass?: {
    readonly passMark: number;
    readonly marks: Uint8Array;
    readonly compared: boolean;
  };
}

/** The schema of a {@link PredictedScore}. */
export function predictedScoreSchema(): v.GenericSchema {
  return v.pipe(
    optionsSchema({
      model: modelSchema(),
      reference: v.optional(dataSchema()),
      scale: v.optional(v.picklist(["spread", "distribution", "none"])),
      passMark: v.optional(finiteNumber()),
    }),
    v.check(
      ({ reference, scale }) => reference !== undefined || scale === "none",
      'predictions spread less than real scores, so give a `reference` year to scale them by, or set `scale: "none"`.',
    ),
  );
}

function scaleOf(column: string, model: Model, data: Data, kind: "spread" | "distribution"): Scale {
  const reference = toTable(data, { name: "the reference year" });
  const scores = numbersOf(reference, matchColumn(reference, column) ?? column);
  const predictions = predictRows(model, reference);
  const isKnown = (_: number, row: number): boolean =>
    Number.isFinite(scores[row] + predictions[row]);
  const [predicted, real] = [predictions, scores].map((values) => values.filter(isKnown).sort());
  if (!(predicted[0] < predicted[predicted.length - 1])) {
    const message = `the predictions of ${quote(column)} do not vary among those with a real score in the reference year, so they cannot be scaled.`;
    throw new AdmError("invalid-data", message);
  }
  return kind === "spread" ? matchSpread(predicted, real) : matchDistribution(predicted, real);
}

function passMarks(values: Float64Array, real: Float64Array | undefined, mark: number): Uint8Array {
  return Uint8Array.from(values, (value, a) => {
    const score = real ? real[a] : NaN;
    const was = score >= mark ? REALLY_PASSED : score < mark ? REALLY_FAILED : 0;
    return was | (value >= mark ? PASSES : 0);
  });
}

/** Predicts one score for every applicant, on the scale of the real one. */
export async function predictColumn(
  applicants: Table,
  column: string,
  { model: source, reference, scale = "spread", passMark }: PredictedScore,
): Promise<PredictedColumn> {
  const model = await openModel(source);
  let values = predictRows(model, applicants);
  if (scale !== "none" && reference) values = values.map(scaleOf(column, model, reference, scale));
  const header = matchColumn(applicants, column);
  const given = header === undefined ? undefined : numbersOf(applicants, header);
  const real = given?.some((score) => !Number.isNaN(score)) ? given : undefined;
  if (passMark === undefined) return { column, scale, values, real };
  const pass = { passMark, marks: passMarks(values, real, passMark), compared: real !== undefined };
  return { column, scale, values, real, pass };
}
