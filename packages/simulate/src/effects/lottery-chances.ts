import type { Job, Market, RunOptions, Seed, Task } from "@adm/core";
import { runReplicates } from "@adm/core/authoring";
import { mean, standardDeviation } from "@adm/core/numeric";
import { allocate, rematcher } from "@adm/matching";
import { openAllocation, type PolicyAllocation } from "../policy/policy";

/** If this many new lotteries move nobody, the lottery decides too little to be worth more. */
const TRIAL_DRAWS = 5;

/** What the redraws of a lottery share. */
export interface RedrawInput {
  /** With the policy's rules applied. */
  readonly market: Market;
  readonly allocation: PolicyAllocation;
  readonly seed: Seed;
  /** The number of the first draw. */
  readonly first: number;
}

/** The task that matches under a new lottery, and gives each applicant's admitting choice. */
export const redrawLottery: Task<RedrawInput, Int32Array> = async (input) => {
  const { market, seed, first } = input;
  const allocation = await openAllocation(input.allocation);
  const quick = rematcher(market, allocation);
  return (draw) => {
    const lottery = `${seed}/redraw/${first + draw}`;
    return (quick?.redraw(lottery) ?? allocate(market, { ...allocation, seed: lottery })).choice;
  };
};

/** The job of `count` redraws. */
export function redrawJob(input: RedrawInput, count: number): Job<RedrawInput, Int32Array> {
  const reference = { module: "@adm/simulate/tasks", export: "redrawLottery" };
  return { task: redrawLottery, reference, input, count };
}

/** How often each applicant is offered one of the treated programs, over several lotteries. */
export class OfferCounts {
  /** The number of offers in each draw. */
  private readonly totals: number[] = [];
  readonly offers: Int32Array;
  /** Each applicant's favorite among the choices that any draw gave them, or −1. */
  readonly favorite: Int32Array;

  constructor(
    private readonly market: Market,
    private readonly treated: Uint8Array,
  ) {
    this.offers = new Int32Array(market.applicantIds.length);
    this.favorite = new Int32Array(market.applicantIds.length).fill(-1);
  }

  /** Whether choice `c`, which may be −1, is at a treated program. */
  isOffer(c: number): boolean {
    return c >= 0 && this.treated[this.market.program[c]] === 1;
  }

  get draws(): number {
    return this.totals.length;
  }

  add(choice: Int32Array): void {
    const { offers, favorite } = this;
    let total = 0;
    for (let a = 0; a < choice.length; a++) {
      if (choice[a] < 0) continue;
      const offer = Number(this.isOffer(choice[a]));
      offers[a] += offer;
      total += offer;
      if (favorite[a] < 0 || choice[a] < favorite[a]) favorite[a] = choice[a];
    }
    this.totals.push(total);
  }

  /**
   * Whether an allocation could be one more draw. One that follows other rules makes another number
   * of offers, or has many more than the few people who fare in it as in no other draw.
   */
  couldGive(choice: Int32Array): boolean {
    const { offers, draws } = this;
    let [unlike, lone, uncertain] = [0, 0, 0];
    for (let a = 0; a < choice.length; a++) {
      if (offers[a] === (this.isOffer(choice[a]) ? 0 : draws)) unlike++;
      if (offers[a] === 1 || offers[a] === draws - 1) lone++;
      if (offers[a] > 0 && offers[a] < draws) uncertain++;
    }
    const totals = Float64Array.from(this.totals);
    const excess = Math.abs(this.totalIn(choice) - mean(totals)) - 5 * standardDeviation(totals);
    return excess <= 10 && unlike <= 10 + (4 * lone) / draws + 0.05 * uncertain;
  }

  private totalIn(choice: Int32Array): number {
    let total = 0;
    for (let a = 0; a < choice.length; a++) if (this.isOffer(choice[a])) total++;
    return total;
  }
}

/**
 * Counts the offers in `count` new lotteries, or gives undefined if the first few place everyone as
 * `actual` does. It works under any rule and mechanism, since it only runs the match again.
 */
export async function countOffers(
  input: Omit<RedrawInput, "first">,
  treated: Uint8Array,
  actual: Int32Array,
  count: number,
  options: RunOptions,
): Promise<OfferCounts | undefined> {
  const counts = new OfferCounts(input.market, treated);
  let moved = false;
  const add = (choice: Int32Array): void => {
    moved ||= choice.some((c, a) => c !== actual[a]);
    counts.add(choice);
  };
  const trial = redrawJob({ ...input, first: 0 }, TRIAL_DRAWS);
  await runReplicates("lotteries", trial, add, { signal: options.signal });
  if (!moved) return undefined;
  const rest = redrawJob({ ...input, first: TRIAL_DRAWS }, count - TRIAL_DRAWS);
  await runReplicates("lotteries", rest, add, options);
  return counts;
}
