import type { Market } from "@adm/core";
import { sequence } from "@adm/core/numeric";
import { valuesAt } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { oneChoiceEach } from "../market/sub-market";
import { placeWithGuarantees } from "../procedure/guarantee";
import { placeByProposals } from "../proposals/proposals";
import { asRun, type Seating } from "./as-run";

/**
 * The quota of each placed applicant, for an allocation that does not say: each program fills its
 * quotas in order from those whom it admitted. Anyone left over counts in the last quota that ranks them.
 */
export function assignQuotas(
  submitted: Market,
  { choice: given, program }: Seating,
  options: TieOptions,
): Int32Array | undefined {
  if (!submitted.quotas) return undefined;
  const { market, seating, guaranteed } = asRun(submitted, { choice: given, program }, options);
  const { choice } = seating;
  const quotas = market.quotas ?? [];
  const listed = sequence(choice.length).filter((a) => choice[a] >= 0);
  const admitted = oneChoiceEach(market, listed, valuesAt(choice, listed));
  const filled = placeWithGuarantees(
    { ...admitted, sharedCaps: undefined },
    guaranteed && listed.map((a, i) => (guaranteed[a] === choice[a] ? i : -1)),
    (each) => placeByProposals(each, options),
  ).quota as Int32Array;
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
