import type { Mechanism } from "@adm/core";
import { MatchingResult } from "../results/matching-result";
import { continuing } from "../procedure/closing";
import { runProcedure } from "../procedure/run-procedure";
import { placeStagesInPlace, runsInPlace } from "../procedure/stages-in-place";
import { ALL_RULES, builtIn, declared, noEntries } from "./declare";
import { placeByProposals } from "../proposals/proposals";

/**
 * Applicant-proposing deferred acceptance (Gale and Shapley, "College Admissions and the Stability
 * of Marriage"). Applicants ask for their choices in order, and each program holds the best so far.
 * The result is the stable matching that every applicant likes best, and under a lottery nobody
 * gains by misreporting. It follows every rule that a market can have.
 *
 * `ties: "admit-all"` and `"reject-all"` treat equal scores alike (Biró and Kiselgof, "College
 * Admissions with Stable Score-Limits").
 *
 * @example
 * const matching = deferredAcceptance(market, { seed: 2027 });
 * matching.toTable(); // applicant, program, rank, score
 */
export const deferredAcceptance: Mechanism = /* @__PURE__ */ declared(
  /* @__PURE__ */ builtIn("deferredAcceptance", ALL_RULES),
  noEntries,
  (market, ties) => {
    const placement = runsInPlace(market, ties)
      ? placeStagesInPlace(market, ties)
      : runProcedure(market, ties, (stage) => placeByProposals(stage, ties), continuing);
    return new MatchingResult(market, "deferred acceptance", ties, placement);
  },
);
