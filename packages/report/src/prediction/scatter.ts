import { AdmError, type ColumnName, type Data, toTable } from "@adm/core";
import { checked, formatNumber, numbersOf, plural } from "@adm/core/authoring";
import { crossProduct, mean } from "@adm/core/numeric";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { axis, plotOptions, type PlotTitles, SIZE } from "./frame";

const MOST_POINTS = 50_000;

/** Options of {@link plotScatter}. */
export interface ScatterPlotOptions<Name extends string = string> extends PlotTitles {
  /** The column on the horizontal axis. */
  readonly x: Name;
  /** The column on the vertical axis. */
  readonly y: Name;
}

/**
 * Two columns against each other with their least-squares line, as for school averages in two years.
 * Each dot shows one row, so publish it for aggregates only.
 *
 * @example
 * plotScatter(schools, { x: "pastExam", y: "exam" });
 */
export function plotScatter<D extends Data>(
  data: D,
  options: ScatterPlotOptions<ColumnName<D>>,
): Figure {
  const { title, caption, x, y } = checked(
    plotOptions({ x: v.string(), y: v.string() }),
    options,
    "plotScatter",
  );
  const table = toTable(data, { only: [x, y] });
  if (table.rowCount > MOST_POINTS) {
    const message = `plotScatter: it draws at most ${plural(MOST_POINTS, "row")}. Summarize or sample them first.`;
    throw new AdmError("limit-exceeded", message);
  }
  const all = [numbersOf(table, x), numbersOf(table, y)];
  const [xs, ys] = all.map((values) =>
    values.filter((_, row) => Number.isFinite(all[0][row] + all[1][row])),
  );
  const [xx, xy, , yy] = crossProduct([xs, ys], { centers: [mean(xs), mean(ys)] });
  const correlation = xy / Math.sqrt(xx * yy);
  const hasLine = Number.isFinite(correlation);
  const blank = table.rowCount - xs.length;
  const facts = [
    plural(xs.length, "point"),
    hasLine && `correlation ${formatNumber(correlation, 2)}`,
    blank > 0 && `${plural(blank, "row")} with blanks left out`,
  ];
  const plot: Plot.PlotOptions = {
    ...SIZE,
    x: axis(x, { nice: true }),
    y: axis(y, { grid: true, nice: true }),
    marks: [
      Plot.dot(xs, { x: xs, y: ys, r: 2.5, fill: PALETTE[0], fillOpacity: 0.55 }),
      hasLine ? Plot.linearRegressionY(xs, { x: xs, y: ys, ci: 0, strokeDasharray: "5 4" }) : null,
    ],
  };
  const described = [caption, `${facts.filter(Boolean).join("; ")}.`].filter(Boolean).join(" ");
  return figure({ title: title ?? `${y} against ${x}`, caption: described, plot });
}
