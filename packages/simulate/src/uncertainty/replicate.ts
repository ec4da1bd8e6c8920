import { createRandom, type Market, type Seed, type Task } from "@adm/core";
import { type Allocation, allocate, resampleMarket } from "@adm/matching";
import type { Profiles } from "../figures/populations";
import { tally } from "../figures/tally";
import { openAllocation, type PolicyAllocation } from "../policy/policy";
import { PolicyRun } from "../policy/run-policy";
import { standingsOf } from "../policy/standings";
import { type Counted, listDifferences, measureDifferences } from "./differences";

/** A policy with its rules applied, so that a replicate has only to match. */
export interface ReadyPolicy {
  readonly market: Market;
  readonly allocation: PolicyAllocation;
  /** Each outcome's prediction for each choice. */
  readonly outcomes: readonly Float64Array[];
  /** What each choice is worth, where ranks do not say who wins. */
  readonly worth?: Float64Array;
}

/** What the replicates of a study share. */
export interface ReplicateInput {
  readonly policies: readonly ReadyPolicy[];
  readonly profiles: Profiles;
  /** The applicants in an order that owes nothing to that of the rows. */
  readonly order: Int32Array;
  readonly seed: Seed;
}

/** The differences from the baseline in one replicate. */
export interface ReplicateResult {
  /** Under another lottery. After the policies comes the baseline itself under yet another. */
  readonly lottery: Float64Array;
  /** In a resampled cohort. */
  readonly cohort: Float64Array;
}

/** A cohort of the same size, drawn with replacement. */
function resample(order: Int32Array, seed: Seed, replicate: number): Int32Array {
  const random = createRandom(seed, "cohort", replicate);
  const copies = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) copies[order[random.integer(order.length)]]++;
  const drawn = new Int32Array(order.length);
  for (let a = 0, next = 0; a < copies.length; a++)
    for (let i = 0; i < copies[a]; i++) drawn[next++] = a;
  return drawn;
}

/** Matches under one lottery, and finds each admitting choice among those of the real cohort. */
function matchOnce(
  policy: ReadyPolicy & { readonly opened: Allocation },
  seed: Seed,
  drawn?: Int32Array,
): { policy: ReadyPolicy; run: PolicyRun; choice: Int32Array } {
  const market = drawn ? resampleMarket(policy.market, drawn) : policy.market;
  const matching = allocate(market, { ...policy.opened, seed });
  const choice = drawn
    ? matching.choice.map((c, i) =>
        c < 0 ? c : c - market.listStart[i] + policy.market.listStart[drawn[i]],
      )
    : matching.choice;
  return { policy, run: new PolicyRun(policy.allocation, market, matching, []), choice };
}

function valuesAt(values: Float64Array, choice: Int32Array): Float64Array {
  const taken = new Float64Array(choice.length);
  for (let a = 0; a < choice.length; a++) taken[a] = choice[a] < 0 ? NaN : values[choice[a]];
  return taken;
}

function count(matched: readonly ReturnType<typeof matchOnce>[], profiles: Profiles): Counted[] {
  const worth = matched.flatMap(({ policy, choice }) =>
    policy.worth ? [valuesAt(policy.worth, choice)] : [],
  );
  const programs = matched.map(({ run }) => run.matching.program);
  const standings = worth.length > 0 ? standingsOf(programs, (k, a) => worth[k][a]) : undefined;
  const placements = matched.map(({ policy, run, choice }, k) => ({
    rank: run.matching.rank,
    standing: standings?.[k] ?? run.matching.rank,
    envious: run.envious,
    outcomes: policy.outcomes.map((values) => valuesAt(values, choice)),
  }));
  return matched.map(({ run }, k) => ({
    run,
    tally: tally(profiles, placements[k], placements[0]),
  }));
}

/** The task behind a study's intervals. Within a replicate, every policy sees the same draws. */
export const studyReplicates: Task<ReplicateInput, ReplicateResult> = async (input) => {
  const { profiles, order, seed } = input;
  const policies = await Promise.all(
    input.policies.map(async (policy) => ({
      ...policy,
      opened: await openAllocation(policy.allocation),
    })),
  );
  const [{ market, outcomes }] = policies;
  const differences = listDifferences(profiles, outcomes.length, market.programIds.length);
  return (replicate) => {
    const lottery = (purpose: string): Seed => `${seed}/${purpose}/${replicate}`;
    const redrawn = policies.map((policy) => matchOnce(policy, lottery("lottery")));
    redrawn.push(matchOnce(policies[0], lottery("noise")));
    const drawn = resample(order, seed, replicate);
    const resampled = policies.map((policy) => matchOnce(policy, lottery("cohort"), drawn));
    const codes = drawn.map((a) => profiles.codes[a]);
    return {
      lottery: measureDifferences(differences, count(redrawn, profiles)),
      cohort: measureDifferences(differences, count(resampled, { ...profiles, codes })),
    };
  };
};
