import { type Data, toTable } from "@adm/core";
import { checked, levelsOf, numbersOf, optionsSchema } from "@adm/core/authoring";
import { tally } from "@adm/core/numeric";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { type Figure, figure } from "../figure";

/** Options of {@link plotOfferedRanks}. */
export interface OfferedRanksOptions {
  /** The column of the groups to compare. */
  readonly by: string;
  /** The figure's heading. */
  readonly title?: string;
  /** A line below the heading. */
  readonly caption?: string;
}

/**
 * Which choice the offers of each group were for, as shares of the group's offers. This is Figure 1b of
 * Segal, George and Dimitrakakis, "Simulating University Application Data for Fair Matchings". It draws
 * counts as they are given, with the columns `rank` and `count`; a noisy count below 0 is drawn as 0.
 *
 * @example
 * plotOfferedRanks(summarize(offers, { count: "count" }, { by: ["gender", "rank"] }), { by: "gender" });
 */
export function plotOfferedRanks(counts: Data, options: OfferedRanksOptions): Figure {
  const schema = optionsSchema({
    by: v.string(),
    title: v.optional(v.string(), "The choice that was offered"),
    caption: v.optional(v.string()),
  });
  const { by, title, caption } = checked(schema, options, "plotOfferedRanks");
  const table = toTable(counts);
  const { codes, labels } = levelsOf(table, by);
  const ranks = numbersOf(table, "rank");
  const offers = numbersOf(table, "count").map((count, row) =>
    ranks[row] >= 1 && count > 0 ? count : 0,
  );
  const totals = tally(codes, labels.length, offers);
  const bars = Array.from(codes, (code, row) => ({
    group: labels[code],
    rank: ranks[row],
    share: offers[row] / totals[code],
  })).filter(({ rank, share }) => rank >= 1 && share >= 0);
  return figure({
    title,
    caption,
    plot: {
      width: 430,
      height: 300,
      marginBottom: 40,
      fx: { label: "Choice", padding: 0.15, axis: "bottom" },
      x: { axis: null, domain: labels, padding: 0 },
      y: { label: "Share of the group's offers", tickFormat: "%", grid: true },
      color: { domain: labels, legend: true },
      marks: [
        Plot.barY(bars, { fx: "rank", x: "group", y: "share", fill: "group" }),
        Plot.ruleY([0]),
      ],
    },
  });
}
