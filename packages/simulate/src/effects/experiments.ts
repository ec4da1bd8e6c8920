import { AdmError, type Market, type Matching, type RunOptions, type Seed } from "@adm/core";
import { matchColumn, numbersOf } from "@adm/core/authoring";
import { choiceTable, createMatching } from "@adm/matching";
import { allocationOf, type Policy } from "../policy/policy";
import type { Stack } from "./contrast";
import { countOffers, type OfferCounts } from "./lottery-chances";
import { findNearCutoffs, type NearCutoff } from "./near-cutoffs";
import { ScoreCutoffs } from "./score-cutoffs";

/** Which of a match's experiments to use. */
export type ExperimentKinds = "both" | "lotteries" | "cutoffs";

/** How experiments are found. */
export interface ExperimentSettings extends RunOptions {
  readonly experiments: ExperimentKinds;
  readonly draws: number;
  readonly bandwidth?: number;
  readonly seed: Seed;
  /** Each applicant's program in the real round, or −1. */
  readonly official?: Int32Array;
}

/** The experiments that a match holds for a set of programs. */
export interface Experiments {
  readonly stack: Stack;
  /** Each applicant's chance of an offer over the lotteries, given their scores. */
  readonly chance: Float64Array;
  /** For each applicant, the sum of {@link BY_LOTTERY} and {@link BY_CUTOFF} as they apply. */
  readonly risk: Uint8Array;
  /** Whether the policy's own lottery, drawn from the seed, stood in for the real one. */
  readonly seeded: boolean;
  /** Why a kind of experiment could not be used, as clauses. */
  readonly unused: readonly string[];
}

export const [BY_LOTTERY, BY_CUTOFF] = [1, 2];
export const DEFAULT_DRAWS = 50;

/** The rule, if any, under which clearing a fixed cutoff is not what admits an applicant. */
function ruleWithoutCutoffs(
  { mechanism = "deferred-acceptance" }: Policy,
  market: Market,
): string | undefined {
  const limits = [market, ...(market.quotas ?? [])].flatMap((each) => each.limits ?? []);
  const rules = {
    families: market.families,
    guarantee: market.guarantee,
    minimumShares: market.minimumShares,
    horizontal: limits.some(({ horizontal }) => horizontal.length > 0),
    ceilings: limits.some(({ ceilings }) => ceilings.length > 0),
    minimumEnrollment: market.minimumEnrollment,
  };
  const [rule] = Object.entries(rules).find(([, isSet]) => isSet) ?? [];
  if (rule) return `the policy's "${rule}"`;
  if (mechanism === "deferred-acceptance" || mechanism === "program-proposing") return undefined;
  return typeof mechanism === "string" ? `the mechanism "${mechanism}"` : "a mechanism of your own";
}

/** Refuses the keys of a policy under which the offers are not the result of one match of the real lists. */
export function refuseUnfollowed({ rounds, lists }: Policy): void {
  const refuse = (key: string, advice: string): AdmError =>
    new AdmError("invalid-rule", `admissionEffects cannot follow the policy's "${key}": ${advice}`);
  if (rounds)
    throw refuse(
      "rounds",
      'later offers depend on who declined, which is not chance. Give the first round\'s policy, and the final places as "enrolled".',
    );
  if (lists)
    throw refuse("lists", "the outcomes followed from the lists that were really submitted.");
}

/** How to draw lotteries like the policy's. Its own numbers are one for each applicant, or one for each choice. */
function lotteryLike({ market, options: { lottery } }: Matching): "single" | "per-program" {
  if (typeof lottery === "string") return lottery;
  return isOnePerApplicant(market, lottery.column) ? "single" : "per-program";
}

function isOnePerApplicant(market: Market, column: string): boolean {
  const table = choiceTable(market, [column]);
  const numbers = numbersOf(table, matchColumn(table, column) ?? column);
  const { listStart } = market;
  for (let a = 0; a + 1 < listStart.length; a++)
    for (let c = listStart[a] + 1; c < listStart[a + 1]; c++)
      if (Math.abs(numbers[c] - numbers[listStart[a]]) > 0) return false;
  return true;
}

/**
 * Each applicant's choice at the given program; −1 for none, or for one off their list. Where they list
 * it under several tracks, the matching's own choice stands.
 */
function choicesAt(matching: Matching, programs: Int32Array): Int32Array {
  const { listStart, program } = matching.market;
  return programs.map((p, a) => {
    if (p === matching.program[a]) return matching.choice[a];
    const at = program.subarray(listStart[a], listStart[a + 1]).indexOf(p);
    return at < 0 ? -1 : listStart[a] + at;
  });
}

/**
 * A lottery's row is compared, given its chance, within the best program that the applicant can reach.
 * A draw that moves that program's cutoff moves them all together, and the cell absorbs that.
 * A cutoff's row is compared within its cutoff, given a line in the position on each side.
 */
function stackOf(
  { market, choice }: Matching,
  counts: OfferCounts | undefined,
  drawn: readonly number[],
  near: readonly NearCutoff[],
): Stack {
  const size = drawn.length + near.length;
  const [applicant, codes] = [new Int32Array(size), new Int32Array(size)];
  const [instrument, chance, ...lines] = Array.from({ length: 6 }, () => new Float64Array(size));
  const programs = market.programIds.length;
  if (counts) {
    drawn.forEach((a, row) => {
      applicant[row] = a;
      codes[row] = market.program[counts.favorite[a]];
      instrument[row] = Number(counts.isOffer(choice[a]));
      chance[row] = counts.offers[a] / counts.draws;
    });
  }
  near.forEach(({ applicant: a, pool, clearingOffers, position }, at) => {
    const row = drawn.length + at;
    applicant[row] = a;
    codes[row] = programs + pool;
    instrument[row] = Number(position > 0 === clearingOffers);
    lines[2 * Number(clearingOffers) + Number(position > 0)][row] = position;
  });
  const count = programs * (1 + (market.quotas?.length ?? 1));
  return { applicant, cells: { codes, count }, instrument, controls: [chance, ...lines] };
}

/**
 * Finds who was at risk of an offer at the treated programs, by lottery or near a cutoff.
 *
 * The chance is the share of offers over the real lottery and `draws − 1` new ones. The real one is
 * equally likely to be any of them, so given that share the offer is exactly random, however small
 * the programs: Abdulkadiroğlu, Angrist, Narita and Pathak, "Research Design Meets Market Design".
 */
export async function findExperiments(
  simulated: Matching,
  policy: Policy,
  treated: Uint8Array,
  settings: ExperimentSettings,
): Promise<Experiments> {
  const { experiments, draws, bandwidth, seed, official } = settings;
  const { market, options } = simulated;
  const unused: string[] = [];
  const input = {
    market,
    allocation: { ...allocationOf(policy), lottery: lotteryLike(simulated) },
    seed,
  };
  let counts =
    experiments === "cutoffs"
      ? undefined
      : await countOffers(input, treated, simulated.choice, draws - 1, settings);
  let actual = simulated;
  const isDrawn = typeof options.lottery === "string";
  if (counts && official && isDrawn) {
    // Without the real lottery's numbers, the real offers are all that tells who won.
    const choice = choicesAt(simulated, official);
    if (counts.couldGive(choice)) actual = createMatching(market, choice, options);
    else {
      counts = undefined;
      unused.push(
        'lotteries cannot be used, since no lottery gives the "official" offers under this policy',
      );
    }
  }
  counts?.add(actual.choice);

  const rule = experiments === "lotteries" ? undefined : ruleWithoutCutoffs(policy, market);
  if (rule) unused.push(`score cutoffs cannot be used under ${rule}`);
  const near =
    rule || experiments === "lotteries"
      ? []
      : findNearCutoffs(actual, new ScoreCutoffs(actual, treated, bandwidth), treated);
  const chance = Float64Array.from(actual.program, (p, a) =>
    counts ? counts.offers[a] / counts.draws : (treated[p] ?? 0),
  );
  const drawn = [...chance.keys()].filter((a) => chance[a] > 0 && chance[a] < 1);
  const risk = new Uint8Array(chance.length);
  for (const a of drawn) risk[a] = BY_LOTTERY;
  for (const { applicant } of near) risk[applicant] |= BY_CUTOFF;
  const seeded = isDrawn && !official && drawn.length > 0;
  return { stack: stackOf(actual, counts, drawn, near), chance, risk, seeded, unused };
}
