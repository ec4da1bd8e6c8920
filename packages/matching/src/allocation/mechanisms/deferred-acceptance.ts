import type { Mechanism } from "@adm/core";
import { MatchingResult } from "../results/matching-result";
import { mechanismOptions, portable } from "../market/options";
import { placeByProposals } from "../proposals/proposals";

/**
 * Applicant-proposing deferred acceptance (Gale and Shapley, "College Admissions and the Stability
 * of Marriage"). Applicants ask for their choices in order, and each program holds the best so far.
 * The result is the stable matching that every applicant likes best, and under a lottery nobody
 * gains by misreporting. It follows the market's quotas and shared caps.
 *
 * `ties: "admit-all"` and `"reject-all"` treat equal scores alike (Biró and Kiselgof, "College
 * Admissions with Stable Score-Limits").
 *
 * @example
 * const matching = deferredAcceptance(market, { seed: 2027 });
 * matching.toTable(); // applicant, program, rank, score
 */
export const deferredAcceptance: Mechanism = /* @__PURE__ */ portable<Mechanism>(
  "deferredAcceptance",
  (market, options) => {
    const ties = mechanismOptions(market, options, "deferredAcceptance");
    return new MatchingResult(market, "deferred acceptance", ties, placeByProposals(market, ties));
  },
);
