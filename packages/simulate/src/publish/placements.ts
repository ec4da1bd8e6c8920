import {
  type Count,
  countMiddle,
  type ParityGap,
  type ParityGaps,
  type PlacementFigures,
} from "@adm/core";
import { isSmall, type Measure } from "../disclosure/count-table";
import type { Ledger } from "../disclosure/ledger";
import { rankField, standingField, takeField } from "../disclosure/records";
import { widestGap } from "../figures/gaps";
import {
  BAND_STARTS,
  MEASURES,
  type Situation,
  situationOf,
  SITUATIONS,
  situationsWhere,
} from "../figures/situations";
import type { Layout } from "./layout";

type Counts = Omit<PlacementFigures, "outcomes">;

const BAND_WEIGHTS = [8, 3, 3, 1, 1];

/** Every count that the rank and change tables show or imply, by name. */
function placementMeasures(isBaseline: boolean): Map<string, Measure> {
  const measures = new Map<string, Measure>();
  const add = (
    name: string,
    holds: (s: Situation) => boolean,
    weight = 0,
    compared = weight > 0,
  ): void => void measures.set(name, { categories: situationsWhere(holds), weight, compared });
  const changes = Number(!isBaseline);
  add("placed", MEASURES.placed, 8);
  add("unplaced", MEASURES.unplaced, 2, false);
  BAND_WEIGHTS.forEach((weight, b) => add(`band ${b}`, ({ band }) => band === b + 1, weight));
  for (const b of [2, 3, 4]) add(`top ${b}`, ({ band }) => band > 0 && band <= b, 0, true);
  add("envious", MEASURES.envious, 1);
  add("no cause for envy", ({ band, envious }) => band !== 1 && !envious);
  add("winners", MEASURES.winners, 6 * changes);
  add("losers", MEASURES.losers, 6 * changes);
  for (const name of ["unchanged", "newlyPlaced", "newlyUnplaced"] as const)
    add(name, MEASURES[name], 2 * changes);
  add("moved up", ({ move }) => move === "up");
  add("moved down", ({ move }) => move === "down");
  add("stayed placed", ({ band, move }) => move === "none" && band > 0);
  add("stayed unplaced", ({ band, move }) => move === "none" && band === 0);
  return measures;
}

/**
 * With the bands known, the sum of ranks tells how far people lie inside them. If few steps lie
 * above the bands' starts or below their ends, it counts the few people there.
 */
function singlesOut(rank: Int32Array, longestList: number): boolean {
  const [fourth, sixth] = BAND_STARTS.slice(3);
  let [above, below] = [0, 0];
  for (let a = 0; a < rank.length; a++) {
    if (rank[a] < fourth) continue;
    above += rank[a] - (rank[a] < sixth ? fourth : sixth);
    below += (rank[a] < sixth ? Math.min(sixth - 1, longestList) : longestList) - rank[a];
  }
  return isSmall(above) || isSmall(below);
}

/** Lays out one policy's counts by rank and change, to be read for any population. */
export function layOutPlacements(
  layout: Layout,
  policy: number,
): (ledger: Ledger, population: number) => Counts {
  const { envious, rank: received } = layout.findings.placements[policy];
  const [rank, standing, baseline] = [rankField(policy), standingField(policy), standingField(0)];
  const envy = envious ? layout.field(envious) : -1;
  const measures = placementMeasures(policy === 0);
  const names = [...measures.keys()];
  const shared = { policy, populations: layout.allRows, edits: layout.edits("rank", policy) };
  const read = layout.table({
    ...shared,
    name: "placements",
    categoryCount: SITUATIONS,
    categoryOf: (record) =>
      situationOf(record[rank], record[standing], record[baseline], envy < 0 ? 0 : record[envy]),
    measures: [...measures.values()],
    edits: envious ? [...shared.edits, takeField(envy)] : shared.edits,
  });
  const { longestList } = layout.findings.runs[policy];
  const readSum = layout.table({
    ...shared,
    name: "rank sum",
    summed: true,
    // A group's exact sum could single out its few lowest choices.
    padded: layout.allRows.slice(singlesOut(received, longestList) ? 0 : 1),
    categoryCount: 1,
    categoryOf: (record) => record[rank],
    measures: [{ categories: [0], weight: 1 }],
  });
  return (ledger, population) => {
    const count = (name: string): Count => read(ledger, names.indexOf(name), population);
    const figures = {
      placed: count("placed"),
      unplaced: count("unplaced"),
      ranks: BAND_WEIGHTS.map((_, band) => count(`band ${band}`)),
      rankSum: readSum(ledger, 0, population),
      envious: count("envious"),
    };
    if (policy === 0) return figures;
    const change = {
      winners: count("winners"),
      losers: count("losers"),
      unchanged: count("unchanged"),
      newlyPlaced: count("newlyPlaced"),
      newlyUnplaced: count("newlyUnplaced"),
    };
    return { ...figures, change };
  };
}

/** The gaps between a grouping's groups, from their published counts alone. */
export function publishParity(
  levels: readonly { readonly level: string; readonly applicants: Count }[],
  figures: readonly Counts[],
): ParityGaps | null {
  const gapIn = (counts: readonly Count[]): ParityGap => {
    const { gap, highest, lowest } = widestGap(
      counts.map((count, l) => Math.min(1, countMiddle(count) / countMiddle(levels[l].applicants))),
    );
    const used = [highest, lowest].flatMap((l) => [counts[l], levels[l].applicants]);
    const exact = used.every((count) => typeof count === "number");
    return { gap, highest: levels[highest].level, lowest: levels[lowest].level, exact };
  };
  if (levels.length < 2) return null;
  return {
    placed: gapIn(figures.map(({ placed }) => placed)),
    firstChoice: gapIn(figures.map(({ ranks }) => ranks[0])),
  };
}
