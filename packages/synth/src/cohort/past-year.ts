import type { Column, Random } from "@adm/core";
import { numberColumn } from "@adm/core/authoring";
import { rounded } from "@adm/core/numeric";
import type { Lists } from "../lists/lists";
import type { Rules } from "./preset";

/** A cohort in the making, with its applicants in `order` from the most points to the fewest. */
export interface Ranked {
  readonly order: Int32Array;
  readonly lists: Lists;
  readonly rules: Rules;
}

/** Takes a seat from `free` at applicant `i`'s first open choice, and returns that choice or −1. */
export function takeSeat({ lists, rules }: Ranked, i: number, free: Int32Array): number {
  for (let at = lists.start[i]; at < lists.start[i + 1]; at++) {
    if (free[lists.program[at]] === 0 || !rules.qualified(i, lists.program[at])) continue;
    free[lists.program[at]]--;
    return at;
  }
  return -1;
}

/** What applicants know of last year, when a like cohort was placed: each of today's came 0, 1 or 2 times. */
export function pastYearColumns(
  cohort: Ranked,
  seats: Int32Array,
  random: Random,
): [string, Column][] {
  const free = seats.slice();
  const admitted = Array.from(seats, (): number[] => []);
  cohort.order.forEach((i, place) => {
    for (let copies = random.integer(3); copies > 0; copies--) {
      const at = takeSeat(cohort, i, free);
      if (at >= 0) admitted[cohort.lists.program[at]].push(place);
    }
  });
  const size = cohort.order.length;
  const selectivity = admitted.map((places) =>
    rounded(1 - (places[places.length >> 1] ?? size) / size, 4),
  );
  const cutoff = admitted.map((places, j) => (free[j] > 0 ? NaN : places[places.length - 1] + 1));
  return [
    ["selectivity", numberColumn(Float64Array.from(selectivity))],
    ["pastCutoff", numberColumn(Float64Array.from(cutoff))],
  ];
}
