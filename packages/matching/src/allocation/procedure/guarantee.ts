import type { Market } from "@adm/core";
import { hashText } from "@adm/core/authoring";
import { openQuota, type Placement } from "../market/pools";
import { ANY_SEAT } from "../market/priority";
import { extendedLists, subMarket } from "../market/sub-market";

/** Places the applicants of a market whose lists and priorities are settled. */
export type Place = (market: Market) => Placement;

/**
 * An order of the holders of guarantees, as a number from 0 below 2³². It decides only which seat each
 * takes, and keeps `admit-all` and `reject-all` from treating them as one tied group.
 */
export function holderKey({ applicantIds }: Market, a: number): number {
  return hashText(applicantIds[a], 1) >>> 0;
}

/** Lets each holder whom their own quotas cannot seat ask once more, for a seat of any quota. */
function placeInAnyQuota(market: Market, guaranteed: Int32Array, place: Place): Placement {
  const lists = extendedLists(market, (a) => (guaranteed[a] < 0 ? undefined : guaranteed[a]));
  const extended = subMarket(market, lists);
  for (const { score } of [extended, ...(extended.quotas ?? [])])
    for (let a = 0; a < guaranteed.length; a++)
      if (guaranteed[a] >= 0) score[lists.listStart[a + 1] - 1] = ANY_SEAT + holderKey(market, a);
  const { choice, quota } = place(extended);
  return { choice: choice.map((c) => (c < 0 ? -1 : lists.choices[c])), quota };
}

/** Places applicants, and gives each holder who is left out their `guaranteed` choice above the seats. */
export function placeWithGuarantees(
  market: Market,
  guaranteed: Int32Array | undefined,
  place: Place,
): Placement {
  if (!guaranteed) return place(market);
  const { choice, quota } = market.quotas
    ? placeInAnyQuota(market, guaranteed, place)
    : place(market);
  const open = openQuota(market);
  for (let a = 0; a < choice.length; a++) {
    if (choice[a] >= 0 || guaranteed[a] < 0) continue;
    choice[a] = guaranteed[a];
    if (quota) quota[a] = open;
  }
  return { choice, quota };
}
