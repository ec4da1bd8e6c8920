// The plots of a study's report. They are drawn narrow, so that their text stays legible on a phone.
import {
  countMiddle,
  type PlacementFigures,
  type PolicySummary,
  type StudySummary,
} from "@adm/core";
import * as Plot from "@observablehq/plot";
import { figure, type Figure, PALETTE } from "../figure";
import { effectsOn, type Population, populationsOf } from "./populations";
import { clipped, shareOf } from "./wording";

const WIDTH = 400;
const ROW = 22;
const MOST_ROWS = 24;
const [BETTER, WORSE] = ["#0072b2", "#d55e00"];
const RANK_COLORS = ["#08306b", "#2171b5", "#4f9bcb", "#94c4df", "#c6dbef", "#deebf7"];

function asPercent(share: number): string {
  return `${Number((100 * Math.abs(share)).toFixed(2))}%`;
}

/** The frame of a plot with one row for each label. Rows are numbered, since clipped labels may repeat. */
function byRow(labels: readonly string[]): Plot.PlotOptions {
  const shown = labels.map((label) => clipped(label));
  return {
    width: WIDTH,
    height: 52 + ROW * labels.length,
    marginTop: 10,
    marginLeft: 14 + 6.8 * Math.max(...shown.map((label) => label.length)),
    y: {
      type: "band",
      domain: [...labels.keys()],
      tickFormat: (row: number) => shown[row],
      tickSize: 0,
      label: null,
      padding: 0.25,
    },
  };
}

function percentAxis(label: string): Plot.ScaleOptions {
  return {
    label,
    labelAnchor: "center",
    labelArrow: false,
    tickFormat: asPercent,
    ticks: 4,
    grid: true,
    nice: true,
  };
}

function plotted(summary: StudySummary): Population[] {
  return populationsOf(summary)
    .filter(({ crossed }) => !crossed)
    .slice(0, MOST_ROWS);
}

export function plotWinners(summary: StudySummary, policy: PolicySummary): Figure {
  const populations = plotted(summary);
  const barsOf = (each: PolicySummary): { row: number; share: number; result: string }[] =>
    populations.flatMap(({ under, applicants }, row) => [
      { row, share: -shareOf(under(each).change?.losers ?? 0, applicants), result: "Do worse" },
      { row, share: shareOf(under(each).change?.winners ?? 0, applicants), result: "Do better" },
    ]);
  const reach = Math.max(
    0.01,
    ...summary.policies.flatMap(barsOf).map(({ share }) => Math.abs(share)),
  );
  return figure({
    title: `Winners and losers under “${policy.name}”`,
    caption: `Against “${summary.policies[0].name}”, by each applicant’s own list.`,
    plot: {
      ...byRow(populations.map(({ label }) => label)),
      x: { ...percentAxis("Share of the group"), domain: [-reach, reach] },
      color: { legend: true, domain: ["Do worse", "Do better"], range: [WORSE, BETTER] },
      marks: [Plot.barX(barsOf(policy), { x: "share", y: "row", fill: "result" }), Plot.ruleX([0])],
    },
  });
}

export function plotRanks({ policies, rankBands, applicants }: StudySummary): Figure {
  const bands = [...rankBands.map((band) => `Choice ${band}`), "No place"];
  const bars = policies.flatMap(({ everyone }, row) =>
    [...everyone.ranks, everyone.unplaced].map((count, band) => ({
      row,
      band: bands[band],
      share: shareOf(count, applicants),
    })),
  );
  return figure({
    title: "Which choice people get",
    plot: {
      ...byRow(policies.map(({ name }) => name)),
      height: 52 + 36 * policies.length,
      x: { ...percentAxis("Share of applicants"), domain: [0, 1] },
      color: {
        legend: true,
        domain: bands,
        range: [...RANK_COLORS.slice(0, rankBands.length), "#b8b2a7"],
      },
      marks: [
        Plot.barX(bars, Plot.stackX({ offset: "normalize", x: "share", y: "row", fill: "band" })),
      ],
    },
  });
}

/** One figure of each group under each policy, as dots. */
function plotByGroup(
  summary: StudySummary,
  title: string,
  x: Plot.ScaleOptions,
  valueOf: (figures: PlacementFigures, population: Population) => number | null,
): Figure {
  const populations = plotted(summary);
  const names = summary.policies.map(({ name }) => name);
  const dots = populations.flatMap((population, row) =>
    summary.policies.map((policy) => ({
      row,
      policy: policy.name,
      value: valueOf(population.under(policy), population),
    })),
  );
  const isBaseline = ({ policy }: { policy: string }): boolean => policy === names[0];
  return figure({
    title,
    plot: {
      ...byRow(populations.map(({ label }) => label)),
      x: { ...x, inset: 8 },
      color: { legend: names.length > 1, domain: names, range: ["#8b939e", ...PALETTE] },
      marks: [
        Plot.gridY(),
        Plot.dot(dots.filter(isBaseline), { x: "value", y: "row", fill: "policy", r: 6.5 }),
        Plot.dot(
          dots.filter((dot) => !isBaseline(dot)),
          { x: "value", y: "row", fill: "policy", r: 4, stroke: "white", strokeWidth: 0.5 },
        ),
      ],
    },
  });
}

export function plotGroups(summary: StudySummary): Figure[] {
  if (summary.groupings.length === 0) return [];
  const axis = percentAxis("Share of the group");
  return [
    plotByGroup(summary, "Who gets a place", axis, ({ placed }, { applicants }) =>
      shareOf(placed, applicants),
    ),
    plotByGroup(summary, "Who gets their first choice", axis, ({ ranks }, { applicants }) =>
      shareOf(ranks[0], applicants),
    ),
  ];
}

export function plotOutcomes(summary: StudySummary): Figure[] {
  return summary.outcomes.map(({ name, better }, o) => {
    const axis = {
      ...percentAxis(`Mean among the placed (${better} is better)`),
      tickFormat: undefined,
    };
    return plotByGroup(summary, `Predicted ${name}`, axis, ({ outcomes }) => outcomes[o]);
  });
}

export function plotEffects(summary: StudySummary, policy: PolicySummary): Figure[] {
  const found = plotted(summary).flatMap((population) => {
    const effect = effectsOn(population, policy).find(({ measure }) => measure === "placed");
    return effect
      ? [{ effect, label: population.label, size: countMiddle(population.applicants) / 100 }]
      : [];
  });
  if (found.length === 0) return [];
  const rows = found.map(({ effect, size }, row) => ({
    row,
    estimate: countMiddle(effect.estimate) / size,
    spans: [effect.cohort, effect.lottery].map(({ lower, upper }) => [lower / size, upper / size]),
  }));
  const names = ["Other cohorts", "Other lotteries"];
  const spans = rows.flatMap(({ row, spans }) =>
    spans.map(([lower, upper], kind) => ({ row, lower, upper, kind: names[kind] })),
  );
  const plot: Plot.PlotOptions = {
    ...byRow(found.map(({ label }) => label)),
    x: { ...percentAxis("Change in the share placed (points)"), tickFormat: undefined },
    color: { legend: true, domain: names, range: ["#a9cfe7", BETTER] },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(spans, { y: "row", x1: "lower", x2: "upper", stroke: "kind", strokeWidth: 8 }),
      Plot.tickX(rows, { y: "row", x: "estimate", strokeWidth: 2 }),
    ],
  };
  return [
    figure({
      title: `How sure is the effect of “${policy.name}”?`,
      caption: "A bar that crosses zero could go either way.",
      plot,
    }),
  ];
}

export function plotCutoffs(
  { policies: [baseline] }: StudySummary,
  policy: PolicySummary,
): Figure[] {
  const pairs = policy.programs.flatMap(({ cutoff }, p) => {
    const before = baseline.programs[p].cutoff;
    return cutoff === null || before === null ? [] : [{ before, after: cutoff }];
  });
  if (pairs.every(({ before, after }) => before === after)) return [];
  const distinct = [
    ...new Map(pairs.map((pair) => [`${pair.before} ${pair.after}`, pair])).values(),
  ];
  const [before, after] = (["before", "after"] as const).map((key) =>
    distinct.map((pair) => pair[key]).sort((a, b) => a - b),
  );
  const ends = [
    Math.max(before[0], after[0]),
    Math.min(before[before.length - 1], after[after.length - 1]),
  ];
  const diagonal = ends[0] < ends[1] ? ends.map((end) => [end, end]) : [];
  const plot: Plot.PlotOptions = {
    width: WIDTH,
    height: 280,
    marginLeft: 52,
    grid: true,
    inset: 6,
    x: {
      label: `Cutoff under “${clipped(baseline.name)}”`,
      labelAnchor: "center",
      labelArrow: false,
      ticks: 5,
    },
    y: { label: `Cutoff under “${clipped(policy.name)}”`, labelArrow: false, ticks: 5 },
    marks: [
      Plot.line(diagonal, { stroke: "#8b939e" }),
      Plot.dot(distinct, { x: "before", y: "after", r: 2.5, fill: BETTER, fillOpacity: 0.55 }),
    ],
  };
  const caption =
    "Each dot is a full program; above the line, its cutoff rises. A new score can change the scale itself.";
  return [figure({ title: `Cutoffs under “${policy.name}”`, caption, plot })];
}
