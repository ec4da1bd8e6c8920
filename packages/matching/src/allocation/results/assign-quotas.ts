import type { Market } from "@adm/core";
import { oneChoiceEach } from "../market/resample";
import { gather } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { placeByProposals } from "../proposals/proposals";
import type { Seating } from "./standing";

/**
 * The quota of each placed applicant, for an allocation that does not say: each program fills its
 * quotas in order from those whom it admitted. Anyone left over counts in the last quota that ranks them.
 */
export function assignQuotas(
  market: Market,
  { choice, program }: Seating,
  options: TieOptions,
): Int32Array | undefined {
  const { quotas } = market;
  if (!quotas) return undefined;
  const listed = choice.map((_, a) => a).filter((a) => choice[a] >= 0);
  const admitted = oneChoiceEach(market, listed, gather(choice, listed));
  const filled = placeByProposals({ ...admitted, sharedCaps: undefined }, options)
    .quota as Int32Array;
  const quota = program.map((p) => (p < 0 ? -1 : quotas.length - 1));
  listed.forEach((a, i) => {
    const k =
      filled[i] >= 0
        ? filled[i]
        : quotas.findLastIndex(({ score }) => !Number.isNaN(score[choice[a]]));
    if (k >= 0) quota[a] = k;
  });
  return quota;
}
