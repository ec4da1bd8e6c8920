import { AdmError } from "@adm/core";
import { finiteNumber, openSaved, restore, wholeNumber } from "@adm/core/authoring";
import { encodeRows, type Encoding, encodingSchema, leftOutSchema } from "@adm/core/formula";
import { loadModel } from "@adm/regression";
import * as v from "valibot";
import { type Input, inputsSchema } from "./counts/baseline";
import { type CountParts, CountQuantiles } from "./counts/count-fit";
import { fitCounts } from "./counts/count-quantiles";
import {
  FORMAT_VERSION,
  type Kind,
  type Layout,
  type Specification,
} from "./fitting/formula-model";
import { levelSchema } from "./fitting/options";
import type { QuantileParts } from "./fitting/quantile-fit";
import { HurdleQuantiles } from "./hurdle/hurdle-fit";
import { fitHurdle } from "./hurdle/hurdle-quantiles";
import { LinearQuantiles } from "./linear/linear-quantiles";
import { fitLinear } from "./linear/quantile-regression";
import { fitMixture } from "./mixture/binomial-mixture";
import { BinomialMixture, type MixtureParts } from "./mixture/mixture-fit";

/** Any model of this package. */
export type CountModel = LinearQuantiles | CountQuantiles | HurdleQuantiles | BinomialMixture;

type Entries<Parts> = { [Key in keyof Parts]: v.GenericSchema<Parts[Key]> };

const numbers = (): v.GenericSchema<Float64Array> => v.instance(Float64Array);
const finiteNumbers = (): v.GenericSchema<Float64Array> =>
  v.pipe(
    numbers(),
    v.check((values) => values.every(Number.isFinite), "a value is not finite."),
  );
const texts = (): v.GenericSchema<string[]> => v.array(v.string());
const positive = (): v.GenericSchema<number> => v.pipe(finiteNumber(), v.gtValue(0));

function demand(holds: boolean, what: string): void {
  if (!holds) throw new AdmError("invalid-saved", `The saved model is damaged: ${what}.`);
}

function layoutSchema(): v.GenericSchema<Layout> {
  return v.object({
    encoding: encodingSchema(),
    terms: v.pipe(texts(), v.minLength(1)),
    collinear: texts(),
    rowCount: wholeNumber(1),
    leftOut: leftOutSchema(),
  });
}

function quantileEntries(): Entries<QuantileParts> {
  const level = v.object({
    tau: levelSchema(),
    estimates: finiteNumbers(),
    notes: texts(),
    quality: v.object({ objective: v.number(), r1: v.number() }),
    errors: v.object({
      covariance: numbers(),
      degreesOfFreedom: v.pipe(v.number(), v.minValue(1)),
      problem: v.optional(v.string()),
    }),
  });
  return {
    layout: layoutSchema(),
    levels: v.pipe(v.array(level), v.minLength(1)),
    method: v.string(),
    notes: texts(),
    crossedRows: wholeNumber(),
  };
}

function countEntries(): Entries<CountParts> {
  const curve = v.object({
    taus: v.array(levelSchema()),
    coefficients: finiteNumbers(),
    unit: positive(),
    lowest: wholeNumber(0, 1),
    highest: v.pipe(v.number(), v.minValue(1)),
  });
  return { ...quantileEntries(), curve, inputs: inputsSchema() };
}

function mixtureEntries(): Entries<MixtureParts> {
  const candidate = v.object({
    components: wholeNumber(1),
    logLikelihood: v.number(),
    parameters: wholeNumber(),
    bic: v.number(),
    startsAtBest: wholeNumber(),
  });
  return {
    layout: layoutSchema(),
    estimates: finiteNumbers(),
    covariance: numbers(),
    meanShares: finiteNumbers(),
    notes: texts(),
    trials: v.union([wholeNumber(1), v.string()]),
    unit: positive(),
    chosen: candidate,
    candidates: v.array(candidate),
  };
}

function open<Parts extends { layout: Layout }>(
  saved: unknown,
  kind: Kind,
  entries: Entries<Parts>,
): [Specification, Parts] {
  const schema = v.object({
    formula: v.string(),
    options: v.looseObject({}),
    ...(entries as v.ObjectEntries),
  });
  const { formula, options, ...rest } = restore(saved, kind, FORMAT_VERSION, schema);
  const parts = rest as Parts;
  checkColumns(parts.layout.encoding, parts.layout.terms);
  return [{ kind, formula, options }, parts];
}

function checkColumns(
  encoding: Encoding,
  terms: readonly string[],
  inputs?: readonly Input[],
): void {
  const { terms: columns, formula } = encodeRows(encoding, []);
  demand(
    terms.every((term) => columns.includes(term)),
    "its terms are not those of its formula",
  );
  demand(
    !inputs || inputs.map(({ name }) => name).join("\n") === formula.inputs.join("\n"),
    "its baseline does not fit its formula",
  );
}

function rising(taus: readonly number[]): boolean {
  return taus.every((tau, k) => k === 0 || tau > taus[k - 1]);
}

function checkLevels({ layout, levels }: QuantileParts): void {
  const p = layout.terms.length;
  demand(rising(levels.map(({ tau }) => tau)), "its levels are out of order");
  demand(
    levels.every(
      ({ estimates, errors }) => estimates.length === p && errors.covariance.length === p * p,
    ),
    "its terms and estimates differ in number",
  );
}

function checkCounts(parts: CountParts): void {
  const { layout, curve, levels, inputs } = parts;
  checkLevels(parts);
  checkColumns(layout.encoding, layout.terms, inputs);
  const whole = curve.coefficients.length === curve.taus.length * layout.terms.length;
  demand(
    whole && rising(curve.taus) && levels.every(({ tau }) => curve.taus.includes(tau)),
    "its quantile curve does not fit its levels",
  );
}

const LOADERS: Readonly<Record<Kind, (saved: unknown, kind: Kind) => CountModel>> = {
  "quantile-regression"(saved, kind) {
    const [specification, parts] = open<QuantileParts>(saved, kind, quantileEntries());
    checkLevels(parts);
    return new LinearQuantiles(specification, parts, fitLinear);
  },
  "count-quantiles"(saved, kind) {
    const [specification, parts] = open<CountParts>(saved, kind, countEntries());
    checkCounts(parts);
    return new CountQuantiles(specification, parts, fitCounts);
  },
  "hurdle-quantiles"(saved, kind) {
    const zero = v.object({
      fit: v.unknown(),
      encoding: encodingSchema(),
      inputs: inputsSchema(),
      zeros: wholeNumber(1),
    });
    const [specification, parts] = open<CountParts & { zero: v.InferOutput<typeof zero> }>(
      saved,
      kind,
      { ...countEntries(), zero },
    );
    checkCounts(parts);
    const fit = loadModel(parts.zero.fit);
    if (fit.kind !== "logit")
      throw new AdmError("invalid-saved", "The saved model is damaged: its hurdle is no logit.");
    checkColumns(parts.zero.encoding, fit.terms, parts.zero.inputs);
    return new HurdleQuantiles(specification, parts, { ...parts.zero, fit }, fitHurdle);
  },
  "binomial-mixture"(saved, kind) {
    const [specification, parts] = open<MixtureParts>(saved, kind, mixtureEntries());
    demand(
      parts.meanShares.length === parts.chosen.components,
      "its classes and shares differ in number",
    );
    return new BinomialMixture(specification, parts, fitMixture);
  },
};

/**
 * Opens what a fit's `toJSON()` gave, or its JSON text. The model predicts exactly as it did.
 *
 * @example
 * const model = loadCountModel(JSON.stringify(fit));
 * if (model.kind === "hurdle-quantiles") model.zero.coefficients;
 */
export function loadCountModel(saved: unknown): CountModel {
  const opened = openSaved(saved, Object.keys(LOADERS));
  return LOADERS[opened.kind as Kind](opened, opened.kind as Kind);
}
