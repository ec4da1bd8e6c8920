import { AdmError, type Market, type Seed } from "@adm/core";
import { once } from "@adm/core/authoring";
import { rulesInForce } from "../market/describe-market";
import { mechanismOptions } from "../market/options";
import { TieBreaker } from "../market/tie-breaker";
import { withLotteryDrawn } from "../proposals/drawn-keys";
import { visitingOrder } from "../proposals/visiting-order";
import { type Allocation, checkAllocation } from "../rounds/allocate";
import { copiesInOrder, copiesOf } from "./copies";
import { ResumableProposals } from "./resumable-proposals";

/** Where a lottery has to settle more than this share of the applicants, a new match is quicker than going on. */
const MOST_RESUMED = 0.25;

/** The bare result of one match. Its arrays must not be written to. */
export interface Rematch {
  /** The choice that admitted each applicant or copy, as the market numbers it, or −1. */
  readonly choice: Int32Array;
  /** The rank of that choice, or 0. */
  readonly rank: Int32Array;
  /** How many each program admits. */
  readonly admitted: Int32Array;
  /** Each program's cutoff in points, and with quotas that of its open seats; NaN for none. */
  readonly cutoffs: Float64Array;
}

/** Matches one market again and again, with the results that `allocate` would give. */
export interface Rematcher {
  /** The match under another lottery. Where no lottery decides anything, it is always the same object. */
  redraw(seed: Seed): Rematch;
  /** The match of a cohort with `counts[a]` copies of each applicant, in their order, as from `resampleMarket`. Do not change `counts` afterward. */
  resample(seed: Seed, counts: Int32Array): Rematch;
}

/** `start` is where each proposer's list starts. */
function resultOf(proposals: ResumableProposals, market: Market, start: Int32Array): Rematch {
  const { choice } = proposals.placement();
  const stated = market.rank;
  const rank = new Int32Array(choice.length);
  if (stated)
    for (let a = 0; a < choice.length; a++) rank[a] = choice[a] < 0 ? 0 : stated[choice[a]];
  // The choice −1 lies before every list, so the unplaced get 0.
  else for (let a = 0; a < choice.length; a++) rank[a] = Math.max(0, choice[a] - start[a] + 1);
  return { choice, rank, admitted: proposals.intakes(), cutoffs: proposals.openCutoffs(market) };
}

/**
 * A quick way to repeat deferred acceptance for a bootstrap or over lotteries. It copies no market, and
 * under another lottery it redoes only what ties can change. It is undefined for a round that has
 * another mechanism or tie rule, or rules beyond rankings and quotas: use `allocate` for those.
 *
 * @example
 * const again = rematcher(market);
 * again?.redraw("second draw").admitted;
 */
export function rematcher(market: Market, allocation: Allocation = {}): Rematcher | undefined {
  const {
    mechanism = "deferred-acceptance",
    ties = "lottery",
    lottery,
    ...rest
  } = checkAllocation(allocation, "rematcher");
  const optionsFor = (seed?: Seed): ReturnType<typeof mechanismOptions> =>
    mechanismOptions(market, { lottery, seed }, "rematcher");
  const usual = optionsFor();
  const isPlain =
    mechanism === "deferred-acceptance" &&
    ties === "lottery" &&
    Object.entries(rest).every(([name, value]) => name === "seed" || value === undefined) &&
    rulesInForce(market).every(([rule]) => rule === "quotas" || rule === "tracks");
  if (!isPlain) return undefined;

  const order = once(() => visitingOrder(market));
  const tiesHeld = once(() => {
    const proposals = new ResumableProposals(
      { ...market, lotteryOnly: undefined },
      "admit-all",
      new TieBreaker(market, usual),
    );
    proposals.run(order());
    return { proposals, extras: proposals.extras() };
  });
  function redraw(seed?: Seed): Rematch {
    const draws = new TieBreaker(market, optionsFor(seed));
    const { proposals: held, extras } = tiesHeld();
    const isMostlyOpen = extras.length > MOST_RESUMED * market.applicantIds.length;
    const keyed = isMostlyOpen ? withLotteryDrawn(market, draws) : market;
    const proposals = new ResumableProposals(keyed, "lottery", draws);
    if (keyed === market) proposals.resumeFrom(held);
    proposals.run(keyed === market ? extras : visitingOrder(keyed));
    return resultOf(proposals, market, market.listStart);
  }
  const settled = once(redraw);

  return {
    redraw: (seed) => (tiesHeld().extras.length === 0 ? settled() : redraw(seed)),
    resample(seed, counts) {
      if (counts.length !== market.applicantIds.length)
        throw new AdmError("invalid-option", "rematcher: expected a count for each applicant.");
      const copies = copiesOf(market, counts);
      const lists = { ...copies, start: copies.start.slice() };
      const proposals = new ResumableProposals(
        market,
        "lottery",
        new TieBreaker(market, optionsFor(seed), copies),
        lists,
      );
      proposals.run(copiesInOrder(copies, order()));
      return resultOf(proposals, market, copies.start);
    },
  };
}
