import { inProcess, type Market, type RunOptions, type Seed, type Task } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { checkOutcomeNames } from "../figures/measures";
import type { Profiles } from "../figures/populations";
import { type Tally, tally } from "../figures/tally";
import { OutcomePredictor, type OutcomeSpec } from "../predictions/outcomes";
import { type CohortData, prepareCohort } from "../cohort/cohort";
import { placementsOf } from "../cohort/findings";
import { checkPolicy, type Policy } from "../policy/policy";
import { runPolicy } from "../policy/run-policy";

/** The most policies that one sweep or search runs. */
export const MOST_POINTS = 10_000;

/** A policy, and what errors call it. */
export interface Point {
  readonly policy: Policy;
  readonly owner: string;
}

/** Policies to compare with the first of them. */
export interface PointsInput {
  readonly market: Market;
  readonly profiles: Profiles;
  readonly outcomes: readonly (readonly [string, OutcomeSpec])[];
  readonly seed: Seed;
  readonly points: readonly Point[];
}

/** Checks the baseline and the points, and prepares the cohort for them. */
export function pointsInput(
  data: CohortData,
  settings: {
    groups: string[][];
    outcomes: Map<string, OutcomeSpec>;
    seed: Seed;
    baseline: unknown;
  },
  points: readonly Point[],
): PointsInput {
  const all = [{ policy: settings.baseline as Policy, owner: "the baseline" }, ...points];
  for (const { policy, owner } of all) checkPolicy(policy, owner);
  checkOutcomeNames([...settings.outcomes.keys()]);
  const cohort = prepareCohort(data);
  const profiles = cohort.profiles(settings.groups);
  return {
    market: cohort.market,
    profiles,
    outcomes: [...settings.outcomes],
    seed: settings.seed,
    points: all,
  };
}

/** The task behind sweeps and searches: replicate `i` counts point `i` against point 0. */
export const sweepPoints: Task<PointsInput, Tally> = async ({
  market,
  profiles,
  outcomes,
  seed,
  points,
}) => {
  const predictors = await OutcomePredictor.open(new Map(outcomes));
  const baseline = await runPolicy(market, points[0].policy, seed, points[0].owner);
  return async (i) => {
    const run =
      i === 0 ? baseline : await runPolicy(market, points[i].policy, seed, points[i].owner);
    const { placements } = await placementsOf(market, [baseline, run], predictors);
    return tally(profiles, placements[1], placements[0]);
  };
};

/** Each point's figures, in order. Leaving the loop early stops the work. */
export async function* runPoints(input: PointsInput, options: RunOptions): AsyncGenerator<Tally> {
  const reference = { module: "@adm/simulate/tasks", export: "sweepPoints" };
  const job = { task: sweepPoints, reference, input, count: input.points.length };
  const step = pacer(options, "policies", job.count);
  let done = 0;
  for await (const counted of (options.executor ?? inProcess).run(job, {
    signal: options.signal,
  })) {
    await step(++done);
    yield counted;
  }
}
