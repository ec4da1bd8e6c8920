import type { TextColumn } from "../table/column";
import { POOLED } from "./pooling";
import { FEWEST_PEOPLE } from "./rare-levels";

/**
 * Merges the groups of under 5 people into a last one, and gives the same groups if there are none.
 * The figures for everyone would give a small pool away by subtraction, so it takes in the next
 * smallest group; so do a few rows in no group. Only rows with a value in `values` count as people.
 */
export function poolSmallGroups(
  groups: Pick<TextColumn, "codes" | "labels">,
  values?: Float64Array,
): Pick<TextColumn, "codes" | "labels"> {
  const { codes, labels } = groups;
  const blank = labels.length;
  const sizes = new Int32Array(blank + 1);
  for (let row = 0; row < codes.length; row++)
    if (!values || !Number.isNaN(values[row])) sizes[codes[row] < 0 ? blank : codes[row]]++;
  const bySize = [...labels.keys()].sort((a, b) => sizes[a] - sizes[b]);
  const merged = new Set(bySize.filter((group) => sizes[group] < FEWEST_PEOPLE));
  if (sizes[blank] > 0 && sizes[blank] < FEWEST_PEOPLE) merged.add(blank);
  if (merged.size === 0) return groups;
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
