// A smooth stand-in for the matching. Someone with priority s who comes to program j is admitted with
// odds exp(s) × oⱼ, and they come if all their higher choices turned them down. Each oⱼ falls until the
// program is no longer overfull.
import { clamp } from "@adm/core/numeric";
import type { Lists } from "../lists/lists";

/** The search stops after this many rounds, or once the programs are over or under by this share of the applicants. */
const ROUNDS = 100;
const TOLERANCE = 1e-3;
/** The odds at a program that does not fill. */
export const OPEN = 1e30;

/** The chance of admission of someone whose priority is `log(weight)`. */
export function chanceAt(odds: number, weight: number): number {
  return odds < OPEN ? 1 - 1 / (1 + odds * weight) : 1;
}

/** Each program's odds, and how many it admits. */
export interface Clearing {
  readonly odds: Float64Array;
  readonly admitted: Float64Array;
}

/** Clears a market in which lists are cut at `cap`. `weights` are the applicants' exp(s). */
export function clear(
  { start, program }: Lists,
  weights: Float64Array,
  seats: Float64Array,
  cap: number,
): Clearing {
  const odds = seats.map(() => OPEN);
  const [admitted, slopes] = [new Float64Array(seats.length), new Float64Array(seats.length)];
  for (let round = 0; ; round++) {
    admitted.fill(0);
    slopes.fill(0);
    for (let i = 0; i < weights.length; i++) {
      const end = Math.min(start[i + 1], start[i] + cap);
      for (let c = start[i], unplaced = 1; c < end && unplaced > 1e-3; c++) {
        const chance = chanceAt(odds[program[c]], weights[i]);
        admitted[program[c]] += unplaced * chance;
        slopes[program[c]] += unplaced * chance * (1 - chance);
        unplaced *= 1 - chance;
      }
    }
    const misplaced = admitted.reduce(
      (total, count, j) =>
        total + Math.abs(odds[j] < OPEN ? count - seats[j] : Math.max(0, count - seats[j])),
      0,
    );
    if (round === ROUNDS || misplaced < TOLERANCE * weights.length) return { odds, admitted };
    // Newton's step in the log odds, of at most 1. A program that first overfills starts from its share admitted.
    for (let j = 0; j < odds.length; j++) {
      const excess = admitted[j] - seats[j];
      if (odds[j] < OPEN)
        odds[j] = Math.min(OPEN, odds[j] * Math.exp(-clamp(excess / (slopes[j] + 1e-9), -1, 1)));
      else if (excess > 0) odds[j] = Math.min(OPEN / 2, (seats[j] + 1e-3) / excess);
    }
  }
}

/** A person ends at their first, second or third choice, at one of the next three, at a later one, or unplaced. */
export const RESULTS = 6;
export const UNPLACED = RESULTS - 1;

/** The result of being admitted at a position. */
export function resultAt(position: number): number {
  return position < 3 ? position : position < 6 ? 3 : 4;
}

/** Each person's chance of each result. */
export function resultsOf(
  { start, program }: Lists,
  weights: Float64Array,
  odds: Float64Array,
  cap: number,
): Float64Array {
  const results = new Float64Array(weights.length * RESULTS);
  for (let i = 0; i < weights.length; i++) {
    let unplaced = 1;
    for (let at = 0; at < Math.min(start[i + 1] - start[i], cap); at++) {
      const chance = unplaced * chanceAt(odds[program[start[i] + at]], weights[i]);
      results[i * RESULTS + resultAt(at)] += chance;
      unplaced -= chance;
    }
    results[i * RESULTS + UNPLACED] = unplaced;
  }
  return results;
}
