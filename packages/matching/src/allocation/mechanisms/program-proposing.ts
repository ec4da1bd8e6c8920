import type { Mechanism } from "@adm/core";
import { TieBreaker } from "../market/tie-breaker";
import { runProcedure } from "../procedure/run-procedure";
import { placeByProposals } from "../proposals/proposals";
import { eliminateRotations } from "../proposals/rotations";
import { MatchingResult } from "../results/matching-result";
import { builtIn, declared, noEntries } from "./declare";

/**
 * Program-proposing deferred acceptance (Gale and Shapley, "College Admissions and the Stability of
 * Marriage"). Programs offer their seats, and each applicant holds the best offer so far. The result
 * is the stable matching that applicants like least.
 */
export const programProposing: Mechanism = /* @__PURE__ */ declared(
  /* @__PURE__ */ builtIn("programProposing", [
    "quotas",
    "tracks",
    "guarantee",
    "families",
    "minimumShares",
    "minimumEnrollment",
  ]),
  noEntries,
  (market, ties) => {
    const placement = runProcedure(market, ties, (stage) =>
      eliminateRotations(stage, placeByProposals(stage, ties), new TieBreaker(stage, ties)),
    );
    return new MatchingResult(market, "program-proposing deferred acceptance", ties, placement);
  },
);
