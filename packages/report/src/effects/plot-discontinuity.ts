import { AdmError, type DiscontinuityResult } from "@adm/core";
import { checked, formatNumber, formatPercent } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { axis, plotOptions, type PlotTitles, type Row, rowsOf, SIZE } from "../prediction/frame";

const CALLER = "plotDiscontinuity";

/** Options of {@link plotDiscontinuity}. */
export interface DiscontinuityPlotOptions extends PlotTitles {
  /** The outcome (the default), the treatment of a fuzzy design, or the density of the scores. */
  readonly show?: "outcome" | "treatment" | "density";
}

interface View {
  readonly title: string;
  readonly caption: string;
  readonly label: string;
  readonly marks: Plot.Markish[];
}

function meansView(fit: DiscontinuityResult, bins: Row[], column: "outcome" | "treatment"): View {
  const name = fit[column];
  if (name === undefined)
    throw new AdmError("invalid-option", `${CALLER}: a sharp design has no treatment to show.`);
  const [estimate, low, high] = [fit.estimate, ...fit.interval].map((each) =>
    formatNumber(each, 3),
  );
  const subject = fit.treatment ? `The effect of ${fit.treatment}` : "The jump";
  const effect = `${subject} is ${estimate} (${formatPercent(fit.level)} robust interval ${low} to ${high}).`;
  const legend = "Dots are means in bins, and lines are the local fits within the bandwidth.";
  const position = { x: "score", y: column };
  return {
    title: `${name} by ${fit.score}`,
    caption: column === "outcome" ? `${legend} ${effect}` : legend,
    label: `Mean of ${name}`,
    marks: [
      Plot.dot(bins, { ...position, fill: PALETTE[0], r: 3.5, fillOpacity: 0.75 }),
      Plot.line(fit.curves.toRows(), {
        ...position,
        z: "side",
        stroke: PALETTE[1],
        strokeWidth: 2.5,
      }),
    ],
  };
}

function densityView({ score, cutoff, bunching }: DiscontinuityResult, bins: Row[]): View {
  const fill = (bin: Row): string => PALETTE[Number(bin.score) < cutoff ? 5 : 0];
  return {
    title: `The density of ${score}`,
    caption: bunching
      ? `A test of no bunching at the cutoff gives p = ${formatNumber(bunching.pValue, 2)}.`
      : "The scores take too few values to test for bunching.",
    label: "Density",
    marks: [
      Plot.rectY(bins, {
        x1: "from",
        x2: "to",
        y: "density",
        fill,
        insetLeft: 0.5,
        insetRight: 0.5,
      }),
      Plot.ruleY([0]),
    ],
  };
}

/**
 * A regression discontinuity: means in bins of the score, with the fit on each side of the cutoff.
 *
 * @example
 * plotDiscontinuity(fit).svg;
 * plotDiscontinuity(fit, { show: "density" }).svg;
 */
export function plotDiscontinuity(
  fit: DiscontinuityResult,
  options: DiscontinuityPlotOptions = {},
): Figure {
  const schema = plotOptions({
    show: v.optional(v.picklist(["outcome", "treatment", "density"]), "outcome"),
  });
  const { title, caption, show } = checked(schema, options, CALLER);
  const bins = rowsOf(fit?.bins, CALLER, "discontinuity");
  const view = show === "density" ? densityView(fit, bins) : meansView(fit, bins, show);
  return figure({
    title: title ?? view.title,
    caption: caption ?? view.caption,
    plot: {
      ...SIZE,
      x: axis(fit.score, { inset: 8 }),
      y: axis(view.label, { grid: true, nice: true }),
      marks: [...view.marks, Plot.ruleX([fit.cutoff], { strokeDasharray: "5 4" })],
    },
  });
}
