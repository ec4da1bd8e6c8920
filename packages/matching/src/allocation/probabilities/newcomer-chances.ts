import type { Market, Table } from "@adm/core";
import { labelColumn, numberColumn, tableOf } from "@adm/core/authoring";
import { mean, standardDeviation } from "@adm/core/numeric";
import { rulesInForce } from "../market/describe-market";
import { outermostCaps, quotasOf } from "../market/pools";
import { suppliedNumbers } from "../market/tie-breaker";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import type { Allocation } from "../rounds/allocate";
import { ROOM } from "./margins";
import { choicesOf, competesIn, lead, type NewChoice, type Newcomer, refusal } from "./newcomer";
import { RIVAL_CODES, type RunCutoffs } from "./rematch-task";

/** The chances at one choice. */
export type ChanceRow = {
  program: string;
  rank: number;
  /** The chance of being placed there. */
  probability: number;
  /** Its error from the finite number of runs. */
  standardError: number;
  /** The chance that the choice would admit the applicant, whatever the higher choices give. */
  reachesCutoff: number;
};

/** Throws unless each pool's cutoff alone says whether it would admit one more applicant. */
function requireCutoffs(market: Market, { mechanism, rounds }: Allocation): void {
  const rule = rulesInForce(market).find(
    ([name]) => !["quotas", "sharedCaps", "tracks"].includes(name),
  );
  const plain = [undefined, "deferred-acceptance", deferredAcceptance].includes(
    mechanism as string,
  );
  const obstacle = rounds ? "rounds" : plain ? rule?.[1] : "this mechanism";
  if (obstacle)
    throw refusal(
      `under ${obstacle} a cutoff does not decide alone. Add the person to the applications, and read their rows of "choices".`,
    );
}

/** A function that gives a newcomer's chances from the cutoffs of many runs. */
export function newcomerChances(
  market: Market,
  allocation: Allocation,
  runs: readonly RunCutoffs[],
): (newcomer: Newcomer) => Table<ChanceRow> {
  requireCutoffs(market, allocation);
  const { ties = "lottery", lottery = "single" } = allocation;
  const supplied = suppliedNumbers(market, { ties, lottery, seed: 0 });
  const quotas = quotasOf(market);
  const caps = outermostCaps(market);

  /** The share of lottery draws with which a choice admits the newcomer in one pool of one run. */
  function shareAdmitted(choice: NewChoice, cutoffs: RunCutoffs, pool: number): number {
    const c = cutoffs.choice[pool];
    if (c < 0) return Number(c === RIVAL_CODES[ROOM]);
    const gap = lead(market, quotas[cutoffs.quota[pool]], choice, c);
    if (gap !== 0) return Number(gap > 0);
    if (ties !== "lottery" && !market.lotteryOnly?.[choice.p]) return Number(ties === "admit-all");
    if (!supplied) return cutoffs.draw[pool];
    if (choice.lotteryNumber === undefined)
      throw refusal('they tie at a cutoff, so give their "lotteryNumber".');
    return choice.lotteryNumber === supplied[c]
      ? cutoffs.draw[pool]
      : Number(choice.lotteryNumber < supplied[c]);
  }

  return (newcomer) => {
    const choices = choicesOf(market, newcomer);
    const placed = choices.map(() => new Float64Array(runs.length));
    const reached = choices.map(() => new Float64Array(runs.length));
    runs.forEach((cutoffs, run) => {
      // For each lottery that they have met, the share of its draws that a higher choice admits.
      const taken = new Map<number, number>();
      let unplaced = 1;
      choices.slice(0, market.listCap).forEach((choice, at) => {
        const shares = quotas.map((quota, k) =>
          competesIn(quota, choice)
            ? shareAdmitted(choice, cutoffs, choice.p * quotas.length + k)
            : 0,
        );
        const share = Math.max(...shares);
        reached[at][run] = share;
        const own = caps[choice.p] < 0 ? choice.p : -1 - caps[choice.p];
        const lotteryOfProgram = lottery === "per-program" ? own : 0;
        const before = taken.get(lotteryOfProgram) ?? 0;
        if (share <= before) return;
        placed[at][run] = (unplaced * (share - before)) / (1 - before);
        unplaced -= placed[at][run];
        taken.set(lotteryOfProgram, share);
      });
    });
    return tableOf({
      program: labelColumn(
        choices.map(({ p }) => p),
        market.programIds,
      ),
      rank: numberColumn(choices.map((_, at) => at + 1)),
      probability: numberColumn(placed.map((each) => mean(each))),
      standardError: numberColumn(
        placed.map((each) => standardDeviation(each) / Math.sqrt(runs.length)),
      ),
      reachesCutoff: numberColumn(reached.map((each) => mean(each))),
    });
  };
}
