import { AdmError, type ColumnName, type Data, toTable } from "@adm/core";
import { checked, numbersOf, optionsSchema, plural, quote } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";

const MOST_BARS = 500;

/** Options of {@link plotCountDistribution}. */
export interface CountDistributionOptions<Name extends string = string> {
  /** The column of counts. */
  readonly outcome: Name;
  /** Replaces the usual title. */
  readonly title?: string;
}

/** The share of rows at each value of a count, with the zeros set apart. */
export function plotCountDistribution<D extends Data>(
  data: D,
  options: CountDistributionOptions<ColumnName<D>>,
): Figure {
  const caller = "plotCountDistribution";
  const { outcome, title } = checked(
    optionsSchema({ outcome: v.string(), title: v.optional(v.string()) }),
    options,
    caller,
  );
  const all = numbersOf(toTable(data, { only: [outcome] }), outcome);
  const values = all.filter(Number.isFinite);
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (counts.size === 0 || counts.size > MOST_BARS) {
    const message = `${quote(outcome)} has ${plural(counts.size, "different value")}, and the plot takes 1 to ${MOST_BARS}.`;
    throw new AdmError(
      counts.size === 0 ? "invalid-data" : "limit-exceeded",
      `${caller}: ${message}`,
    );
  }
  const seen = [...counts.keys()]
    .filter((value) => (counts.get(value) ?? 0) >= FEWEST_PEOPLE)
    .sort((a, b) => a - b);
  const few =
    seen.length < counts.size
      ? ` Values that fewer than ${FEWEST_PEOPLE} rows have are not drawn.`
      : "";
  const step = seen.length > 1 ? Math.min(...seen.slice(1).map((value, k) => value - seen[k])) : 1;
  const zeros = (100 * (counts.get(0) ?? 0)) / values.length;
  const missing =
    all.length > values.length
      ? ` ${plural(all.length - values.length, "row")} without a value left out.`
      : "";
  const fewSteps = (seen[seen.length - 1] - seen[0]) / step <= 20;
  return figure({
    title: title ?? `Distribution of ${outcome}`,
    caption: `${plural(values.length, "row")}, of which ${zeros.toFixed(0)}% are 0.${missing}${few}`,
    plot: {
      width: 480,
      height: 300,
      x: { label: outcome, ticks: fewSteps ? seen : undefined },
      y: { label: "Share of rows", tickFormat: "~%", grid: true },
      marks: [
        Plot.rectY(seen, {
          x1: (value: number) => value - 0.42 * step,
          x2: (value: number) => value + 0.42 * step,
          y: (value: number) => (counts.get(value) ?? 0) / values.length,
          fill: (value: number) => PALETTE[value === 0 ? 1 : 0],
        }),
        Plot.ruleY([0]),
      ],
    },
  });
}
