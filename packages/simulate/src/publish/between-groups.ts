// How groups stand to each other: gaps in their rates, segregation, and who takes whose seats.
import {
  type Count,
  type Displacement,
  type ParityGap,
  type ParityGaps,
  type PlacementFigures,
  type StudyEstimate,
} from "@adm/core";
import { amountLess, amountOf, amountShare, sureSize } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { type Cell, type Cells, keyWith } from "../disclosure/cells";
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
    const shares = rated.flatMap(
      (row) =>
        amountShare(
          amountOf(countOf(figures[row]), margin),
          amountOf(levels[row].applicants, margin),
        ) ?? [],
    );
    const { highest, lowest } = widestGap(shares.map(({ least }) => least));
    const gap = amountLess(shares[highest], shares[lowest]);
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
  const rows = figures.map((_, row) => people.subarray(row * width, (row + 1) * width));
  const mixed = (sizes: number[]): number => {
    const all = sum(sizes);
    return all - sum(sizes.map((size) => size * size)) / all;
  };
  const published = mixed(figures.map(({ placed }) => Number(placed)));
  if (!(published > veil.margin / WIDEST_INDEX_MARGIN)) return null;

  const sizes = rows.map((row) => sum(row));
  const intake = new Float64Array(width);
  for (const row of rows) for (let p = 0; p < width; p++) intake[p] += row[p];
  const placed = sum(sizes);
  let [distance, key] = [0, 0];
  rows.forEach((row, g) => {
    for (let p = 0; p < width; p++) {
      distance += Math.abs(row[p] - (intake[p] * sizes[g]) / placed);
      if (row[p] > 0) key = (key + keyWith(keys[g * width + p], programHashes[p])) | 0;
    }
  });
  const { value, margin } = veil.estimate(distance / (2 * mixed(sizes)), 1 / published, key);
  return { value: Math.min(1, Math.max(0, value)), margin };
}

/** Those who lose a seat at one program and do worse, and those who enter it. */
export interface Exchange {
  readonly losing: Int32Array;
  readonly entering: Int32Array;
}

function byRow(people: Int32Array, rowOf: Int32Array, keys: Int32Array): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  for (const a of people) {
    const { people = 0, key = 0 } = cells.get(rowOf[a]) ?? {};
    cells.set(rowOf[a], { people: people + 1, key: (key + keys[a]) | 0 });
  }
  return cells;
}

/** Who takes whose seats. Where fewer enter a program than lose a seat there, nobody displaced the rest. */
export function displacementsOf(
  veil: Veil,
  { rowOf, rows, grouping: { levels } }: Division,
  exchanges: readonly Exchange[],
): Displacement[] {
  const pairs = new Map<number, Cell>();
  for (const { losing, entering } of exchanges) {
    const seats = Math.max(losing.length, entering.length);
    const takers = byRow(entering, rowOf, veil.keys);
    for (const [displaced, lost] of byRow(losing, rowOf, veil.keys)) {
      for (const [by, taken] of takers) {
        const { people = 0, key = 0 } = pairs.get(displaced * rows + by) ?? {};
        // People who count in full keep their keys, and so the noise that they have anywhere else.
        const part = taken.people === seats ? lost.key : keyWith(lost.key, taken.key);
        pairs.set(displaced * rows + by, {
          people: people + (lost.people * taken.people) / seats,
          key: (key + part) | 0,
        });
      }
    }
  }
  return [...pairs]
    .sort(([x], [y]) => x - y)
    .flatMap(([pair, cell]) => {
      const [displaced, by] = [levels[Math.floor(pair / rows)], levels[pair % rows]];
      const people = Number(veil.count(cell).toFixed(9));
      const shown = displaced && by && veil.isEnough(people, FEWEST_DISPLACED);
      return shown ? [{ displaced: displaced.level, by: by.level, people }] : [];
    })
    .sort((x, y) => y.people - x.people);
}
