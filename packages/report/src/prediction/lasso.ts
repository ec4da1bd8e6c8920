import type { LassoResult } from "@adm/core";
import { checked } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { axis, distinct, plotOptions, type PlotTitles, type Row, rowsOf, SIZE } from "./frame";

const MOST_TERMS = 8;

/** Options of {@link plotLasso}. */
export interface LassoPlotOptions extends PlotTitles {
  /** The cross-validated error, which is the default where there is one, or the first terms to enter. */
  readonly show?: "error" | "coefficients";
}

function errorMarks(path: readonly Row[]): Plot.PlotOptions {
  const bound = (sign: number) => (row: Row) => Number(row.mse) + sign * Number(row.standardError);
  return {
    y: axis("Cross-validated mean squared error", { grid: true, nice: true }),
    marks: [
      Plot.areaY(path, {
        x: "lambda",
        y1: bound(-1),
        y2: bound(1),
        fill: PALETTE[0],
        fillOpacity: 0.2,
      }),
      Plot.line(path, { x: "lambda", y: "mse", stroke: PALETTE[0], strokeWidth: 2 }),
    ],
  };
}

function coefficientMarks(path: readonly Row[], entered: readonly Row[]): Plot.PlotOptions {
  const terms = distinct(entered, "term").slice(0, MOST_TERMS);
  const lines = terms.flatMap((term) => {
    const estimates = new Map(
      entered.filter((row) => row.term === term).map((row) => [row.lambda, row.estimate]),
    );
    return path.map(({ lambda }) => ({ term, lambda, estimate: estimates.get(lambda) ?? 0 }));
  });
  return {
    y: axis("Coefficient", { grid: true, nice: true }),
    color: { type: "categorical", domain: terms, legend: true },
    marks: [
      Plot.ruleY([0]),
      Plot.line(lines, { x: "lambda", y: "estimate", stroke: "term", strokeWidth: 2 }),
    ],
  };
}

/** A lasso along its penalties, with a dashed line at the one that it uses. */
export function plotLasso(fit: LassoResult, options: LassoPlotOptions = {}): Figure {
  const schema = plotOptions({ show: v.optional(v.picklist(["error", "coefficients"])) });
  const { title, caption, show } = checked(schema, options, "plotLasso");
  const path = rowsOf(fit?.path, "plotLasso", "lasso").filter(({ lambda }) => Number(lambda) > 0);
  const showsError = show !== "coefficients" && fit.path.columnNames.includes("mse");
  const { marks, ...scales } = showsError
    ? errorMarks(path)
    : coefficientMarks(
        path,
        fit.coefficientPath.toRows().filter(({ term }) => !fit.withheld?.includes(term)),
      );
  const chosen = Plot.ruleX(fit.lambda > 0 ? [fit.lambda] : [], { strokeDasharray: "5 4" });
  const x = axis("Penalty", { type: "log", reverse: true, tickFormat: "~g", ticks: 4 });
  const plot = { ...SIZE, ...scales, x, marks: [marks, chosen] };
  return figure({
    title: title ?? (showsError ? "Error by penalty" : "Coefficients by penalty"),
    caption,
    plot,
  });
}
