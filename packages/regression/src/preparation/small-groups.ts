// What is printed, plotted or saved rests on at least 5 people. The exact tables stay as they are.
import { FEWEST_PEOPLE, POOLED } from "@adm/core/formula";
import { mean } from "@adm/core/numeric";
import type { Strata } from "./strata";

/** The sentence that goes with pooled groups. */
export const POOLING_NOTE = `Groups of fewer than ${FEWEST_PEOPLE} are shown together as ${POOLED}.`;

/**
 * Merges the groups of under 5 people into a last one, and gives the same strata if there are none.
 * The figures for everyone would give a small pool away by subtraction, so it takes in the next
 * smallest group; so do a few rows in no group. Only rows with a value in `values` count as people.
 */
export function poolSmallGroups(strata: Strata, values?: Float64Array): Strata {
  const { codes, labels } = strata;
  const blank = labels.length;
  const sizes = new Int32Array(blank + 1);
  for (let row = 0; row < codes.length; row++)
    if (!values || !Number.isNaN(values[row])) sizes[codes[row] < 0 ? blank : codes[row]]++;
  const bySize = [...labels.keys()].sort((a, b) => sizes[a] - sizes[b]);
  const merged = new Set(bySize.filter((group) => sizes[group] < FEWEST_PEOPLE));
  if (sizes[blank] > 0 && sizes[blank] < FEWEST_PEOPLE) merged.add(blank);
  if (merged.size === 0) return strata;
  if (labels.includes(POOLED)) merged.add(labels.indexOf(POOLED));
  const pooled = [...merged].reduce((total, group) => total + sizes[group], 0);
  const next = bySize.find((group) => !merged.has(group));
  if (pooled > 0 && pooled < FEWEST_PEOPLE && next !== undefined) merged.add(next);

  const kept = [...labels.keys()].filter((group) => !merged.has(group));
  const isShown = pooled >= FEWEST_PEOPLE || (pooled > 0 && next !== undefined);
  const position = new Int32Array(blank + 1).fill(isShown ? kept.length : -1);
  for (let at = 0; at < kept.length; at++) position[kept[at]] = at;
  if (!merged.has(blank)) position[blank] = -1;
  return {
    codes: codes.map((code) => position[code < 0 ? blank : code]),
    labels: [...kept.map((group) => labels[group]), ...(isShown ? [POOLED] : [])],
  };
}

/** The values with the 5 lowest and the 5 highest at their means, so that no tail is one person's. */
export function hideExtremes(values: Float64Array): Float64Array {
  if (values.length < 2 * FEWEST_PEOPLE) return values.map(() => mean(values));
  const hidden = values.slice();
  const taken = new Set<number>();
  for (const sign of [1, -1]) {
    // The rows of the outermost values so far, the outermost first.
    const outer: number[] = [];
    for (let row = 0; row < values.length; row++) {
      const isFull = outer.length === FEWEST_PEOPLE;
      if (isFull && sign * values[row] <= sign * values[outer[FEWEST_PEOPLE - 1]]) continue;
      if (taken.has(row)) continue;
      outer.push(row);
      outer.sort((a, b) => sign * (values[b] - values[a])).splice(FEWEST_PEOPLE);
    }
    const center = mean(Float64Array.from(outer, (row) => values[row]));
    for (const row of outer) {
      hidden[row] = center;
      taken.add(row);
    }
  }
  return hidden;
}
