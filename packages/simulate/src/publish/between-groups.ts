// How groups stand to each other: gaps in their rates, segregation, and who takes whose seats.
import {
  type Count,
  type Displacement,
  type ParityGap,
  type ParityGaps,
  type PlacementFigures,
  type StudyEstimate,
} from "@adm/core";
import { type Amount, amountLess, amountOf, amountShare, sureSize } from "@adm/core/authoring";
import { clamp, sum } from "@adm/core/numeric";
import { type Cells, FewCells, keyWith } from "../disclosure/cells";
import type { Veil } from "../disclosure/veil";
import { widestGap } from "../figures/gaps";
import { MINIMUM_COUNT } from "../figures/small-counts";
import { type Division, isOwnGroup } from "./divisions";

/** An index whose margin is wider says nothing. */
const WIDEST_INDEX_MARGIN = 0.2;
/** Fewer displaced people than this could be the blur alone. */
const FEWEST_DISPLACED = 15;

/** The gaps between a grouping's groups, from their published counts alone. */
export function parityOf(
  { margin }: Veil,
  division: Division,
  figures: readonly PlacementFigures[],
): ParityGaps | null {
  const { levels } = division.grouping;
  const rated = [...levels.keys()].filter(
    (row) => isOwnGroup(division, row) && Number(levels[row].applicants) >= MINIMUM_COUNT,
  );
  const gapIn = (countOf: (figures: PlacementFigures) => Count): ParityGap => {
    const counts = rated.map((row) => Number(countOf(figures[row])));
    const sizes = rated.map((row) => Number(levels[row].applicants));
    const { highest, lowest } = widestGap(counts.map((count, i) => Math.min(1, count / sizes[i])));
    const shareAt = (end: number): Amount =>
      amountShare(amountOf(counts[end], margin), amountOf(sizes[end], margin)) as Amount;
    const gap = amountLess(shareAt(highest), shareAt(lowest));
    const named = (end: number): string | null =>
      margin === 0 || sureSize(gap) > 0 ? levels[rated[end]].level : null;
    return {
      gap: gap.least,
      highest: named(highest),
      lowest: named(lowest),
      exact: margin === 0,
      margin: gap.margin,
    };
  };
  if (rated.length < 2) return null;
  return { placed: gapIn(({ placed }) => placed), firstChoice: gapIn(({ ranks }) => ranks[0]) };
}

/** N I, in the terms of the index below, for groups of these sizes. */
function diversityOf(sizes: readonly number[]): number {
  const all = sum(sizes);
  return all - sizes.reduce((total, size) => total + size * size, 0) / all;
}

/**
 * The dissimilarity index of the groups shown, across programs (Reardon and Firebaugh, "Measures of
 * Multigroup Segregation"): Σ |n_gp − n_p π_g| / (2 N I), where n_gp people of group g are at program p,
 * π_g is the group's share of all N placed, and I = Σ π_g (1 − π_g). For two groups it is Duncan's.
 * One person moves it by up to 1 / (N I), which is the unit of its blur.
 */
export function segregationOf(
  veil: Veil,
  admitted: Cells,
  programHashes: Int32Array,
  figures: readonly PlacementFigures[],
): StudyEstimate | null {
  const { width, people, keys } = admitted;
  const published = diversityOf(figures.map(({ placed }) => Number(placed)));
  if (!(published > veil.margin / WIDEST_INDEX_MARGIN)) return null;

  const sizes = figures.map(() => 0);
  const intake = new Int32Array(width);
  let placed = 0;
  for (let g = 0; g < sizes.length; g++) {
    const before = placed;
    for (let p = 0, cell = g * width; p < width; p++, cell++) {
      intake[p] += people[cell];
      placed += people[cell];
    }
    sizes[g] = placed - before;
  }
  // Cells lie as far above their expected size in all as below it, so those above make half the sum.
  let [excess, key] = [0, 0];
  for (let g = 0; g < sizes.length; g++) {
    const share = sizes[g] / placed;
    for (let p = 0, cell = g * width; p < width; p++, cell++) {
      if (people[cell] === 0) continue;
      excess += Math.max(0, people[cell] - intake[p] * share);
      key = (key + keyWith(keys[cell], programHashes[p])) | 0;
    }
  }
  const { value, margin } = veil.estimate(excess / diversityOf(sizes), 1 / published, key);
  return { value: clamp(value, 0, 1), margin };
}

/** Those who lose a seat at one program and do worse, and those who enter it. */
export interface Exchange {
  readonly losing: Int32Array;
  readonly entering: Int32Array;
}

/** Who takes whose seats. Where fewer enter a program than lose a seat there, nobody displaced the rest. */
export function displacementsOf(
  veil: Veil,
  { rowOf, rows, grouping: { levels } }: Division,
  exchanges: readonly Exchange[],
): Displacement[] {
  const [lost, taken] = [new FewCells(rows), new FewCells(rows)];
  const [shares, keys] = [new Float64Array(rows * rows), new Int32Array(rows * rows)];
  const pairs: number[] = [];
  for (const { losing, entering } of exchanges) {
    const seats = Math.max(losing.length, entering.length);
    taken.fill(entering, rowOf, veil.keys);
    for (const displaced of lost.fill(losing, rowOf, veil.keys).used) {
      for (const by of taken.used) {
        const pair = displaced * rows + by;
        if (shares[pair] === 0) pairs.push(pair);
        shares[pair] += (lost.people[displaced] * taken.people[by]) / seats;
        // People who count in full keep their keys, and so the noise that they have anywhere else.
        keys[pair] +=
          taken.people[by] === seats
            ? lost.keys[displaced]
            : keyWith(lost.keys[displaced], taken.keys[by]);
      }
    }
  }
  return pairs
    .sort((x, y) => x - y)
    .flatMap((pair) => {
      const [displaced, by] = [levels[Math.floor(pair / rows)], levels[pair % rows]];
      const people = Math.round(1e9 * veil.count({ people: shares[pair], key: keys[pair] })) / 1e9;
      const shown = displaced && by && veil.isEnough(people, FEWEST_DISPLACED);
      return shown ? [{ displaced: displaced.level, by: by.level, people }] : [];
    })
    .sort((x, y) => y.people - x.people);
}
