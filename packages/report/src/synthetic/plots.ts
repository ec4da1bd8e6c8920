import { AdmError, type SyntheticAssessment, type Table } from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import { type Figure, figure } from "../figure";
import { clipped } from "../figure/legend";

const WIDTH = 430;
const SIDES = { domain: ["real", "generated"], legend: true };

const MOST_EFFECTS = 24;

/** The measures of a policy in words. */
export const MEASURE_WORDS: Readonly<Record<string, string>> = {
  placed: "placed",
  firstChoice: "first choice",
  winners: "winners",
  losers: "losers",
};

/** A ring for each row's real value and a dot for its generated one, joined by a line. */
function sideBySide(
  rows: readonly { label: string; real: unknown; generated: unknown }[],
  x: Plot.ScaleOptions,
  width: number,
  labelLength: number,
): Plot.PlotOptions {
  const y = (_: unknown, row: number): number => row;
  const longest = Math.min(labelLength, Math.max(4, ...rows.map(({ label }) => label.length)));
  return {
    width,
    height: 60 + 19 * rows.length,
    marginTop: 6,
    marginLeft: 18 + 6.6 * longest,
    x: { grid: true, nice: true, zero: true, ticks: 5, insetLeft: 8, ...x },
    y: {
      type: "point",
      domain: [...rows.keys()],
      label: null,
      tickFormat: (row: number) => clipped(rows[row].label, labelLength),
    },
    color: SIDES,
    marks: [
      Plot.ruleX([0], { strokeOpacity: 0.4 }),
      Plot.ruleY(rows, { y, x1: "real", x2: "generated", strokeOpacity: 0.4 }),
      Plot.dot(rows, { y, x: "real", stroke: () => "real", r: 5.5, strokeWidth: 2 }),
      Plot.dot(rows, { y, x: "generated", fill: () => "generated", r: 3 }),
    ],
  };
}

/** Real against generated values, which agree on the diagonal. */
function diagonal(
  points: readonly object[],
  label: string,
  tickFormat?: string,
  fill?: string,
): Plot.PlotOptions {
  const values = points.flatMap((point) =>
    ["real", "generated"].map((side) => Reflect.get(point, side) ?? 0),
  );
  const domain = [
    values.reduce((a, b) => Math.min(a, b), 0),
    values.reduce((a, b) => Math.max(a, b), 0.1),
  ];
  const scale = { domain, nice: true, grid: true, ticks: 5, tickFormat, inset: 6 };
  return {
    width: WIDTH,
    height: 340,
    marginLeft: 46,
    x: { ...scale, label: `Real ${label}` },
    y: { ...scale, label: `Generated ${label}` },
    color: { legend: fill !== undefined },
    marks: [
      Plot.line(
        domain.map((end) => [end, end]),
        { strokeOpacity: 0.4 },
      ),
      Plot.dot(points, {
        x: "real",
        y: "generated",
        fill: fill ?? (() => "pair"),
        fillOpacity: 0.7,
        r: 3.5,
      }),
    ],
  };
}

function needed(table: Table | undefined, plot: string, option: string): Table {
  if (table) return table;
  throw new AdmError("invalid-option", `${plot} needs an assessment made with ${quote(option)}.`);
}

/** One column's distribution in the real and the generated data. */
export function plotColumnShape(
  { columns, distributions }: SyntheticAssessment,
  { column }: { readonly column: string },
): Figure {
  const found = columns.toRows().find((row) => row.column === column);
  if (!found) {
    const hint = suggest(String(column), columns.column("column") as string[]);
    throw new AdmError(
      "unknown-column",
      `plotColumnShape: ${quote(column)} was not compared. ${hint}`,
    );
  }
  const rows = distributions.toRows().filter((row) => row.column === column);
  return figure({
    title: column,
    caption: `Shape score ${Number(found.score).toFixed(3)}`,
    plot: sideBySide(
      rows.map(({ value, real, generated }) => ({ label: String(value), real, generated })),
      { label: "Share of rows", tickFormat: "%" },
      WIDTH,
      22,
    ),
  });
}

/** How strongly each pair of columns is related, in the real and the generated data. */
export function plotPairTrends({ pairs }: SyntheticAssessment): Figure {
  return figure({
    title: "Relations between columns",
    caption: "A dot for each pair: the correlation of two numbers, and Cramér's V otherwise.",
    plot: diagonal(pairs.toRows(), "association"),
  });
}

/** How far generated rows lie from the nearest training row, and from the nearest held-out row. */
export function plotNearestRecords({ closeness }: SyntheticAssessment): Figure {
  const rows = needed(closeness.distances, "plotNearestRecords", "holdout").toRows();
  return figure({
    title: "Distance to the nearest real row",
    caption: "A training curve to the left of the holdout's is a sign of copying.",
    plot: {
      width: WIDTH,
      height: 316,
      marginLeft: 46,
      x: { label: "Gower distance", zero: true, nice: true, ticks: 5, inset: 6 },
      y: { label: "Generated rows within it", domain: [0, 1], tickFormat: "%", grid: true },
      color: { domain: ["training", "holdout"], legend: true },
      marks: [
        Plot.line(rows, { x: "training", y: "share", stroke: () => "training", strokeWidth: 3 }),
        Plot.line(rows, {
          x: "holdout",
          y: "share",
          stroke: () => "holdout",
          strokeDasharray: "5 4",
          strokeWidth: 2,
        }),
      ],
    },
  });
}

/** Each policy's shares placed, with first choice, winning and losing, in the two populations. */
export function plotPolicyFidelity({ policies }: SyntheticAssessment): Figure {
  const rows = needed(policies?.table, "plotPolicyFidelity", "study").toRows();
  const points = rows.map((row) => ({ ...row, measure: MEASURE_WORDS[String(row.measure)] }));
  return figure({
    title: "The study's figures in both populations",
    caption: "A dot for each policy and group.",
    plot: diagonal(points, "share", "%", "measure"),
  });
}

/** The largest changes from the baseline in the real population, beside those in the generated one. */
export function plotPolicyEffects({ policies }: SyntheticAssessment): Figure {
  const rows = needed(policies?.table, "plotPolicyEffects", "study")
    .toRows()
    .filter(({ realChange }) => realChange !== null)
    .sort((a, b) => Math.abs(Number(b.realChange)) - Math.abs(Number(a.realChange)))
    .slice(0, MOST_EFFECTS)
    .map(({ policy, group, measure, realChange, generatedChange }) => ({
      label: `${clipped(String(policy), 16)}, ${clipped(String(group), 22)}, ${MEASURE_WORDS[String(measure)]}`,
      real: 100 * Number(realChange),
      generated: 100 * Number(generatedChange ?? NaN),
    }));
  return figure({
    title: "The largest effects in both populations",
    plot: sideBySide(rows, { label: "Change from the baseline, in points" }, 2 * WIDTH, 56),
  });
}
