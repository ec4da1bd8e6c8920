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
  /** A bit for each reserve that is full and stays so however its holders are moved. */
  private settled = 0;
  /** A bit for each reserve that the search at hand has been through. */
  private tried = 0;

  constructor(private readonly seats: readonly number[]) {
    this.holders = seats.map(() => []);
  }

  /** Seats one more person, if moving others between their own reserves makes room. */
  add(groups: number): boolean {
    this.tried = this.settled;
    if (this.seat(groups)) return true;
    this.settled = this.tried;
    return false;
  }

  /** Searches for an augmenting path among the reserves that are not yet tried. */
  private seat(groups: number): boolean {
    const { holders, seats } = this;
    const open = groups & ~this.tried;
    for (let i = 0; i < seats.length; i++)
      if (hasGroup(open, i) && holders[i].length < seats[i]) return holders[i].push(groups) > 0;
    for (let i = 0; i < seats.length; i++) {
      if (!hasGroup(open & ~this.tried, i)) continue;
      this.tried |= 1 << i;
      for (let at = 0; at < holders[i].length; at++) {
        if ((holders[i][at] & ~this.tried) === 0 || !this.seat(holders[i][at])) continue;
        holders[i][at] = groups;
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
