import { AdmError, type QuantileResult } from "@adm/core";
import { checked, optionsSchema, quote, unknownName } from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { distinct } from "../prediction/frame";

/** Options of {@link plotQuantileEffects}. */
export interface QuantileEffectsOptions {
  /** The term to draw, as the fit's `tidy()` or `partialEffects()` names it. */
  readonly term: string;
  /** Its coefficient (the default), or for a count model its partial effect on the outcome's scale. */
  readonly show?: "coefficient" | "partial-effect";
  /** The confidence level of the band; 0.95 by default. */
  readonly level?: number;
  /** Replaces the usual title. */
  readonly title?: string;
}

/** One term's estimate across the quantile levels, with its pointwise confidence band. */
export function plotQuantileEffects(fit: QuantileResult, options: QuantileEffectsOptions): Figure {
  const caller = "plotQuantileEffects";
  const schema = optionsSchema({
    term: v.string(),
    show: v.optional(v.picklist(["coefficient", "partial-effect"]), "coefficient"),
    level: levelOption(),
    title: v.optional(v.string()),
  });
  const { term, show, level, title } = checked(schema, options, caller);
  const all = (
    show === "coefficient" ? fit.tidy({ level }) : fit.partialEffects?.({ level })
  )?.toRows();
  if (!all)
    throw new AdmError("invalid-option", `${caller}: only a model of counts has partial effects.`);
  if (fit.withheld?.includes(term)) {
    const message = `${caller}: ${quote(term)} rests on fewer than 5 rows. Merge rare levels with "pool".`;
    throw new AdmError("privacy", message);
  }
  const rows = all.filter((row) => row.term === term);
  if (rows.length === 0)
    throw unknownName(`${caller}: there is no term`, term, distinct(all, "term"));
  const band = { x: "tau", y1: "lower", y2: "upper" };
  const gaps = rows.some((row) => row.lower === null)
    ? " A level without a band has no standard error."
    : "";
  return figure({
    title: title ?? term,
    caption: `With its ${+(100 * level).toFixed(1)}% interval at each level.${gaps}`,
    plot: {
      width: 400,
      height: 250,
      marginLeft: 52,
      x: {
        label: "Quantile level τ",
        domain: [0, 1],
        ticks: [0, 0.25, 0.5, 0.75, 1],
        tickFormat: (tau: number) => String(tau),
      },
      y: {
        label: show === "coefficient" ? "Coefficient" : `Effect on ${fit.outcome}`,
        grid: true,
        nice: true,
        ticks: 5,
      },
      marks: [
        Plot.areaY(rows, { ...band, fill: PALETTE[0], fillOpacity: 0.15 }),
        Plot.ruleX(rows, { ...band, stroke: PALETTE[0], strokeOpacity: 0.4 }),
        Plot.ruleY([0]),
        Plot.line(rows, { x: "tau", y: "estimate", stroke: PALETTE[0], strokeWidth: 2 }),
        Plot.dot(rows, { x: "tau", y: "estimate", fill: PALETTE[0] }),
      ],
    },
  });
}
