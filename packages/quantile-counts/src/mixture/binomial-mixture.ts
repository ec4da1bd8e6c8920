import {
  AdmError,
  type ColumnName,
  type Data,
  type FitOptions,
  type RunOptions,
  type Seed,
} from "@adm/core";
import {
  checked,
  finiteArray,
  finiteNumber,
  oneOrMany,
  optionsSchema,
  plural,
  runEntries,
  runReplicates,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { buildDesign, type Design, type Pooling, poolOption } from "@adm/core/formula";
import { defineKind, type ModelKind } from "@adm/core/model";
import { logBeta } from "@adm/core/numeric";
import * as v from "valibot";
import { layoutOf, TASKS } from "../fitting/layout";
import { unitOption } from "../fitting/options";
import { inUnits } from "../fitting/read-counts";
import { demand, layoutSchema, restoreParts } from "../fitting/saved";
import { whiten } from "../fitting/whiten";
import type { MixtureData } from "./likelihood";
import { mixtureEstimates } from "./mixture-errors";
import { BinomialMixture, type Candidate, type MixtureParts, parameterNames } from "./mixture-fit";
import { readSuccesses, readTrials } from "./read-trials";
import { type Climb, mixtureStartTask, type StartsInput } from "./starts";

const CALLER = "binomialMixture";
const KIND = "binomial-mixture";
const MOST_COMPONENTS = 20;
const MOST_PARAMETERS = 1000;

/** Options of {@link binomialMixture}. */
export interface BinomialMixtureOptions<Name extends string = string> extends RunOptions {
  /** The number of trials, or a column of them. */
  readonly trials: number | Name;
  /** The number of classes, or several to choose among by BIC: by default 1 to 6, as far as the data allow. */
  readonly components?: number | readonly number[];
  /** How many starts to try for each number of classes; 10 by default. */
  readonly starts?: number;
  /** What one success adds to the outcome; 1 by default. */
  readonly unit?: number;
  /** A column of weights, each the number of people that its row stands for. */
  readonly weights?: Name;
  /** Merges the rare levels of factors. */
  readonly pool?: Pooling<Name>;
  /** Draws the starts. */
  readonly seed?: Seed;
  /** The most Newton steps of one start; 300 by default. */
  readonly maxIterations?: number;
  /** A start ends when a step promises less than this share of the log-likelihood; 1e-12 by default. */
  readonly tolerance?: number;
}

function readOptions(
  given: object,
): Required<Omit<BinomialMixtureOptions, keyof RunOptions | "components" | "weights" | "pool">> &
  RunOptions & { components?: number[]; weights?: string; pool?: Pooling } {
  const schema = optionsSchema({
    trials: v.union(
      [wholeNumber(1, 1e9), v.string()],
      "expected a whole number of trials, or the name of a column.",
    ),
    components: v.optional(v.pipe(oneOrMany(wholeNumber(1, MOST_COMPONENTS)), v.minLength(1))),
    starts: v.optional(wholeNumber(1, 10_000), 10),
    unit: unitOption(),
    weights: v.optional(v.string()),
    pool: poolOption(),
    seed: seedOption(),
    maxIterations: v.optional(wholeNumber(1, 100_000), 300),
    tolerance: v.optional(finiteNumber(1e-15, 1e-3), 1e-12),
    ...runEntries(),
  });
  return checked(schema, given, CALLER);
}

/** The design, and the trials of its rows. A row with no trials tells nothing, and is left out. */
function mixtureDesign(
  data: Data,
  formula: string,
  options: ReturnType<typeof readOptions>,
  refit: FitOptions,
): { design: Design; trials: Float64Array } {
  const { trials, weights, pool, unit } = options;
  let sizes: Float64Array;
  const design = buildDesign(data, formula, {
    caller: CALLER,
    weights,
    pool,
    rowWeights: refit.weights,
    prune({ table, formula: parsed, others, y, omissions }) {
      if (typeof trials === "string" && others.includes(trials))
        throw new AdmError(
          "invalid-formula",
          `${CALLER}: "." would make the trials a term. Name the terms.`,
        );
      sizes = readTrials(data, trials, y.length);
      readSuccesses(
        table,
        parsed.outcome.name,
        y.map((value, row) => (omissions.marks[row] ? NaN : value)),
        sizes,
        unit,
      );
      sizes.forEach(
        (size, row) =>
          size > 0 || omissions.add(row, size === 0 ? "with no trials" : `missing ${trials}`),
      );
    },
  });
  return { design, trials: Float64Array.from(design.rows, (row) => sizes[row]) };
}

/** Why so many classes cannot be fitted, if they cannot. */
function obstacle({ rows, trials }: MixtureData, classes: number): AdmError | undefined {
  const most = trials.reduce((a, b) => Math.max(a, b));
  const parameters = classes + (classes - 1) * rows.p;
  const size = `${plural(classes, "class", "classes")} take`;
  // Teicher, "Identifiability of Finite Mixtures".
  if (most < 2 * classes - 1)
    return new AdmError(
      "not-identified",
      `${CALLER}: ${size} at least ${2 * classes - 1} trials to tell apart, and no row has more than ${most}.`,
    );
  if (parameters > MOST_PARAMETERS)
    return new AdmError(
      "limit-exceeded",
      `${CALLER}: ${size} ${parameters} parameters, past the limit of ${MOST_PARAMETERS}.`,
    );
  if (classes > 1 && parameters >= rows.n)
    return new AdmError(
      "not-identified",
      `${CALLER}: ${size} ${parameters} parameters, and there are only ${plural(rows.n, "row")}.`,
    );
  return undefined;
}

/** The best start for each number of classes, with its measures of fit. */
async function climbAll(
  input: StartsInput,
  meanWeight: number,
  run: RunOptions,
): Promise<{ top: Climb; candidate: Candidate }[]> {
  const { data, runs, maxIterations } = input;
  const reached = new Map<number, { top?: Climb; values: number[] }>(
    runs.map(({ classes }) => [classes, { values: [] }]),
  );
  const job = {
    task: mixtureStartTask,
    reference: { module: TASKS, export: "mixtureStartTask" },
    input,
    count: runs.length,
  };
  await runReplicates(
    "start",
    job,
    (climb, replicate) => {
      const found = reached.get(runs[replicate].classes);
      if (!found || !climb.converged) return;
      found.values.push(climb.logLikelihood);
      if (climb.logLikelihood > (found.top?.logLikelihood ?? -Infinity)) found.top = climb;
    },
    run,
  );
  const constant = data.y.reduce(
    (total, y, i) =>
      total - data.w[i] * (Math.log(data.trials[i] + 1) + logBeta(y + 1, data.trials[i] - y + 1)),
    0,
  );
  return Array.from(reached, ([components, { top, values }]) => {
    if (!top) {
      const message = `no start with ${plural(components, "class", "classes")} converged in ${plural(maxIterations, "step")}. Fit fewer components or terms, or raise "maxIterations".`;
      throw new AdmError("not-converged", `${CALLER}: ${message}`);
    }
    const logLikelihood = meanWeight * (top.logLikelihood + constant);
    const parameters = top.parameters.length;
    const bic = -2 * logLikelihood + parameters * Math.log(meanWeight * data.rows.n);
    const startsAtBest = values.filter((value) => value > top.logLikelihood - 0.01).length;
    return { top, candidate: { components, logLikelihood, parameters, bic, startsAtBest } };
  });
}

async function fitMixture(
  data: Data,
  formula: string,
  given: object,
  refit: FitOptions,
): Promise<BinomialMixture> {
  const { signal, onProgress, executor, ...options } = readOptions(given);
  const { design, trials } = mixtureDesign(data, formula, options, refit);
  const whitened = whiten(design, CALLER, inUnits(design.y, options.unit));
  const { problem, toTerms, meanWeight } = whitened;
  const mixture = { ...problem, trials };
  const sizes = [
    ...new Set(
      options.components ?? [1, 2, 3, 4, 5, 6].filter((classes) => !obstacle(mixture, classes)),
    ),
  ].sort((a, b) => a - b);
  const refusal = sizes.map((classes) => obstacle(mixture, classes)).find(Boolean);
  if (refusal) throw refusal;

  const runs = sizes.flatMap((classes) =>
    Array.from({ length: classes === 1 ? 1 : options.starts }, (_, start) => ({ classes, start })),
  );
  const { maxIterations, tolerance, unit } = options;
  const input = { data: mixture, runs, seed: options.seed, maxIterations, tolerance };
  const fits = await climbAll(input, meanWeight, { signal, onProgress, executor });
  const { top, candidate: chosen } = fits.reduce((a, b) =>
    b.candidate.bic < a.candidate.bic ? b : a,
  );
  const found = mixtureEstimates(
    mixture,
    top.parameters,
    chosen.components,
    toTerms,
    parameterNames(chosen.components, whitened.terms),
    design.encoding.rare?.terms,
  );
  const lone = chosen.components > 1 && options.starts > 1 && chosen.startsAtBest === 1;
  const parts = {
    ...found,
    covariance: found.covariance.map((value) => value / meanWeight),
    notes: [
      ...found.notes,
      ...(lone
        ? ['Only one start reached this likelihood, so a higher one may exist. Raise "starts".']
        : []),
      ...(sizes.length > 1 && chosen.components === sizes.at(-1)
        ? ["BIC chose the most components that were tried."]
        : []),
    ],
    layout: layoutOf(design, whitened),
    trials: options.trials,
    unit,
    chosen,
    candidates: fits.map(({ candidate }) => candidate),
  };
  return new BinomialMixture(binomialMixtureKind, parts, options);
}

/** How a mixture is refitted, opened and found by workers. */
export const binomialMixtureKind: ModelKind<BinomialMixture> = /* @__PURE__ */ defineKind({
  kind: KIND,
  reference: { module: TASKS, export: "binomialMixtureKind" },
  fit: (data, { formula, options }, refit) => fitMixture(data, formula, options, refit),
  open(saved): BinomialMixture {
    const candidate = v.object({
      components: wholeNumber(1, MOST_COMPONENTS),
      logLikelihood: v.number(),
      parameters: wholeNumber(),
      bic: v.number(),
      startsAtBest: wholeNumber(),
    });
    const { parts, options } = restoreParts<MixtureParts>(saved, KIND, {
      layout: layoutSchema(),
      estimates: finiteArray(),
      covariance: v.instance(Float64Array),
      meanShares: finiteArray(),
      notes: v.array(v.string()),
      trials: v.union([wholeNumber(1), v.string()]),
      unit: v.pipe(finiteNumber(), v.gtValue(0)),
      chosen: candidate,
      candidates: v.array(candidate),
    });
    const { components } = parts.chosen;
    demand(parts.meanShares.length === components, "its classes and shares differ in number");
    demand(
      parts.candidates.some((each) => each.components === components),
      "its classes are not among those tried",
    );
    return new BinomialMixture(binomialMixtureKind, parts, options);
  },
});

/**
 * Latent classes, each with its own chance of success, whose shares depend on the formula's terms
 * (Grilli, Rampichini and Varriale, "Binomial Mixture Modeling of University Credits").
 *
 * @example
 * const fit = await binomialMixture(freshmen, "credits ~ math", { trials: 20, unit: 3, components: [2, 3, 4] });
 * fit.classes;
 * fit.posterior(freshmen);
 */
export function binomialMixture<D extends Data>(
  data: D,
  formula: string,
  options: BinomialMixtureOptions<ColumnName<D>>,
): Promise<BinomialMixture> {
  return fitMixture(data, formula, options, {});
}
