import { AdmError, type ColumnName, type Data, type FitOptions, type RunOptions } from "@adm/core";
import { plural } from "@adm/core/authoring";
import { buildDesign, type Design, type Frame, roundOutward } from "@adm/core/formula";
import { defineKind, type ModelKind } from "@adm/core/model";
import { multiply as product } from "@adm/core/numeric";
import { layoutOf, TASKS } from "../fitting/layout";
import { clusterNotes } from "../fitting/level";
import { asRows, countCrossed } from "../fitting/quantile-fit";
import { checkCounts, inUnits } from "../fitting/read-counts";
import { restoreParts } from "../fitting/saved";
import { whiten } from "../fitting/whiten";
import { baselineOf } from "./baseline";
import { type CountParts, CountQuantiles } from "./count-fit";
import {
  averageJitters,
  countLevel,
  jitteredQuantiles,
  noiseFreeSolution,
  refuseOnlyZeros,
  solveNoiseFree,
} from "./count-levels";
import { type CountQuantilesOptions, type CountSettings, readCountOptions } from "./count-options";
import { checkCountParts, savedCountEntries } from "./saved";

const KIND = "count-quantiles";

/** A call, as the steps of a fit need it. */
export interface CountCall {
  readonly caller: string;
  readonly settings: CountSettings;
  readonly noise?: Float64Array;
  readonly run: RunOptions;
  readonly refit: FitOptions;
}

/** The design of a formula whose outcome is a count. `prune` may leave out more rows. */
export function countDesign(
  data: Data,
  formula: string,
  { caller, settings, refit }: CountCall,
  prune?: (frame: Frame) => void,
): Design {
  const { weights, cluster, pool, unit, maximum } = settings;
  return buildDesign(data, formula, {
    caller,
    weights,
    pool,
    rowWeights: refit.weights,
    groups: cluster === undefined ? [] : [cluster],
    prune(frame) {
      checkCounts(frame, unit, maximum);
      prune?.(frame);
    },
  });
}

/** Fits the chosen levels, and the noise-free coefficients at the levels `between` them. */
export async function fitCountParts(
  design: Design,
  call: CountCall,
  lowest: number,
  between: readonly number[] = [],
): Promise<CountParts> {
  const { caller, settings, noise, run } = call;
  const { tau: taus, jitters, unit, maximum } = settings;
  if (noise && noise.length !== (jitters ?? 0) * design.rowCount) {
    const needed = `${plural(jitters ?? 0, "jitter")} of ${plural(design.rowCount, "row")}`;
    throw new AdmError(
      "invalid-option",
      `${caller}, "noise": it has ${plural(noise.length, "draw")}, for ${needed}.`,
    );
  }
  const whitened = whiten(design, caller, inUnits(design.y, unit));
  const { problem, toTerms } = whitened;
  refuseOnlyZeros(whitened, caller, design.formula.outcome.name);

  const knots = [
    ...taus,
    ...between.filter((each) => taus.every((tau) => Math.abs(tau - each) > 1e-6)),
  ].sort((a, b) => a - b);
  const betas = await solveNoiseFree(problem, knots, run);
  const centers = taus.map((tau) => betas[knots.indexOf(tau)]);
  const solutions = jitters
    ? await averageJitters(problem, taus, centers, { jitters, seed: settings.seed, noise }, run)
    : taus.map((tau, k) => noiseFreeSolution(problem, tau, centers[k]));
  for (const { tau, beta } of solutions) betas[knots.indexOf(tau)] = beta;

  const coefficients = asRows(betas.map((beta) => product(toTerms, beta, beta.length))).x;
  const highest = maximum
    ? Math.floor(maximum / unit + 1e-9)
    : Math.ceil(roundOutward(problem.y).max);
  const facts = [
    jitters ? `the average of ${plural(jitters, "jitter")}` : "noise-free",
    unit !== 1 && `in units of ${unit}`,
    problem.cluster && plural(problem.cluster.count, "cluster"),
  ];
  return {
    layout: layoutOf(design, whitened),
    levels: solutions.map((solution) => countLevel(whitened, solution, { lowest, unit })),
    method: facts.filter(Boolean).join("; "),
    notes: clusterNotes(problem),
    crossedRows: countCrossed(taus.length, (k) => jitteredQuantiles(problem, solutions[k])),
    curve: { taus: knots, coefficients, unit, lowest, highest },
    inputs: baselineOf(design),
  };
}

async function fitCounts(
  data: Data,
  formula: string,
  given: object,
  refit: FitOptions,
): Promise<CountQuantiles> {
  const caller = "countQuantiles";
  const call = { caller, refit, ...readCountOptions(given, caller) };
  const parts = await fitCountParts(countDesign(data, formula, call), call, 0);
  return new CountQuantiles(countQuantilesKind, parts, call.settings);
}

/** How count quantiles are refitted, opened and found by workers. */
export const countQuantilesKind: ModelKind<CountQuantiles> = /* @__PURE__ */ defineKind({
  kind: KIND,
  reference: { module: TASKS, export: "countQuantilesKind" },
  fit: (data, { formula, options }, refit) => fitCounts(data, formula, options, refit),
  otherColumns: () => [],
  open(saved): CountQuantiles {
    const { parts, options } = restoreParts(saved, KIND, savedCountEntries());
    checkCountParts(parts, options);
    return new CountQuantiles(countQuantilesKind, parts, options);
  },
});

/**
 * Quantiles of a count, after Machado and Santos Silva, "Quantiles for Counts". The count plus uniform
 * noise has the τ-quantile q = τ + exp(x·β), and the count itself has ⌈q − 1⌉.
 *
 * @example
 * const fit = await countQuantiles(students, "articles ~ mentor + children", { tau: [0.5, 0.9] });
 * fit.at(0.9).partialEffects();
 */
export function countQuantiles<D extends Data>(
  data: D,
  formula: string,
  options: CountQuantilesOptions<ColumnName<D>> = {},
): Promise<CountQuantiles> {
  return fitCounts(data, formula, options, {});
}
