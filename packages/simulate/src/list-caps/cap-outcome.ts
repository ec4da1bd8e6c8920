import type { Mechanism, Seed } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import { createMarket, type StrategicLists } from "@adm/matching";

/** What happens under one cap. Each array but `seats` has an entry for each applicant. */
export interface CapOutcome {
  readonly cap: number;
  /** The program received, or −1. */
  readonly program: Int32Array;
  /** Its utility above the outside option. */
  readonly utility: Float64Array;
  readonly lengths: Int32Array;
  readonly applicantIds: readonly string[];
  readonly programIds: readonly string[];
  readonly seats: Int32Array;
  /** Where beliefs updated: how long it took, and how far from the cutoffs they ended. */
  readonly updates?: { readonly rounds: number; readonly gap: number; readonly settled: boolean };
}

/** Runs the mechanism on the lists under one cap. */
export function placeLists(
  lists: StrategicLists,
  cap: number,
  mechanism: Mechanism,
  seed: Seed,
): CapOutcome {
  const cohort = lists.at(cap);
  const market = createMarket(cohort);
  const { choice, program } = mechanism(market, { seed });
  // The rows run by applicant and rank, as the market's choices do.
  const utilities = numbersOf(cohort.applications, "utility");
  const { listStart, applicantIds, programIds, seats } = market;
  return {
    ...{ cap, program, applicantIds, programIds, seats },
    utility: Float64Array.from(choice, (c) => (c < 0 ? 0 : utilities[c])),
    lengths: choice.map((_, a) => listStart[a + 1] - listStart[a]),
  };
}
