import { AdmError, type Market } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { TieBreaker } from "../market/tie-breaker";
import { CappedProposals } from "./capped-proposals";
import { type Placement, quotasOf } from "../market/pools";
import type { TieOptions } from "../market/options";
import { withLotteryDrawn } from "./drawn-keys";
import { placeWithinLimits } from "./limited-proposals";
import { Proposals } from "./pool-proposals";
import { visitingOrder } from "./visiting-order";

/** The applicant-optimal stable placement. */
export function placeByProposals(market: Market, options: TieOptions): Placement {
  const cap = market.sharedCaps?.[0];
  const limits = quotasOf(market).find((quota) => quota.limits)?.limits;
  const strict = cap ?? limits?.horizontal[0] ?? limits?.ceilings[0];
  if (strict && options.ties !== "lottery") {
    const kind = cap ? "Shared cap" : limits?.horizontal[0] ? "Horizontal reserve" : "Ceiling";
    const message = `${kind} ${quote(strict.name)} needs a strict ranking, so ties must be "lottery", not "${options.ties}".`;
    throw new AdmError("invalid-rule", message);
  }
  const lottery = new TieBreaker(market, options);
  if (limits) return placeWithinLimits(market, lottery);
  const keyed = options.ties === "lottery" ? withLotteryDrawn(market, lottery) : market;
  const proposals = cap
    ? new CappedProposals(market, lottery)
    : new Proposals(keyed, options.ties, lottery);
  proposals.run(visitingOrder(keyed));
  return proposals.placement();
}
