import { AdmError, type Cell, type PerturbationResult } from "@adm/core";
import { checked, finiteNumber, optionsSchema, quote, suggest } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure } from "../figure";

type Row = Record<string, Cell>;

/** Options of {@link plotPerturbation}. */
export interface PerturbationPlotOptions {
  /** What to draw: the rank deviation (the default), or with a market the seats that change hands. */
  readonly measure?: "rankDeviation" | "seatsChanged";
  /** Replaces the usual title. */
  readonly title?: string;
}

/** Options of {@link plotRankShifts}. */
export interface RankShiftsOptions {
  /** A column of the result's groups, by default the first, or `"quartile"`. */
  readonly by?: string;
  /** The scenario; the first by default. */
  readonly scenario?: string;
  /** With several bias scales, they run along the axis and this is the noise; the least by default. */
  readonly sigma?: number;
  /** Replaces the usual title. */
  readonly title?: string;
}

function distinct(rows: readonly Row[], column: string): Cell[] {
  return [...new Set(rows.map((row) => row[column]))];
}

function noiseLabel({ scale, score }: PerturbationResult): string {
  return `Noise σ, in ${scale === "sd" ? "standard deviations" : "points"} of ${score}`;
}

function bandCaption({ level }: PerturbationResult): string {
  return `Bands hold ${+(100 * level).toFixed(1)}% of the replicates.`;
}

/** A line with its band for each series; a short one gets dots too. */
function bandedLines(
  rows: Row[],
  x: string,
  [y, y1, y2]: readonly string[],
  series: (row: Row) => string,
): Pick<Plot.PlotOptions, "color" | "marks"> {
  const domain = [...new Set(rows.map(series))];
  return {
    color: { legend: domain.length > 1, domain },
    marks: [
      Plot.ruleY([0]),
      Plot.areaY(rows, { x, y1, y2, z: series, fill: series, fillOpacity: 0.2 }),
      Plot.line(rows, { x, y, z: series, stroke: series, strokeWidth: 1.75 }),
      rows.length <= 15 * domain.length ? Plot.dot(rows, { x, y, fill: series, r: 2.5 }) : null,
    ],
  };
}

const points = (share: number): string => String(+(100 * share).toFixed(2));

/** How far ranks move, or how many seats change hands, as the noise grows, against the prediction's level. */
export function plotPerturbation(
  result: PerturbationResult,
  options: PerturbationPlotOptions = {},
): Figure {
  const schema = optionsSchema({
    measure: v.optional(v.picklist(["rankDeviation", "seatsChanged"]), "rankDeviation"),
    title: v.optional(v.string()),
  });
  const { measure, title } = checked(schema, options, "plotPerturbation");
  if (!result.table.columnNames.includes(measure))
    throw new AdmError(
      "invalid-option",
      'plotPerturbation: seats are counted only when perturbScores is given a "market".',
    );
  const seats = measure === "seatsChanged";
  const rows = result.table.toRows();
  const scaled = distinct(rows, "biasScale").length > 1;
  const series = ({ scenario, biasScale }: Row): string =>
    scaled ? `${scenario}, bias × ${biasScale}` : String(scenario);
  const { color, marks = [] } = bandedLines(
    rows,
    "sigma",
    seats ? [measure, "seatsLower", "seatsUpper"] : [measure, "lower", "upper"],
    series,
  );
  const predicted = [result.prediction?.[measure] ?? []].flat();
  return figure({
    title: title ?? (seats ? "Seats that change hands" : "How far ranks move"),
    caption:
      bandCaption(result) +
      (predicted.length > 0
        ? " Under the dashed line, the disrupted exam beats the prediction."
        : ""),
    plot: {
      width: 480,
      height: 320,
      marginLeft: seats ? 56 : 40,
      color,
      x: { label: noiseLabel(result), zero: true },
      y: {
        label: seats ? "Seats" : "Mean rank deviation, in percentiles",
        tickFormat: seats ? ",d" : points,
        grid: true,
        nice: true,
      },
      marks: [
        ...marks,
        Plot.ruleY(predicted, { strokeDasharray: "5 4" }),
        Plot.text(predicted, {
          y: (value: number) => value,
          text: () => "predicted scores",
          frameAnchor: "left",
          dx: 4,
          dy: -9,
        }),
      ],
    },
  });
}

function chosen(rows: Row[], column: string, wanted: Cell | undefined): Row[] {
  const known = distinct(rows, column);
  const value = wanted ?? known[0];
  if (known.includes(value)) return rows.filter((row) => row[column] === value);
  const message = `the result has no ${quote(value)} as its "${column}". ${suggest(String(value), known.map(String))}`;
  throw new AdmError("invalid-option", `plotRankShifts: ${message}`);
}

/** Which groups gain and lose rank, as the bias grows where it was varied, and else as the noise does. */
export function plotRankShifts(
  result: PerturbationResult,
  options: RankShiftsOptions = {},
): Figure {
  const text = v.optional(v.string());
  const schema = optionsSchema({
    by: text,
    scenario: text,
    sigma: v.optional(finiteNumber(0)),
    title: text,
  });
  const { by, scenario, sigma, title } = checked(schema, options, "plotRankShifts");
  const quartiles = result.shown.byQuartile
    .toRows()
    .map((row) => ({ ...row, by: "quartile", group: `quartile ${row.quartile}` }));
  let rows = chosen(
    chosen([...result.shown.byGroup.toRows(), ...quartiles], "by", by),
    "scenario",
    scenario,
  );
  const alongBias = distinct(rows, "biasScale").length > 1;
  if (alongBias || sigma !== undefined) rows = chosen(rows, "sigma", sigma);
  const lines = bandedLines(
    rows,
    alongBias ? "biasScale" : "sigma",
    ["rankShift", "shiftLower", "shiftUpper"],
    ({ group }) => String(group),
  );
  return figure({
    title: title ?? `Change in rank by ${rows[0].by}`,
    caption: `${alongBias ? `At σ = ${rows[0].sigma}. ` : ""}${bandCaption(result)}`,
    plot: {
      width: 480,
      height: 320,
      ...lines,
      x: { label: alongBias ? "Multiple of the bias" : noiseLabel(result) },
      y: {
        label: "Mean change in rank, in percentiles",
        tickFormat: points,
        grid: true,
        nice: true,
      },
    },
  });
}
