import type { PolicySummary } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { cellOfFlags, cellsBy, keyWith } from "../disclosure/cells";
import { aboveSeatsIn, familiesIn, splitFamiliesIn } from "../figures/exceptions";
import type { Sources } from "./divisions";

/** The counts of places above the seats, of split families and of closed programs, where a policy can have them. */
export function exceptionsUnder(
  { findings: { runs, cohort }, veil }: Sources,
  policy: number,
): Pick<PolicySummary, "aboveSeats" | "splitFamilies" | "closedPrograms"> {
  const { matching, admitted, cutoffs } = runs[policy];
  const { seats, minimumEnrollment } = matching.market;
  const above = aboveSeatsIn(matching, admitted);
  const families = familiesIn(runs);

  // Nobody in particular is the one above the seats, so the key is that of everyone at such programs.
  function countAbove(counts: Int32Array): number {
    const { keys } = cellsBy(veil.keys, matching.program, seats.length);
    const key = counts.reduce(
      (total, count, p) => (count > 0 ? (total + keyWith(keys[p], seats[p])) | 0 : total),
      0,
    );
    return veil.count({ people: sum(counts), key });
  }
  const split = families && splitFamiliesIn(families, matching);
  const closed = minimumEnrollment && Uint8Array.from(cutoffs, (each) => Number(each.closed));
  return {
    ...(above && { aboveSeats: countAbove(above) }),
    ...(split && {
      splitFamilies: veil.count({
        people: split.count,
        key: keyWith(cellOfFlags(veil.keys, split.members).key, 0),
      }),
    }),
    ...(closed && {
      closedPrograms: veil.count(cellOfFlags(cohort.programHashes(), closed), seats.length),
    }),
  };
}
