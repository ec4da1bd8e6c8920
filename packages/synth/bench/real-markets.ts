// How a population fitted to a real market differs from that market when both are matched.
import { parseCsv, type Table } from "@adm/core";
import { labelsOf, numbersOf } from "@adm/core/authoring";
import { mean } from "@adm/core/numeric";
import { applyRules, createMarket, deferredAcceptance } from "@adm/matching";
import type { Cohort, Domain, Population } from "@adm/synth";
import { readShared } from "../../../scripts/testing/shared";

const flag = [0, 1];

/** The real markets under `../shared/data`, each with the group that is compared and its public bounds. */
export const MARKETS: Readonly<Record<string, { group: string; domain: Domain }>> = {
  "markets/wpi-2019": {
    group: "gender",
    domain: {
      gender: ["Female", "Male"],
      rank: { min: 1, max: 45 },
      score: { min: 1, max: 700, decimals: 0 },
      tier: [1, 2],
      rating: { min: 0, max: 1, decimals: 2 },
    },
  },
  "markets/chile-magallanes-2023": {
    group: "low_income",
    domain: {
      grade: ["PK", "K", ...Array.from({ length: 12 }, (_, k) => String(k + 1))],
      female: flag,
      low_income: flag,
      high_achiever: flag,
      rank: { min: 1, max: 13 },
      score: { min: 1, max: 400, decimals: 0 },
    },
  },
  "markets/san-francisco-2017": {
    group: "ctip1",
    domain: { ctip1: flag, rank: { min: 1, max: 70 }, score: { min: 1, max: 12_000, decimals: 0 } },
  },
  "rounds/nepal-pulchowk-2021": {
    group: "gender",
    domain: {
      gender: ["Female", "Male"],
      exam_rank: { min: 1, max: 1000, decimals: 0 },
      staff: flag,
      rank: { min: 1, max: 45 },
      score: { min: 0, max: 1000, decimals: 0 },
      open_form: flag,
      staff_form: flag,
    },
  },
};

export function readMarket(folder: string): Cohort {
  const read = (name: string): Table => parseCsv(readShared(`data/${folder}/${name}.csv`));
  return {
    applicants: read("applicants"),
    programs: read("programs"),
    applications: read("applications"),
  };
}

/** One figure of a matching, for everyone or for one level of the group. */
export interface Figure {
  readonly cap: number;
  readonly who: string;
  readonly measure: "placed" | "first choice" | "mean rank";
  readonly value: number;
}

/** The shares placed and with their first choice, and the mean rank: uncapped, and under caps of 2 and 3. */
export function figuresOf(cohort: Cohort, group: string): Figure[] {
  const market = createMarket(cohort);
  const { codes, labels } = labelsOf(cohort.applicants, group);
  return [Infinity, 2, 3].flatMap((cap) => {
    const capped = cap === Infinity ? market : applyRules(market, { listCap: cap });
    const all = numbersOf(deferredAcceptance(capped).toTable(), "rank");
    return ["everyone", ...labels.toSorted()].flatMap((who): Figure[] => {
      const ranks = all.filter((_, i) => who === "everyone" || labels[codes[i]] === who);
      const placed = ranks.filter((rank) => rank > 0);
      return [
        { cap, who, measure: "placed", value: placed.length / ranks.length },
        { cap, who, measure: "first choice", value: mean(ranks.map((rank) => Number(rank === 1))) },
        { cap, who, measure: "mean rank", value: mean(placed) },
      ];
    });
  });
}

/** Each real figure with its mean over generated cohorts of the same size, and the gap: in points, or percent of the mean rank. */
export function compareFigures(
  real: Cohort,
  population: Population,
  group: string,
  samples: number,
): (Figure & { generated: number; gap: number; worstGap: number })[] {
  const drawn = Array.from({ length: samples }, (_, seed) =>
    figuresOf(population.sample(real.applicants.rowCount, { seed, seats: "same" }), group),
  );
  return figuresOf(real, group).map((figure, k) => {
    const values = Float64Array.from(drawn, (figures) => figures[k].value);
    const unit = figure.measure === "mean rank" ? figure.value : 1;
    const gaps = values.map((value) => (100 * (value - figure.value)) / unit);
    const worstGap = Math.max(...gaps.map(Math.abs));
    return { ...figure, generated: mean(values), gap: mean(gaps), worstGap };
  });
}
