// What a study needs to know, person by person, about an outcome that is an effect of admission.
import { AdmError, type Model, type ProgramEffect, type RunOptions } from "@adm/core";
import { quote, runReplicates } from "@adm/core/authoring";
import { sum, tally } from "@adm/core/numeric";
import { allocate } from "@adm/matching";
import type { CausalOutcome, Findings } from "../cohort/findings";
import type { Profiles } from "../figures/populations";
import { allocationOf, openAllocation } from "../policy/policy";
import type { PolicyRun } from "../policy/run-policy";
import { DEFAULT_DRAWS, findExperiments } from "./experiments";
import { redrawJob } from "./lottery-chances";

/** A spread needs no more lotteries than this. */
const MOST_DRAWS = 30;

type Study = Pick<Findings, "market" | "runs" | "profiles" | "seed">;

function treatedIn({ market }: Study, name: string, { programs }: ProgramEffect): Uint8Array {
  const ids = new Set(programs);
  const treated = Uint8Array.from(market.programIds, (id) => Number(ids.has(id)));
  if (treated.includes(1)) return treated;
  const message = `its effect is that of programs such as ${quote(programs[0])}, and the cohort has none of them.`;
  throw new AdmError("invalid-option", `In the outcome ${quote(name)}: ${message}`);
}

/** Who is at risk of an offer in the baseline's first round. */
async function riskUnderBaseline(
  { runs: [baseline], seed }: Study,
  treated: Uint8Array,
  bandwidth: number | undefined,
  options: RunOptions,
): Promise<Uint8Array> {
  const policy = { ...baseline.policy, rounds: undefined };
  const matching = baseline.policy.rounds
    ? allocate(baseline.matching.market, { ...(await openAllocation(allocationOf(policy))), seed })
    : baseline.matching;
  const settings = {
    ...options,
    experiments: "both" as const,
    draws: DEFAULT_DRAWS,
    bandwidth,
    seed,
  };
  return (await findExperiments(matching, policy, treated, settings)).risk;
}

/** The offers at treated programs: for everyone, and then by the levels of each grouping. */
function offersByGroup(
  { matching: { market } }: PolicyRun,
  choice: Int32Array,
  treated: Uint8Array,
  { codes, sizes, groupings }: Profiles,
): Float64Array[] {
  const byProfile = new Float64Array(sizes.length);
  for (let a = 0; a < choice.length; a++)
    if (choice[a] >= 0) byProfile[codes[a]] += treated[market.program[choice[a]]];
  const byLevel = groupings.map(({ levelOf, levels }) => tally(levelOf, levels.length, byProfile));
  return [Float64Array.of(sum(byProfile)), ...byLevel];
}

/**
 * Follows each outcome whose model has an `effect` through a study. With replicates it also counts
 * the offers under other lotteries, of which every policy sees the same.
 */
export async function causalOutcomesOf(
  study: Study,
  outcomes: readonly { readonly name: string; readonly model: Model }[],
  options: RunOptions & { readonly replicates: number; readonly level: number },
): Promise<CausalOutcome[]> {
  const { runs, profiles, seed } = study;
  const { signal, onProgress, executor, replicates, level } = options;
  const run = { signal, onProgress, executor };
  const found: CausalOutcome[] = [];
  for (const { name, model } of outcomes) {
    const { effect } = model;
    if (!effect) continue;
    const treated = treatedIn(study, name, effect);
    const risk =
      runs.length > 1
        ? await riskUnderBaseline(study, treated, effect.bandwidth, run)
        : new Uint8Array(0);
    const redrawn = runs.map((): Float64Array[][] => []);
    const draws = runs.length > 1 ? Math.min(replicates, MOST_DRAWS) : 0;
    for (const [k, each] of draws > 0 ? runs.entries() : []) {
      const input = {
        market: each.matching.market,
        allocation: allocationOf(each.policy),
        seed,
        first: 0,
      };
      const add = (choice: Int32Array): void =>
        void redrawn[k].push(offersByGroup(each, choice, treated, profiles));
      await runReplicates("lotteries", redrawJob(input, draws), add, run);
    }
    found.push({ name, effect, level, treated, risk, redrawn });
  }
  return found;
}
