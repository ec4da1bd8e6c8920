import type { Cell, SweepResult, Table } from "@adm/core";
import { checked, columnOf, optionsSchema, requireKnown } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure } from "../figure";
import { measureAxis } from "./measures";

type Row = Record<string, Cell>;

const EVERYONE = "everyone";

/** Options of {@link plotSweep}. */
export interface PlotSweepOptions {
  /** A column of the sweep's table; `"placedShare"` by default. */
  readonly measure?: string;
  /** Draws a line for each of this grouping's groups, and not one for everyone. */
  readonly grouping?: string;
  /** The parameter along the horizontal axis; the first by default. The others make panels. */
  readonly parameter?: string;
  /** The plot's heading. */
  readonly title?: string;
}

function rowsOf(table: Table, grouping: string | undefined): Row[] {
  return table
    .toRows()
    .filter(
      (row) => row.grouping === (grouping ?? null) && Number(row.applicants) >= FEWEST_PEOPLE,
    );
}

/**
 * One measure against a parameter of a sweep, for everyone or by group, with the baseline dashed.
 * Groups of fewer than 5 are left out, but the figures are exact: the plot is for the analyst.
 *
 * @example
 * plotSweep(sweep, { measure: "placedShare", grouping: "income" }).svg;
 */
export function plotSweep(sweep: SweepResult, options: PlotSweepOptions = {}): Figure {
  const text = v.optional(v.string());
  const schema = optionsSchema({ measure: text, grouping: text, parameter: text, title: text });
  const {
    measure = "placedShare",
    grouping,
    parameter = sweep.parameters[0],
    title,
  } = checked(schema, options, "plotSweep");
  columnOf(sweep.baseline, measure);
  requireKnown("plotSweep: the sweep has no parameter", [parameter], sweep.parameters);
  const groupings = sweep.baseline
    .toRows()
    .flatMap((row) => (row.grouping === null ? [] : [String(row.grouping)]));
  if (grouping !== undefined)
    requireKnown("plotSweep: the sweep has no grouping", [grouping], [...new Set(groupings)]);

  const others = sweep.parameters.filter((name) => name !== parameter);
  const panelOf = (row: Row): string => others.map((name) => `${name} = ${row[name]}`).join(", ");
  const rows = rowsOf(sweep.table, grouping);
  const panels = [...new Set(rows.map(panelOf))];
  const fy = others.length > 0 ? panelOf : undefined;
  const [x, y, group] = [
    (row: Row) => row[parameter],
    (row: Row) => row[measure],
    (row: Row) => row.level ?? EVERYONE,
  ];
  const axis = measureAxis(measure);
  return figure({
    title: title ?? `${axis.label} as ${parameter} varies`,
    caption: "Internal: exact figures. A dashed line marks the baseline.",
    plot: {
      height: others.length > 0 ? 70 + 170 * panels.length : 360,
      marginLeft: 60,
      x: { label: parameter },
      y: axis,
      ...(fy && { fy: { domain: panels, axis: null, padding: 0.15 } }),
      color: {
        type: "categorical",
        domain: [...new Set(rows.map(group))],
        legend: grouping !== undefined,
      },
      marks: [
        Plot.ruleY(rowsOf(sweep.baseline, grouping), { y, stroke: group, strokeDasharray: "4 4" }),
        Plot.line(rows, { x, y, fy, stroke: group, strokeWidth: 2, sort: x }),
        Plot.dot(rows, { x, y, fy, fill: group, r: 2.5 }),
        fy &&
          Plot.text(panels, {
            fy: (panel: string) => panel,
            frameAnchor: "top-right",
            dy: -14,
            fontWeight: "bold",
          }),
      ],
    },
  });
}
