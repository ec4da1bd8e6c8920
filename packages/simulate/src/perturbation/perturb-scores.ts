import { AdmError, type ColumnName, type Data, type Table, toTable } from "@adm/core";
import { plural, quote, runReplicates } from "@adm/core/authoring";
import { tQuantile } from "@adm/core/numeric";
import { matchSpread } from "../predictions/scales";
import { marketOf } from "../inputs/cohort-tables";
import { rulesOf } from "../policy/policy";
import { RunningMoments } from "../uncertainty/running-moments";
import { CALLER, type PerturbScoresOptions, refuse, settle, type Settled } from "./options";
import { Perturbation, type PredictionEffects } from "./perturbation";
import {
  Comparison,
  DEVIATION,
  FIGURES,
  NEW_SEAT,
  type PerturbationInput,
  perturbationTask,
  type Setting,
} from "./replicate";
import { spreadOf } from "./ranker";
import { readSample, type Sample } from "./sample";
import type { Seating } from "./seating";
import { breakEvenOf, type Outcome, subsetTable } from "./tables";

const MOST_ROWS = 500_000;
/** About this many scores are ranked in one step, after which the call can be cancelled. */
const SCORES_PER_STEP = 1_000_000;

function seatingOf(applicants: Table, { market, score }: Settled): Seating | undefined {
  if (!market) return undefined;
  const { policy, programs, applications } = market;
  const rules = JSON.stringify(Object.values(rulesOf(policy))).toLowerCase();
  if (!rules.includes(JSON.stringify(score).slice(1, -1).toLowerCase()))
    throw refuse(
      `no rule of the policy reads ${quote(score)}, so no seat could change. Give it a \`score\` that does.`,
    );
  return { market: marketOf({ applicants, programs, applications }), policy, score };
}

function batchesOf(
  { scenarios, biasScales, sigmas, market }: Settled,
  { subsets, rows }: Sample,
): Setting[][] {
  const count = scenarios.size * biasScales.length * sigmas.length;
  if (count * subsets.length > MOST_ROWS) {
    const size = `${plural(count, "setting")} by ${plural(subsets.length, "group")}`;
    throw new AdmError(
      "limit-exceeded",
      `${CALLER}: ${size} would pass the limit of ${plural(MOST_ROWS, "row")} of results.`,
    );
  }
  const settings = [...scenarios].flatMap((_, scenario) =>
    biasScales.flatMap((biasScale) => sigmas.map((sigma) => ({ scenario, biasScale, sigma }))),
  );
  const size = market ? 1 : Math.ceil(SCORES_PER_STEP / rows.length);
  return Array.from({ length: Math.ceil(count / size) }, (_, k) =>
    settings.slice(k * size, (k + 1) * size),
  );
}

async function simulate(input: PerturbationInput, settled: Settled): Promise<Outcome[]> {
  const { batches, sample } = input;
  const { replicates, level } = settled;
  const width = sample.subsets.length * FIGURES;
  const moments = batches.map((batch) => new RunningMoments(batch.length * width));
  const reference = { module: "@adm/simulate/tasks", export: "perturbationTask" };
  const job = { task: perturbationTask, reference, input, count: replicates * batches.length };
  await runReplicates(
    "perturbation",
    job,
    (figures, step) => moments[step % batches.length].add(figures),
    settled,
  );

  const names = [...settled.scenarios.keys()];
  const critical = replicates > 1 ? tQuantile((1 + level) / 2, replicates - 1) : NaN;
  return batches.flatMap((batch, b) =>
    batch.map(({ sigma, scenario, biasScale }, k) => {
      const means = moments[b].means.subarray(k * width, (k + 1) * width);
      const margins = means.map((_, at) => critical * moments[b].standardDeviation(k * width + at));
      return { labels: { sigma, scenario: names[scenario], biasScale }, means, margins };
    }),
  );
}

async function predictionEffects(
  input: PerturbationInput,
  { predicted }: Settled,
): Promise<PredictionEffects | undefined> {
  const { sample, seating } = input;
  if (!sample.predicted)
    return typeof predicted === "number" ? { rankDeviation: predicted } : undefined;
  const sorted = sample.predicted.toSorted();
  const figures = (): Float64Array => new Float64Array(sample.subsets.length * FIGURES);
  const means = await new Comparison({ ...input, seating: undefined }).measure(
    figures(),
    spreadOf(sample.predicted),
  );
  if (seating) {
    // Predictions spread less than scores, which would shrink their weight in the rule.
    const scaled =
      sorted[0] < sorted[sorted.length - 1]
        ? sample.predicted.map(matchSpread(sorted, sample.scores.toSorted()))
        : sample.predicted;
    const seated = await new Comparison(input).measure(figures(), spreadOf(scaled));
    for (const [at, value] of seated.entries()) if (at % FIGURES >= NEW_SEAT) means[at] = value;
  }
  return {
    rankDeviation: means[DEVIATION],
    seatsChanged: seating && Math.round(means[NEW_SEAT] * sample.rows.length),
    byGroup: subsetTable([{ labels: {}, means }], sample.subsets, "group", !!seating),
    byQuartile: subsetTable([{ labels: {}, means }], sample.subsets, "quartile", !!seating),
  };
}

/**
 * Adds noise to a score, as a disrupted school year would, and measures how far ranks move, for whom,
 * and at what noise the exam is no better than a prediction (Arenas, Calsamiglia and Loviglio, "What Is
 * at Stake Without High-Stakes Exams?"). With a `market` it also counts the seats that change hands.
 *
 * @example
 * const result = await perturbScores(students, {
 *   score: "exam",
 *   sigmas: [0.1, 0.5, 1, 2],
 *   groups: "parentEducation",
 *   bias: { low: -0.4, average: -0.2 },
 *   predicted: "predictedExam",
 * });
 * result.byGroup;
 */
export async function perturbScores<D extends Data>(
  data: D,
  options: PerturbScoresOptions<ColumnName<D>>,
): Promise<Perturbation> {
  const settled = settle(options);
  const { score, predicted, groups, market, seed, level, scale, replicates } = settled;
  const needed = [score, ...groups, ...(typeof predicted === "string" ? [predicted] : [])];
  const people = toTable(data, market ? { name: "applicants" } : { only: needed });
  const sample = readSample(people, settled);
  const input = {
    sample,
    batches: batchesOf(settled, sample),
    seating: seatingOf(people, settled),
    seed,
  };
  const prediction = await predictionEffects(input, settled);
  const outcomes = await simulate(input, settled);
  const { subsets } = sample;
  const table: Perturbation["table"] = subsetTable(outcomes, subsets, "all", !!market);
  const rowCount = sample.rows.length;
  const breakEven = breakEvenOf(table, settled.sigmas.length, prediction);
  return new Perturbation({
    score,
    level,
    scale,
    rowCount,
    leftOut: people.rowCount - rowCount,
    replicates,
    table,
    byGroup: subsetTable(outcomes, subsets, "group", !!market),
    byQuartile: subsetTable(outcomes, subsets, "quartile", !!market),
    prediction,
    breakEven,
  });
}
