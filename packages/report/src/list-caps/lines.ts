import type { Cell } from "@adm/core";
import * as Plot from "@observablehq/plot";
import { PALETTE } from "../figure";
import { distinct, type Row } from "../prediction/frame";

/** Marks that draw `y` against `x`, with a line for each value of `series` if there is one. */
export function lines(
  rows: readonly Row[],
  x: string,
  y: string,
  { series, dots }: { series?: string; dots?: boolean } = {},
): Pick<Plot.PlotOptions, "marks" | "color"> {
  const label = (row: Row): Cell => String(row[series as string]);
  const stroke = series ? label : PALETTE[0];
  return {
    color: series
      ? { legend: true, type: "categorical", domain: distinct(rows, series) }
      : undefined,
    marks: [
      Plot.line(rows, { x, y, stroke, strokeWidth: 2 }),
      dots ? Plot.dot(rows, { x, y, fill: stroke, r: 3.5 }) : null,
    ],
  };
}

/** A bar for each whole number in `x`. */
export function bars(
  rows: readonly Row[],
  x: string,
  y: string,
  more: Plot.RectYOptions = {},
): Plot.Markish[] {
  const edge = (side: number) => (row: Row) => Number(row[x]) + 0.42 * side;
  return [
    Plot.rectY(rows, { x1: edge(-1), x2: edge(1), y, fill: PALETTE[0], ...more }),
    Plot.ruleY([0]),
  ];
}

/** Ticks at whole numbers only. */
export const WHOLE: Plot.ScaleOptions = {
  tickFormat: (value: number) => (Number.isInteger(value) ? String(value) : ""),
};
export const SHARE: Plot.ScaleOptions = { tickFormat: "~%", grid: true, zero: true, nice: true };
