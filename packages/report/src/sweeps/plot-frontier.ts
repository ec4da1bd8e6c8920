import type { Cell, FrontierAxis, FrontierResult } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { measureAxis } from "./measures";

const MOST_LABELS = 8;
const KINDS = ["on the frontier", "beaten by another", "baseline"];

/** Options of {@link plotFrontier}. */
export interface PlotFrontierOptions {
  /** The plot's heading. */
  readonly title?: string;
}

function axisOf({ measure, label, better }: FrontierAxis): ReturnType<typeof measureAxis> {
  return measureAxis(measure, `${label} (${better} is better)`);
}

/**
 * Each policy of a sweep by two aims, with a line through those that no other beats.
 *
 * @example
 * plotFrontier(findFrontier(sweep, { x: { measure: "losers" }, y: { measure: "credits" } })).svg;
 */
export function plotFrontier(frontier: FrontierResult, options: PlotFrontierOptions = {}): Figure {
  const { title } = checked(
    optionsSchema({ title: v.optional(v.string()) }),
    options,
    "plotFrontier",
  );
  const { parameters, x, y } = frontier;
  const rows = frontier.table.toRows();
  const efficient = rows.filter((row) => row.efficient).sort((a, b) => Number(a.x) - Number(b.x));
  const every = Math.ceil(efficient.length / MOST_LABELS);
  const kindOf = (row: Record<string, Cell>): string => KINDS[row.efficient ? 0 : 1];
  const at = { x: "x", y: "y" };
  return figure({
    title: title ?? "The frontier between two aims",
    caption: `Internal: exact figures. Labels give ${parameters.join(", ")}.`,
    plot: {
      height: 400,
      marginLeft: 60,
      inset: 24,
      x: { ...axisOf(x), labelArrow: "none" },
      y: { ...axisOf(y), labelArrow: "none" },
      color: { domain: KINDS, range: [PALETTE[0], "#b5bcc6", PALETTE[1]], legend: true },
      marks: [
        Plot.line(efficient, { ...at, stroke: PALETTE[0] }),
        Plot.dot(rows, { ...at, fill: kindOf, r: 4, sort: "efficient" }),
        Plot.dot([{ x: x.baseline, y: y.baseline }], {
          ...at,
          stroke: () => KINDS[2],
          strokeWidth: 2,
          r: 8,
        }),
        Plot.text(
          efficient.filter((_, i) => i % every === 0),
          {
            ...at,
            text: (row: Record<string, Cell>) => parameters.map((name) => row[name]).join(", "),
            // On the side of the better values, where no point lies.
            textAnchor: x.better === "higher" ? "start" : "end",
            dx: x.better === "higher" ? 7 : -7,
            dy: y.better === "higher" ? -11 : 11,
          },
        ),
      ],
    },
  });
}
