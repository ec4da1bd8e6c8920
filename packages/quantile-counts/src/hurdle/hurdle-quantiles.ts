import { AdmError, type ColumnName, type Data, type FitOptions } from "@adm/core";
import { quote, wholeNumber } from "@adm/core/authoring";
import {
  type Design,
  encodeRows,
  encodingSchema,
  type Frame,
  parseFormula,
  POOLED,
} from "@adm/core/formula";
import { defineKind, type ModelKind } from "@adm/core/model";
import { loadModel, logit, type LogitFit } from "@adm/regression";
import * as v from "valibot";
import { baselineOf, type Input, inputsSchema } from "../counts/baseline";
import type { CountParts } from "../counts/count-fit";
import { type CountQuantilesOptions, readCountOptions } from "../counts/count-options";
import { type CountCall, countDesign, fitCountParts } from "../counts/count-quantiles";
import { checkBaseline, checkCountParts, savedCountEntries } from "../counts/saved";
import { TASKS } from "../fitting/layout";
import { demand, restoreParts } from "../fitting/saved";
import { HurdleQuantiles } from "./hurdle-fit";

const CALLER = "hurdleQuantiles";
const KIND = "hurdle-quantiles";
const ZERO_COUNT = "with a count of 0";

/** Options of {@link hurdleQuantiles}. */
export interface HurdleQuantilesOptions<
  Name extends string = string,
> extends CountQuantilesOptions<Name> {
  /** The terms of the logit, as in `"~ reading + gender"`; those of the formula by default. */
  readonly zeroFormula?: string;
}

/** Each row needs the positive part at a level of its own, so it is fitted along this grid too. */
function grid(): number[] {
  const middle = Array.from({ length: 17 }, (_, step) => (step + 2) / 20);
  return [0.01, 0.025, 0.05, 0.075, ...middle, 0.925, 0.95, 0.975, 0.99];
}

/** The formula's outcome as it was written, and the terms of the logit. */
function sidesOf(formula: string, zeroFormula = formula): [outcome: string, terms: string] {
  const split = (text: string): string[] =>
    /^((?:`[^`]*`|[^~`])*)~(.*)$/s.exec(text)?.slice(1) ?? ["", text];
  const { outcome } = parseFormula(formula);
  const [left, terms] = split(zeroFormula);
  if (left.trim() && parseFormula(`${left} ~ 1`).outcome.name !== outcome.name) {
    const message = `both parts have the outcome ${quote(outcome.name)}. Give the terms alone, as in "~ ${terms.trim()}".`;
    throw new AdmError("invalid-option", `${CALLER}, "zeroFormula": ${message}`);
  }
  return [split(formula)[0].trim(), terms.trim()];
}

/** The number of zeros, where there are both zeros and positives. */
function countZeros({ y, formula }: Design): number {
  const zeros = y.reduce((total, count) => total + +(count === 0), 0);
  if (zeros > 0 && zeros < y.length) return zeros;
  const message =
    zeros === 0
      ? "has no zeros, so there is no hurdle to model. Use countQuantiles."
      : "is 0 in every row, so there are no positive counts to model.";
  throw new AdmError("invalid-data", `${CALLER}: ${quote(formula.outcome.name)} ${message}`);
}

function omitZeros({ y, omissions }: Frame): void {
  for (let row = 0; row < y.length; row++) if (y[row] === 0) omissions.add(row, ZERO_COUNT);
}

/** The call for one part, without the pooling rules that concern only the other. */
function withOwnPooling(call: CountCall, own: string, other: string): CountCall {
  const { pool } = call.settings;
  const has = (formula: string, name: string): boolean => {
    const { variables, dotted } = parseFormula(formula);
    return dotted || variables.some((variable) => variable.name === name);
  };
  const rules = Object.entries(pool ?? {}).filter(([name]) => has(own, name) || !has(other, name));
  return pool ? { ...call, settings: { ...call.settings, pool: Object.fromEntries(rules) } } : call;
}

async function fitLogit(
  design: Design,
  formula: string,
  { settings, refit }: CountCall,
): Promise<LogitFit> {
  const { weights, cluster, pool } = settings;
  // Weights scale a likelihood's information, so only a sandwich matches the errors of the other part.
  const fit = logit(design.table, formula, {
    weights,
    cluster,
    pool,
    vcov: weights === undefined ? undefined : "hc1",
  });
  return refit.weights ? fit.learner.fit(design.table, refit) : fit;
}

/** Says at which levels the hurdle leaves every fitted row's quantile at 0. */
function withZeroNotes(parts: CountParts, zero: LogitFit): CountParts {
  const best = zero.fitted.reduce((most, chance) => (chance > most ? chance : most), 0);
  const note =
    "Every row's chance of a zero is above this level, so the whole count's quantile is 0 for everybody. The coefficients describe the positive counts.";
  const levels = parts.levels.map((level) =>
    level.tau <= 1 - best ? { ...level, notes: [...level.notes, note] } : level,
  );
  return { ...parts, levels };
}

async function fitHurdle(
  data: Data,
  formula: string,
  given: object,
  refit: FitOptions,
): Promise<HurdleQuantiles> {
  const call = {
    caller: CALLER,
    refit,
    ...readCountOptions(given, CALLER, { zeroFormula: v.optional(v.string()) }),
  };
  const [outcome, terms] = sidesOf(formula, call.settings.zeroFormula);
  const [zeroCall, positiveCall] = [`${outcome} ~ ${terms}`, formula].map((own, part, both) =>
    withOwnPooling(call, own, both[1 - part]),
  );
  const all = countDesign(data, `${outcome} ~ ${terms}`, zeroCall);
  const zeros = countZeros(all);
  const fit = await fitLogit(all, `${outcome} > 0 ~ ${terms}`, zeroCall);
  const positives = countDesign(
    call.settings.zeroFormula === undefined ? all.table : data,
    formula,
    positiveCall,
    omitZeros,
  );
  const parts = withZeroNotes(await fitCountParts(positives, call, 1, grid()), fit);
  const isRead = (name: string): boolean => all.formula.inputs.includes(name);
  const others = positives.formula.inputs.every(isRead)
    ? []
    : baselineOf(countDesign(data, formula, positiveCall)).filter(({ name }) => !isRead(name));
  const zero = { fit, zeros, encoding: all.encoding, inputs: baselineOf(all), others };
  return new HurdleQuantiles(hurdleQuantilesKind, parts, call.settings, zero);
}

/** How a hurdle model is refitted, opened and found by workers. */
export const hurdleQuantilesKind: ModelKind<HurdleQuantiles> = /* @__PURE__ */ defineKind({
  kind: KIND,
  reference: { module: TASKS, export: "hurdleQuantilesKind" },
  fit: (data, { formula, options }, refit) => fitHurdle(data, formula, options, refit),
  open(saved): HurdleQuantiles {
    const zeroPart = v.object({
      fit: v.unknown(),
      encoding: encodingSchema(),
      inputs: inputsSchema(),
      others: v.optional(inputsSchema()),
      zeros: wholeNumber(1),
    });
    const entries = { ...savedCountEntries(), zero: zeroPart };
    const { parts, options } = restoreParts<CountParts & { zero: v.InferOutput<typeof zeroPart> }>(
      saved,
      KIND,
      entries,
    );
    checkCountParts(parts, options);
    const { zero } = parts;
    const fit = loadModel(zero.fit) as LogitFit;
    const columns = new Set(encodeRows(zero.encoding, []).terms);
    const fits = fit.kind === "logit" && fit.terms.every((term) => columns.has(term));
    demand(fits, "its hurdle is no logit of its formula");
    checkBaseline(zero.encoding, zero.inputs);
    const known = [...zero.inputs, ...(zero.others ?? parts.inputs)].map(({ name }) => name);
    demand(
      parts.inputs.every(({ name }) => known.includes(name)),
      "its baseline lacks an input",
    );
    const hasLevels = ({ name, levels = [] }: Input): boolean =>
      levels.length >= (parts.inputs.find((own) => own.name === name)?.levels?.length ?? 0) ||
      levels.includes(POOLED) ||
      levels.length === 0;
    demand(zero.others?.every(hasLevels) ?? true, "its baseline lacks a level");
    return new HurdleQuantiles(hurdleQuantilesKind, parts, options, { ...zero, fit });
  },
});

/**
 * The hurdle model of Grilli, Rampichini and Varriale, "Statistical Modelling of Gained University
 * Credits to Evaluate the Role of Pre-enrolment Assessment Tests": a logit for earning anything,
 * and `countQuantiles` for how much among those who do.
 *
 * @example
 * const fit = await hurdleQuantiles(freshmen, "credits ~ math + gender", { tau: [0.25, 0.5], unit: 3 });
 * fit.zero.coefficients;
 * fit.at(0.5).partialEffects();
 * fit.profiles({ tau: [0.25, 0.5, 0.75] }); // the baseline student's median and interquartile range
 */
export function hurdleQuantiles<D extends Data>(
  data: D,
  formula: string,
  options: HurdleQuantilesOptions<ColumnName<D>> = {},
): Promise<HurdleQuantiles> {
  return fitHurdle(data, formula, options, {});
}
