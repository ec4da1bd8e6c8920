// The counts of real choices that generated lists are held to.
import { finiteArray } from "@adm/core/authoring";
import { mean, quantileBands, standardDeviation, tally } from "@adm/core/numeric";
import * as v from "valibot";
import type { Term } from "../factorization/features";
import { lengthsOf, type Lists, pairsOf } from "../lists/lists";
import { clear, type Clearing, OPEN, RESULTS, resultsOf } from "./clearing";

/** The group of each position: the first four have their own, and the rest share ever wider ones. */
const GROUP_AT = [0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6];
/** After those come the positions beyond, and the last of several choices, which is often a safe one. */
const [BEYOND, LAST] = [7, 8];
const GROUPS = LAST + 1;
const PRIORITY_BANDS = 5;
/** A level of a trait is counted if it has this many people, as a multiple of `minCount`. */
const LEAST_LEVEL = 8;
/** The market is cleared on whole lists, and then on their tops alone. */
export const CAPS = [Infinity, 2, 4];

/** Counts of real choices. */
export interface Demand {
  /** For each group of places in a list, the choices of each program. */
  readonly places: readonly Float64Array[];
  /** One for each of `CAPS`, with the people of each trait by level and result. */
  readonly clearings: readonly (Clearing & { readonly traits: readonly Float64Array[] })[];
}

/** The group of places to which a position in a list belongs. */
export function groupOf(position: number, length: number): number {
  return position > 0 && position === length - 1 ? LAST : (GROUP_AT[position] ?? BEYOND);
}

/** Each program's choices at any place. */
export function listingsOf({ places }: Pick<Demand, "places">): Float64Array {
  return places[0].map((_, j) => places.reduce((total, counts) => total + counts[j], 0));
}

/** What is known of applicants before their lists. */
export interface People {
  readonly terms: readonly Term[];
  readonly priorities: Float64Array;
}

interface Trait {
  readonly width: number;
  readonly codes: Int32Array;
}

/** The traits by which lists are counted: the band of the priority, and the terms that have levels. */
export function traitsOf({ terms, priorities }: People): Trait[] {
  return [
    { width: PRIORITY_BANDS, codes: quantileBands(priorities, PRIORITY_BANDS) },
    ...terms.flatMap(({ width, codes }) => (codes ? [{ width, codes }] : [])),
  ];
}

/** The sum of the people's results in each level of a trait; 0 for levels of fewer than `least`. */
function resultsByLevel(
  results: Float64Array,
  { width, codes }: Trait,
  least: number,
): Float64Array {
  const sizes = tally(codes, width);
  const totals = new Float64Array(width * RESULTS);
  for (let i = 0; i < codes.length; i++)
    if (codes[i] >= 0 && sizes[codes[i]] >= least)
      for (let r = 0; r < RESULTS; r++) totals[codes[i] * RESULTS + r] += results[i * RESULTS + r];
  return totals;
}

/** Counts real demand. Programs that fewer than `minCount` people list all get the mean of such programs. */
export function countDemand(
  lists: Lists,
  people: People,
  seats: Float64Array,
  minCount: number,
): Demand {
  const { applicant, program, position } = pairsOf(lists);
  const lengths = lengthsOf(lists);
  const P = seats.length;
  const listings = tally(program, P);
  const cells = program.map((j, c) => groupOf(position[c], lengths[applicant[c]]) * P + j);
  const all = tally(cells, GROUPS * P);
  const pooled = (counts: Float64Array): Float64Array => {
    const typical = mean(counts.filter((_, j) => listings[j] < minCount));
    return counts.map((count, j) => (listings[j] < minCount ? typical : count));
  };
  const places = Array.from({ length: GROUPS }, (_, group) =>
    pooled(all.subarray(group * P, (group + 1) * P)),
  );
  const weights = people.priorities.map(Math.exp);
  // The odds of a program that few list or few enter would tell of their scores.
  const step = standardDeviation(people.priorities) / 4 || 1e-3;
  const withoutTraces = (odds: number, j: number): number => {
    if (listings[j] < minCount) return seats[j] > 0 ? OPEN : 0;
    return seats[j] < minCount && odds < OPEN
      ? Math.exp(step * Math.round(Math.log(odds) / step))
      : odds;
  };
  const traits = traitsOf(people);
  const clearings = CAPS.map((cap) => {
    const cleared = clear(lists, weights, seats, cap);
    const results = resultsOf(lists, weights, cleared.odds, cap);
    return {
      odds: cleared.odds.map(withoutTraces),
      admitted: pooled(cleared.admitted),
      traits: traits.map((trait) => resultsByLevel(results, trait, LEAST_LEVEL * minCount)),
    };
  });
  return { places, clearings };
}

/** The schema of saved demand; check it with {@link fitsDemand}. */
export function demandSchema(): v.GenericSchema<Demand> {
  const counts = v.array(finiteArray());
  return v.object({
    places: counts,
    clearings: v.array(v.object({ odds: finiteArray(), admitted: finiteArray(), traits: counts })),
  });
}

/** Whether demand is that of this many programs, and of terms with these numbers of levels. */
export function fitsDemand(
  { places, clearings }: Demand,
  programs: number,
  widths: readonly number[],
): boolean {
  const lengths = (arrays: readonly Float64Array[]): string =>
    arrays.map(({ length }) => length).join();
  const byTrait = [PRIORITY_BANDS, ...widths].map((width) => width * RESULTS).join();
  return (
    places.length === GROUPS &&
    clearings.length === CAPS.length &&
    clearings.every(({ traits }) => lengths(traits) === byTrait) &&
    [...places, ...clearings.flatMap(({ odds, admitted }) => [odds, admitted])].every(
      ({ length }) => length === programs,
    )
  );
}
