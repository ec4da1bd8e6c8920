import type { PlacementFigures } from "@adm/core";
import { once } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { type Cell, keyWith } from "../disclosure/cells";
import { BAND_NAMES, measureSituations, SITUATIONS, situationsWhere } from "../figures/situations";
import { situationsOf } from "../figures/tally";
import { crossing, type ProfileRows, type Sources } from "./divisions";
import { meansOf } from "./means";

/** A set of applicants under one policy. */
export interface Published {
  readonly figures: PlacementFigures;
  /** Stands for these people, with those of them who win and lose. It is as secret as any cell's key. */
  readonly key: number;
}

const bandSituations = /* @__PURE__ */ once(() =>
  BAND_NAMES.map((_, b) => situationsWhere(({ band }) => band === b + 1)),
);

function ranksOfPlaced(rank: Int32Array): Float64Array {
  const ranks = new Float64Array(rank.length);
  for (let a = 0; a < rank.length; a++) ranks[a] = rank[a] > 0 ? rank[a] : NaN;
  return ranks;
}

/** The function that gives each row's figures under one policy. */
export function placementsUnder(
  sources: Sources,
  policy: number,
): (rows: ProfileRows) => Published[] {
  const {
    findings: { placements, runs },
    veil,
  } = sources;
  const bySituation = crossing(
    sources,
    situationsOf(placements[policy], placements[0]),
    SITUATIONS,
  );
  const [seats, seatsBefore] = [policy, 0].map((k) => sum(runs[k].matching.market.seats));
  const meanRanks = meansOf(sources, ranksOfPlaced(placements[policy].rank), 1);
  const meanOutcomes = placements[policy].outcomes.map((values) => meansOf(sources, values));
  const sets = measureSituations();
  const step = veil.blur?.step ?? 1;

  return (rows) => {
    const cells = bySituation(rows);
    const outcomes = meanOutcomes.map((means) => means(rows));
    return meanRanks(rows).map((mean, row) => {
      const cell = (name: keyof typeof sets): Cell => cells.union(row, sets[name]);
      const placed = veil.count(cell("placed"), seats);
      const ranks = bandSituations().map((band) => veil.count(cells.union(row, band), seats));
      const meanRank = mean && { value: Math.max(1, mean.value), margin: mean.margin };
      const change = {
        winners: veil.count(cell("winners"), seats),
        losers: veil.count(cell("losers"), seatsBefore),
        unchanged: veil.count(cell("unchanged")),
        newlyPlaced: veil.count(cell("newlyPlaced"), seats),
        newlyUnplaced: veil.count(cell("newlyUnplaced"), seatsBefore),
      };
      const figures = {
        placed,
        unplaced: veil.count(cell("unplaced")),
        ranks,
        rankSum: step * Math.round(((meanRank?.value ?? 1) * placed) / step),
        meanRank,
        envious: veil.count(cell("envious")),
        outcomes: outcomes.map((means) => means[row]?.value ?? null),
        outcomeMargins: outcomes.map((means) => means[row]?.margin ?? 0),
      };
      const parts = [cell("unchanged"), cell("winners"), cell("losers")];
      return {
        figures: policy > 0 ? Object.assign(figures, { change }) : figures,
        key: parts.reduce((key, part) => keyWith(key, part.key), 0),
      };
    });
  };
}
