import { AdmError, type Matching } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { type AdmissionBeliefs, admissionBeliefs } from "../beliefs/beliefs";
import { applicantOfChoices } from "../../allocation/market/market-tables";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { type CohortLists, requireSeats } from "../design/cohort";

/** Places a cohort's own lists by national rank. */
export function placeByRank({ market }: CohortLists, ranks: Float64Array): Matching {
  const applicant = applicantOfChoices(market);
  const score = market.score.map((_, c) => -ranks[applicant[c]]);
  return deferredAcceptance({ ...market, score, lotteryOnly: undefined });
}

/** Beliefs from the ranks that the cohort's own lists would have admitted, which stand in for last year's. */
export function usualBeliefs(
  cohort: CohortLists,
  ranks: Float64Array,
  caller: string,
): AdmissionBeliefs {
  requireSeats(cohort, caller);
  const { seats, programIds, program: choices } = cohort.market;
  if (choices.length === 0)
    throw new AdmError(
      "invalid-option",
      `${caller}: with no applications to learn them from, give "beliefs".`,
    );
  const admitted = groupRows(placeByRank(cohort, ranks).program, seats.length);
  const history = programIds.flatMap((program, j) => {
    const own = Array.from(
      admitted.rows.subarray(admitted.start[j], admitted.start[j + 1]),
      (a) => ranks[a],
    );
    const empty = new Array<number>(Math.min(seats[j], ranks.length) - own.length).fill(NaN);
    // No rank passes the threshold of a program without seats.
    return (seats[j] === 0 ? [Number.MIN_VALUE] : [...own, ...empty]).map((rank) => ({
      program,
      rank,
    }));
  });
  return admissionBeliefs(history, { admitted: "rank" });
}
