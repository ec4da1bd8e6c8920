import type { AuditResult, ComparisonResult, DensityResult } from "@adm/core";
import { checked } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure } from "../figure";
import {
  axis,
  choose,
  chooseGroups,
  distinct,
  plotOptions,
  type PlotTitles,
  type Row,
  rowsOf,
  SIZE,
} from "./frame";

const LABELS = { error: "Predicted less actual score", rankShift: "Predicted less actual rank" };

/** Options of {@link plotDensity} and {@link plotModelErrors}. */
export interface DensityPlotOptions extends PlotTitles {
  /** The groups or models to draw, in this order; all by default. */
  readonly only?: readonly string[];
}

/** Options of {@link plotGroupErrors}. */
export interface GroupErrorsPlotOptions extends DensityPlotOptions {
  /** One of the audit's variables; the first by default. */
  readonly variable?: string;
  /** `"error"` by default. */
  readonly measure?: "error" | "rankShift";
}

function curves(
  rows: readonly Row[],
  by: string,
  groups: string[],
  label: string,
  behind: Plot.Markish,
): Plot.PlotOptions {
  const drawn = rows.filter((row) => groups.includes(String(row[by])));
  return {
    ...SIZE,
    x: axis(label),
    y: axis("Density", { grid: true }),
    color: { type: "categorical", domain: groups, legend: groups.length > 1 },
    marks: [
      behind,
      Plot.ruleY([0]),
      Plot.line(drawn, { x: "x", y: "density", stroke: by, strokeWidth: 2 }),
    ],
  };
}

function zeroLine(): Plot.Markish {
  return Plot.ruleX([0], { stroke: "#888", strokeDasharray: "3 3" });
}

/** The curves of `kernelDensity`. A single curve is drawn over its histogram. */
export function plotDensity(density: DensityResult, options: DensityPlotOptions = {}): Figure {
  const caller = "plotDensity";
  const { title, caption, only } = checked(
    plotOptions({ only: v.optional(v.array(v.string())) }),
    options,
    caller,
  );
  const rows = rowsOf(density?.shown?.curves, caller, "kernelDensity");
  const groups = chooseGroups(only, distinct(rows, "group"), caller);
  const bins =
    groups.length === 1
      ? density.shown.bins.toRows().filter(({ group }) => group === groups[0])
      : [];
  const histogram = Plot.rectY(bins, {
    x1: "from",
    x2: "to",
    y: "density",
    fill: "#d5dde6",
    inset: 0.3,
  });
  const plot = curves(rows, "group", groups, density.column, histogram);
  return figure({ title: title ?? `Distribution of ${density.column}`, caption, plot });
}

/**
 * The density of the error, or of the rank shift, in each group of an audit. A curve that lies to
 * the right belongs to a group that the predictions favor.
 *
 * @example
 * plotGroupErrors(audit, { variable: "gender", measure: "rankShift" }).svg;
 */
export function plotGroupErrors(audit: AuditResult, options: GroupErrorsPlotOptions = {}): Figure {
  const caller = "plotGroupErrors";
  const schema = plotOptions({
    only: v.optional(v.array(v.string())),
    variable: v.optional(v.string()),
    measure: v.optional(v.picklist(["error", "rankShift"]), "error"),
  });
  const { title, caption, only, measure, variable: wanted } = checked(schema, options, caller);
  const all = rowsOf(audit?.shown?.densities, caller, "auditGroups");
  const variable = choose(wanted, distinct(all, "variable"), caller);
  const rows = all.filter((row) => row.variable === variable && row.measure === measure);
  const plot = curves(
    rows,
    "group",
    chooseGroups(only, distinct(rows, "group"), caller),
    LABELS[measure],
    zeroLine(),
  );
  return figure({ title: title ?? `${LABELS[measure]}, by ${variable}`, caption, plot });
}

/** The density of each model's out-of-sample error, from `compareModels`. */
export function plotModelErrors(
  comparison: ComparisonResult,
  options: DensityPlotOptions = {},
): Figure {
  const caller = "plotModelErrors";
  const { title, caption, only } = checked(
    plotOptions({ only: v.optional(v.array(v.string())) }),
    options,
    caller,
  );
  const rows = rowsOf(comparison?.table && comparison.densities, caller, "compareModels");
  const plot = curves(
    rows,
    "model",
    chooseGroups(only, distinct(rows, "model"), caller),
    LABELS.error,
    zeroLine(),
  );
  return figure({ title: title ?? `${LABELS.error}, by model`, caption, plot });
}
