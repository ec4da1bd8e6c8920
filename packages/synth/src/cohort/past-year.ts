import type { Column, Random } from "@adm/core";
import { numberColumn } from "@adm/core/authoring";
import { argsort, rounded, sum } from "@adm/core/numeric";
import type { Lists } from "../lists/lists";
import type { Rules } from "./preset";
import type { Supply } from "./supply";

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

/** The rank, from 0 to 1, of each program's median admit if the best applicants took the most prestigious seats. */
function selectivityOf({ prestige, seats }: Supply): Float64Array {
  const selectivity = new Float64Array(seats.length);
  const total = sum(seats);
  let below = 0;
  for (const j of argsort(prestige)) {
    selectivity[j] = rounded((below + seats[j] / 2) / total, 4);
    below += seats[j];
  }
  return selectivity;
}

/** What applicants know of last year, when a like cohort was placed: each of today's came 0, 1 or 2 times. */
export function pastYearColumns(
  cohort: Ranked,
  supply: Supply,
  random: Random,
): [string, Column][] {
  const free = supply.seats.slice();
  const cutoff = new Float64Array(free.length).fill(NaN);
  cohort.order.forEach((i, place) => {
    for (let copies = random.integer(3); copies > 0; copies--) {
      const j = cohort.lists.program[takeSeat(cohort, i, free)];
      if (free[j] === 0) cutoff[j] = place + 1;
    }
  });
  return [
    ["selectivity", numberColumn(selectivityOf(supply))],
    ["pastCutoff", numberColumn(cutoff)],
  ];
}
