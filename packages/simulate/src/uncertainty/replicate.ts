import type { Market, Seed, Task } from "@adm/core";
import { gather, gatherInto } from "@adm/core/authoring";
import { allocate, type Rematch, rematcher, resampleMarket } from "@adm/matching";
import type { Profiles } from "../figures/populations";
import { tally } from "../figures/tally";
import { openAllocation, type PolicyAllocation } from "../policy/policy";
import { PolicyRun } from "../policy/run-policy";
import { standingsOf } from "../policy/standings";
import { type Counted, listDifferences, measureDifferences, programsOf } from "./differences";
import { copySeparator, drawCohort, type Units } from "./resampling";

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
  readonly units: Units;
  readonly seed: Seed;
}

/** The differences from the baseline in one replicate. */
export interface ReplicateResult {
  /** Under another lottery. After the policies comes the baseline itself under yet another. */
  readonly lottery: Float64Array;
  /** In a resampled cohort. */
  readonly cohort: Float64Array;
}

/** A match, with its choices numbered as in the real cohort. */
type Matched = Rematch & { readonly envious?: Uint8Array };

/** Matches one policy under a lottery, on the real cohort or a resampled one. */
type Matcher = (seed: Seed, cohort?: ReturnType<typeof drawCohort>) => Matched;

async function matcherOf({ market, allocation }: ReadyPolicy): Promise<Matcher> {
  const opened = await openAllocation(allocation);
  const quick = rematcher(market, opened);
  if (quick)
    return (seed, cohort) => (cohort ? quick.resample(seed, cohort.counts) : quick.redraw(seed));
  const separate =
    (opened.ties ?? "lottery") === "lottery"
      ? (copied: Market): Market => copied
      : copySeparator(market);
  return (seed, cohort) => {
    const drawn = cohort?.drawn;
    const copied = drawn ? separate(resampleMarket(market, drawn), drawn) : market;
    const matching = allocate(copied, { ...opened, seed });
    const run = new PolicyRun(allocation, copied, matching, []);
    const choice = drawn
      ? matching.choice.map((c, i) =>
          c < 0 ? c : c - copied.listStart[i] + market.listStart[drawn[i]],
        )
      : matching.choice;
    return { choice, rank: matching.rank, envious: run.envious, ...programsOf(run) };
  };
}

function count(
  policies: readonly ReadyPolicy[],
  matched: readonly Matched[],
  profiles: Profiles,
): Counted[] {
  const worth = policies.flatMap((policy, k) =>
    policy.worth ? [gather(policy.worth, matched[k].choice)] : [],
  );
  const programs = worth.map((_, k) =>
    gatherInto(
      policies[k].market.program,
      matched[k].choice,
      new Int32Array(profiles.codes.length),
      -1,
    ),
  );
  const standings = worth.length > 0 ? standingsOf(programs, (k, a) => worth[k][a]) : undefined;
  const placements = matched.map(({ choice, rank, envious }, k) => ({
    rank,
    standing: standings?.[k] ?? rank,
    envious,
    outcomes: policies[k].outcomes.map((values) => gather(values, choice)),
  }));
  return matched.map(({ admitted, cutoffs }, k) => ({
    admitted,
    cutoffs,
    tally: tally(profiles, placements[k], placements[0]),
  }));
}

/** The task behind a study's intervals. Within a replicate, every policy sees the same draws. */
export const studyReplicates: Task<ReplicateInput, ReplicateResult> = async ({
  policies,
  profiles,
  units,
  seed,
}) => {
  const matchers = await Promise.all(policies.map(matcherOf));
  const [{ market, outcomes }] = policies;
  const differences = listDifferences(profiles, outcomes.length, market.programIds.length);
  let last: { readonly matched: readonly Matched[]; readonly values: Float64Array } | undefined;

  /** Where no lottery decides anything, the matches are the last replicate's, and so are their counts. */
  function overLotteries(matched: readonly Matched[]): Float64Array {
    if (!last?.matched.every((each, k) => each === matched[k]))
      last = {
        matched,
        values: measureDifferences(
          differences,
          count([...policies, policies[0]], matched, profiles),
        ),
      };
    return last.values.slice();
  }

  return (replicate) => {
    const lottery = (purpose: string): Seed => `${seed}/${purpose}/${replicate}`;
    const redrawn = matchers.map((match) => match(lottery("lottery")));
    const cohort = drawCohort(units, seed, replicate);
    const resampled = matchers.map((match) => match(lottery("cohort"), cohort));
    const codes = gatherInto(profiles.codes, cohort.drawn, new Int32Array(cohort.drawn.length), -1);
    return {
      lottery: overLotteries([...redrawn, matchers[0](lottery("noise"))]),
      cohort: measureDifferences(differences, count(policies, resampled, { ...profiles, codes })),
    };
  };
};
