import { AdmError, type Market } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { TieBreaker } from "../lottery/tie-breaker";
import { CappedProposals } from "./capped-proposals";
import type { TieOptions } from "./options";
import { Proposals } from "./pool-proposals";
import { visitingOrder } from "./visiting-order";

/** Each applicant's admitting choice and quota, or −1. */
export interface Placement {
  readonly choice: Int32Array;
  readonly quota?: Int32Array;
}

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
  for (let a = 0; a < choice.length; a++) quota[a] |= choice[a] >> 31;
  return { choice, quota };
}
