import type { GroupLimits } from "@adm/core";

/** A choice's groups are bits: this many for horizontal reserves, then those of the ceilings. */
export const MOST_GROUPS = 8;

/** Whether a set of groups, held as bits, has group `i`. */
export function hasGroup(groups: number, i: number): boolean {
  return ((groups >> i) & 1) === 1;
}

/** The horizontally reserved seats of one pool, and the groups of those who fill them. */
class ReservedSeats {
  private readonly holders: number[][];
  /** 1 for each reserve that is full and stays so however its holders are moved. */
  private readonly settled: Uint8Array;

  constructor(private readonly seats: readonly number[]) {
    this.holders = seats.map(() => []);
    this.settled = new Uint8Array(seats.length);
  }

  /** Seats one more person, if moving others between their own reserves makes room. */
  add(groups: number): boolean {
    const { settled } = this;
    if (settled.every((full, i) => full || !hasGroup(groups, i))) return false;
    const tried = settled.slice();
    if (this.seat(groups, tried)) return true;
    settled.set(tried);
    return false;
  }

  /** Searches for an augmenting path among the reserves that are not yet `tried`. */
  private seat(groups: number, tried: Uint8Array): boolean {
    const { holders, seats } = this;
    const open = [...seats.keys()].filter((i) => hasGroup(groups, i) && !tried[i]);
    const free = open.find((i) => holders[i].length < seats[i]);
    if (free !== undefined) return holders[free].push(groups) > 0;
    for (const i of open) {
      if (tried[i]) continue;
      tried[i] = 1;
      for (const theirs of new Set(holders[i])) {
        if (!this.seat(theirs, tried)) continue;
        holders[i][holders[i].indexOf(theirs)] = groups;
        return true;
      }
    }
    return false;
  }
}

/**
 * 1 for each applicant whom a pool of program `p` chooses. `line` has their groups in order of
 * priority, and its first `exempt` go first whatever the limits.
 *
 * It first takes, in order, everyone who adds to the reserved seats that can be filled, and then
 * the best of the rest whom no ceiling bars. This is the meritorious horizontal choice rule of
 * Sönmez and Yenmez, "Affirmative Action in India via Vertical, Horizontal, and Overlapping
 * Reservations".
 */
export function chooseWithinLimits(
  line: readonly number[],
  exempt: number,
  seats: number,
  { horizontal, ceilings }: GroupLimits,
  p: number,
): Uint8Array {
  const chosen = new Uint8Array(line.length);
  const reserved = new ReservedSeats(horizontal.map((group) => group.seats[p]));
  const room = ceilings.map((group) => group.seats[p]);
  let left = seats;
  const take = (i: number): void => {
    chosen[i] = 1;
    left--;
    for (let j = 0; j < room.length; j++) if (hasGroup(line[i], MOST_GROUPS + j)) room[j]--;
  };
  for (let i = 0; i < line.length && left > 0; i++)
    if ((line[i] !== 0 && reserved.add(line[i])) || i < exempt) take(i);
  for (let i = 0; i < line.length && left > 0; i++) {
    let barred = chosen[i] === 1;
    for (let j = 0; j < room.length; j++)
      barred ||= room[j] <= 0 && hasGroup(line[i], MOST_GROUPS + j);
    if (!barred) take(i);
  }
  return chosen;
}
