import { AdmError, type Cell, type CountQuantileResult, type ProfileChoice } from "@adm/core";
import { checked, oneOrMany, optionsSchema } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure } from "../figure";

/** Options of {@link plotQuantileProfiles}. */
export interface QuantileProfilesOptions extends ProfileChoice {
  /** Draws the smooth quantiles of the jittered count, as the paper does, in place of the counts' steps. */
  readonly jittered?: boolean;
  /** Replaces the usual title. */
  readonly title?: string;
}

/** Options of {@link plotHurdle}. */
export interface HurdlePlotOptions extends Pick<ProfileChoice, "values" | "at"> {
  /** The input to vary, or several on one scale, which get a line each. */
  readonly vary: string | readonly string[];
  /** Replaces the usual title. */
  readonly title?: string;
}

/** Lines for a measurement, and dots for a few separate values. */
function curves(
  rows: Record<string, unknown>[],
  y: string,
  series: (row: Record<string, unknown>) => string,
  steps = false,
): Pick<Plot.PlotOptions, "marks" | "color"> & { x: Plot.ScaleOptions } {
  const values = [...new Set(rows.map(({ value }) => value))];
  const separate = values.length <= 2 || values.some((value) => typeof value === "string");
  const line = { x: "value", y, stroke: series, z: series };
  return {
    x: separate ? { type: "point", domain: values } : {},
    color: { legend: true, domain: [...new Set(rows.map(series))] },
    marks: [
      Plot.ruleY([0]),
      Plot.line(
        rows,
        separate
          ? { ...line, strokeOpacity: 0.3 }
          : { ...line, strokeWidth: 2, curve: steps ? "step" : "linear" },
      ),
      separate ? Plot.dot(rows, { x: "value", y, fill: series, r: 4.5 }) : null,
    ],
  };
}

/** The profiles, less those at a level of under 5 rows, which would be those people's own outcomes. */
function shownProfiles(fit: CountQuantileResult, choice: ProfileChoice): Record<string, Cell>[] {
  const { withheld = [] } = fit;
  if (withheld.includes("(Intercept)")) {
    const message =
      'The baseline of this fit rests on fewer than 5 rows. Merge rare levels with "pool".';
    throw new AdmError("privacy", message);
  }
  const termOf = (value: Cell): string => (value === 1 ? choice.vary : `${choice.vary}[${value}]`);
  return fit
    .profiles(choice)
    .toRows()
    .filter(({ value }) => !withheld.includes(termOf(value)));
}

/** Predicted quantiles of the baseline person as one input varies, a line for each level. */
export function plotQuantileProfiles(
  fit: CountQuantileResult,
  options: QuantileProfilesOptions,
): Figure {
  const passed = v.optional(v.unknown());
  const schema = optionsSchema({
    vary: v.string(),
    values: passed,
    at: passed,
    tau: passed,
    given: passed,
    jittered: v.optional(v.boolean()),
    title: v.optional(v.string()),
  });
  const { jittered, title, ...choice } = checked(schema, options, "plotQuantileProfiles");
  const rows = shownProfiles(fit, choice as ProfileChoice);
  const { x, ...drawn } = curves(
    rows,
    jittered ? "jitteredQuantile" : "quantile",
    ({ tau }) => `τ = ${String(tau)}`,
    !jittered,
  );
  const among = choice.given ? " Among those above 0." : "";
  return figure({
    title: title ?? `Quantiles of ${fit.outcome} by ${choice.vary}`,
    caption: `The other inputs are at the baseline.${among}${jittered ? " Quantiles of the jittered count." : ""}`,
    plot: {
      width: 480,
      height: 320,
      ...drawn,
      x: { ...x, label: choice.vary },
      y: { label: fit.outcome, grid: true, nice: true },
    },
  });
}

/** The baseline person's chance of a count above 0, as inputs vary one at a time. */
export function plotHurdle(fit: CountQuantileResult, options: HurdlePlotOptions): Figure {
  const passed = v.optional(v.unknown());
  const schema = optionsSchema({
    vary: v.pipe(oneOrMany(v.string()), v.minLength(1)),
    values: passed,
    at: passed,
    title: v.optional(v.string()),
  });
  const { vary, title } = checked(schema, options, "plotHurdle");
  if (!("zero" in fit))
    throw new AdmError("invalid-option", "plotHurdle: it takes the result of hurdleQuantiles.");
  const { values, at } = options;
  const rows = vary.flatMap((input) => shownProfiles(fit, { vary: input, values, at, tau: 0.5 }));
  const { x, ...drawn } = curves(rows, "probabilityPositive", ({ input }) => String(input));
  return figure({
    title: title ?? `Chance that ${fit.outcome} is above 0`,
    caption: "The other inputs are at the baseline.",
    plot: {
      width: 480,
      height: 320,
      marginLeft: 48,
      ...drawn,
      x: { ...x, label: vary.join(", ") },
      y: { label: "Chance", domain: [0, 1], tickFormat: "~%", grid: true },
    },
  });
}
