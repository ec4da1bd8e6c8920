import type { Market, RunOptions, StudyInterval, StudyUncertainty } from "@adm/core";
import { runReplicates } from "@adm/core/authoring";
import { tQuantile } from "@adm/core/numeric";
import { familiesIn } from "../figures/exceptions";
import { isSmall } from "../figures/small-counts";
import type { OutcomePredictor } from "../predictions/outcomes";
import type { Effect, Findings } from "../cohort/findings";
import { allocationOf } from "../policy/policy";
import type { PolicyRun } from "../policy/run-policy";
import { type Worth, worthUnder } from "../policy/standings";
import { listDifferences, measureDifferences, programsOf } from "./differences";
import { type ReadyPolicy, studyReplicates } from "./replicate";
import { unitsOf } from "./resampling";
import { RunningMoments } from "./running-moments";
import { countsMovers, verdictOf } from "./verdict";

function worthOfChoices({ listStart, program }: Market, worth: Worth): Float64Array {
  const values = new Float64Array(program.length);
  for (let a = 0, c = 0; c < program.length; a++)
    for (; c < listStart[a + 1]; c++) values[c] = worth(a, program[c]);
  return values;
}

async function readyPolicy(
  { policy, source, matching }: PolicyRun,
  predictors: readonly OutcomePredictor[],
  worth: Worth | undefined,
): Promise<ReadyPolicy> {
  const allocation = allocationOf(policy);
  const { mechanism = "", lottery = "", rounds, outcome } = allocation;
  // People's columns travel to workers only where the mechanism may read them.
  const readsColumns =
    typeof mechanism !== "string" || typeof lottery !== "string" || rounds || outcome;
  return {
    market: readsColumns ? matching.market : { ...matching.market, tables: undefined },
    allocation,
    outcomes: await Promise.all(predictors.map((predictor) => predictor.ofChoices(source))),
    worth: worth && worthOfChoices(source, worth),
  };
}

/**
 * Runs the replicates. Both intervals are centered on the mean over lotteries, and reach Student's
 * t times a standard deviation: that over lotteries, and that over resampled cohorts.
 */
export async function estimateEffects(
  { cohort: prepared, market, runs, profiles, seed, tallies }: Omit<Findings, "effects">,
  predictors: readonly OutcomePredictor[],
  options: StudyUncertainty & RunOptions,
): Promise<{ effects: Effect[]; redrawn: boolean }> {
  const worth = worthUnder(
    market,
    runs.map(({ policy }) => policy),
  );
  const policies = await Promise.all(runs.map((run) => readyPolicy(run, predictors, worth)));
  const differences = listDifferences(profiles, predictors.length, market.programIds.length);
  const observed = measureDifferences(
    differences,
    runs.map((run, k) => ({ ...programsOf(run), tally: tallies()[k] })),
  );
  const lotteries = new RunningMoments(observed.length + differences.length);
  const cohorts = new RunningMoments(observed.length);
  const job = {
    task: studyReplicates,
    reference: { module: "@adm/simulate/tasks", export: "studyReplicates" },
    input: { policies, profiles, units: unitsOf(prepared.order(), familiesIn(runs)), seed },
    count: options.replicates,
    // Nothing is known of what a user's own mechanism writes to.
    readOnly: policies.every(({ allocation: { mechanism = "" } }) => typeof mechanism === "string"),
  };
  await runReplicates(
    "replicates",
    job,
    (result) => {
      lotteries.add(result.lottery);
      cohorts.add(result.cohort);
    },
    options,
  );

  const quantiles: number[] = [];
  const reach = (moments: RunningMoments, i: number): number => {
    const count = Math.max(2, moments.counts[i]);
    quantiles[count] ??= tQuantile((1 + options.level) / 2, count - 1);
    return moments.standardDeviation(i) * quantiles[count];
  };
  const redrawn = differences.some(
    ({ measure }, d) => countsMovers(measure) && lotteries.means[observed.length + d] > 0,
  );
  const effects = Array.from(observed, (estimate, i): Effect => {
    const d = i % differences.length;
    const { measure, outcome, grouping, level, program } = differences[d];
    const around = (half: number): StudyInterval => ({
      lower: Math.max(countsMovers(measure) ? 0 : -Infinity, lotteries.means[i] - half),
      upper: lotteries.means[i] + half,
    });
    const effect = {
      ...{
        policy: 1 + (i - d) / differences.length,
        measure,
        outcome,
        grouping,
        level,
        program,
        estimate,
      },
      standardError: cohorts.standardDeviation(i),
      lottery: around(reach(lotteries, i)),
      cohort: around(reach(cohorts, i)),
      noise: Math.abs(lotteries.means[observed.length + d]) + reach(lotteries, observed.length + d),
    };
    // With exact figures, an interval over lotteries is a point unless some lottery moves it.
    const verdict = verdictOf({ ...effect, margin: 0 }, { baseline: redrawn, policy: true });
    // A group of a few is resampled as copies of itself, which says nothing of other cohorts.
    const isFew =
      grouping !== undefined &&
      level !== undefined &&
      isSmall(tallies()[0].groups[grouping][level].applicants);
    return { ...effect, verdict: isFew && verdict === "real" ? "this-cohort" : verdict };
  });
  return { effects, redrawn };
}
