import { AdmError, type Market } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { TieBreaker } from "../market/tie-breaker";
import { CappedProposals } from "./capped-proposals";
import type { Placement } from "../market/pools";
import type { TieOptions } from "../market/options";
import { Proposals } from "./pool-proposals";
import { visitingOrder } from "./visiting-order";

/** The applicant-optimal stable placement. */
export function placeByProposals(market: Market, options: TieOptions): Placement {
  const cap = market.sharedCaps?.[0];
  if (cap && options.ties !== "lottery") {
    const message = `Shared cap ${quote(cap.name)} needs a strict ranking, so ties must be "lottery", not "${options.ties}".`;
    throw new AdmError("invalid-rule", message);
  }
  const lottery = new TieBreaker(market, options);
  const proposals = cap
    ? new CappedProposals(market, lottery)
    : new Proposals(market, options.ties, lottery);
  proposals.run(visitingOrder(market));
  const { choice, quota } = proposals;
  if (!market.quotas) return { choice };
  for (let a = 0; a < choice.length; a++) if (choice[a] < 0) quota[a] = -1;
  return { choice, quota };
}
