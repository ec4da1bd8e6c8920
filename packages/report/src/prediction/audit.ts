import type { AuditResult, ErrorMeasure } from "@adm/core";
import { checked } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { clipped } from "../figure/legend";
import {
  axis,
  choose,
  distinct,
  plotOptions,
  type PlotTitles,
  type Row,
  rowsOf,
  SIZE,
} from "./frame";

const LABELS: Record<ErrorMeasure, string> = {
  error: "Mean error",
  absoluteError: "Mean absolute error",
  rankShift: "Mean rank shift",
  absoluteRankShift: "Mean absolute rank shift",
};

/** Options of {@link plotGaps}. */
export interface GapsPlotOptions extends PlotTitles {
  /** `"rankShift"` by default. */
  readonly measure?: ErrorMeasure;
}

/** Each group's gap to its baseline in one measure of an audit, with its interval. */
export function plotGaps(audit: AuditResult, options: GapsPlotOptions = {}): Figure {
  const measures = Object.keys(LABELS) as ErrorMeasure[];
  const schema = plotOptions({ measure: v.optional(v.picklist(measures), "rankShift") });
  const { title, caption, measure } = checked(schema, options, "plotGaps");
  const rows = rowsOf(audit?.shown?.gaps, "plotGaps", "auditGroups").filter(
    (row) => row.measure === measure,
  );
  const labels = rows.map(
    (row) =>
      `${clipped(String(row.variable))}: ${clipped(String(row.group))} less ${clipped(String(row.baseline))}`,
  );
  const y = (_: Row, at: number): number => at;
  const marginLeft = 14 + 6.6 * labels.reduce((most, label) => Math.max(most, label.length), 0);
  const plot: Plot.PlotOptions = {
    ...SIZE,
    width: marginLeft + 300,
    height: 62 + 26 * rows.length,
    marginLeft,
    x: axis(`${LABELS[measure]}, against the baseline`, { grid: true, nice: true, ticks: 5 }),
    y: {
      type: "point",
      domain: [...rows.keys()],
      tickFormat: (at: number) => labels[at],
      tickSize: 0,
      label: null,
    },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(rows, { y, x1: "lower", x2: "upper", stroke: PALETTE[0], strokeWidth: 2 }),
      Plot.dot(rows, { y, x: "estimate", fill: PALETTE[0], r: 4 }),
    ],
  };
  return figure({ title: title ?? "Gaps between groups", caption, plot });
}

/** Options of {@link plotTransitions}. */
export interface TransitionsPlotOptions extends PlotTitles {
  /** One of the audit's variables; everyone by default. */
  readonly variable?: string;
  /** One of its groups; the first by default. */
  readonly group?: string;
}

/** The percentage of a group in each pair of actual and predicted quartiles. */
export function plotTransitions(audit: AuditResult, options: TransitionsPlotOptions = {}): Figure {
  const caller = "plotTransitions";
  const settings = checked(
    plotOptions({ variable: v.optional(v.string()), group: v.optional(v.string()) }),
    options,
    caller,
  );
  const all = rowsOf(audit?.shown?.transitions, caller, "auditGroups");
  const owner = all.find((row) => row.group === settings.group)?.variable;
  const variable = choose(
    settings.variable ?? (owner ? String(owner) : undefined),
    distinct(all, "variable"),
    caller,
  );
  const ofVariable = all.filter((row) => row.variable === variable);
  const group = choose(settings.group, distinct(ofVariable, "group"), caller);
  const rows = ofVariable.filter((row) => row.group === group);
  const classes = Math.sqrt(rows.length);
  const name = classes === 4 ? "quartile" : "class";
  const darkest = Math.max(...rows.map((row) => Number(row.share)));
  const side = Math.max(300, 34 * classes);
  const place = { x: "predicted", y: "actual" };
  const plot: Plot.PlotOptions = {
    ...SIZE,
    width: side + 60,
    height: side + 20,
    x: axis(`Predicted ${name}`, { type: "band", tickSize: 0 }),
    y: axis(`Actual ${name}`, { type: "band", tickSize: 0, reverse: true }),
    color: { type: "linear", scheme: "blues", domain: [0, darkest] },
    marks: [
      Plot.cell(rows, { ...place, fill: "share" }),
      Plot.text(rows, {
        ...place,
        text: (row: Row) => `${(100 * Number(row.share)).toFixed(1)}%`,
        fill: (row: Row) => (Number(row.share) > 0.62 * darkest ? "#ffffff" : "#000000"),
      }),
    ],
  };
  const who = variable === "all" ? "everyone" : `${variable} ${group}`;
  return figure({
    title: settings.title ?? `From actual to predicted ${name}: ${who}`,
    caption: settings.caption,
    plot,
  });
}
