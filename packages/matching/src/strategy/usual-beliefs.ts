import { type Matching, type Table, toTable } from "@adm/core";
import { type AdmissionBeliefs, admissionBeliefs } from "../beliefs/beliefs";
import { applicantOfChoices } from "../market/market-tables";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { type CohortLists, requireSeats } from "../preferences/design/cohort";

/** Places a cohort's own lists by national rank. */
export function placeByRank({ market }: CohortLists, ranks: Float64Array): Matching {
  const applicant = applicantOfChoices(market);
  const score = market.score.map((_, c) => -ranks[applicant[c]]);
  return deferredAcceptance({ ...market, score, lotteryOnly: undefined });
}

/** The rank of each program's last admit, blank where it has room. No rank passes that of a program without seats. */
function cutoffRanks({ market, program }: Matching, ranks: Float64Array): Table {
  const free = market.seats.slice();
  const last = new Float64Array(free.length).fill(Number.MIN_VALUE);
  program.forEach((j, a) => {
    if (j < 0) return;
    free[j]--;
    last[j] = Math.max(last[j], ranks[a]);
  });
  return toTable({
    program: market.programIds,
    cutoff: last.map((rank, j) => (free[j] > 0 ? NaN : rank)),
  });
}

/** Beliefs from the programs' `pastCutoff`, or else from the cutoffs that the cohort's own lists give. */
export function usualBeliefs(
  cohort: CohortLists,
  ranks: Float64Array,
  caller: string,
): AdmissionBeliefs {
  const { programs } = cohort.space;
  if (programs.columns.has("pastCutoff"))
    return admissionBeliefs(programs, { cutoff: "pastCutoff" });
  requireSeats(cohort, caller);
  return admissionBeliefs(cutoffRanks(placeByRank(cohort, ranks), ranks), { cutoff: "cutoff" });
}
