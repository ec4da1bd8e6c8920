import { AdmError, type ValueAddedResult } from "@adm/core";
import { checked, formatPercent, plural } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import * as Plot from "@observablehq/plot";
import { figure, type Figure, PALETTE } from "../figure";
import { axis, plotOptions, type PlotTitles, type Row, rowsOf, SIZE } from "../prediction/frame";

const CALLER = "plotValueAdded";
/** Up to this many groups are named, each on a line of its own. */
const MOST_NAMED = 40;
/** Past this many the lines merge, so groups at even steps of rank stand for all. */
const MOST_DRAWN = 400;
const VERDICTS = ["Below average", "Cannot be told from average", "Above average"];

function verdictOf({ lower, upper }: Row): string {
  return VERDICTS[Number(upper) < 0 ? 0 : Number(lower) > 0 ? 2 : 1];
}

function namedGroups(ranked: readonly Row[], label: string): Plot.PlotOptions {
  const names = ranked.map(({ group }) => String(group)).reverse();
  const marginLeft = 16 + 7 * Math.max(...names.map(({ length }) => length));
  return {
    width: 440 + marginLeft,
    height: 70 + 20 * names.length,
    marginLeft,
    marginTop: 12,
    x: axis(label, { grid: true, nice: true }),
    y: { type: "point", domain: names, label: null, tickSize: 0 },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(ranked, {
        y: "group",
        x1: "lower",
        x2: "upper",
        stroke: verdictOf,
        strokeWidth: 2,
      }),
      Plot.dot(ranked, { y: "group", x: "effect", fill: verdictOf, r: 4 }),
    ],
  };
}

function rankedGroups(ranked: readonly Row[], label: string, group: string): Plot.PlotOptions {
  const count = Math.min(MOST_DRAWN, ranked.length);
  const drawn = Array.from({ length: count }, (_, i) => {
    const at = Math.round((i * (ranked.length - 1)) / (count - 1));
    return { ...ranked[at], rank: at + 1 };
  });
  return {
    ...SIZE,
    width: 640,
    x: axis(`Rank of the ${group}, from the lowest`, { inset: 6 }),
    y: axis(label, { grid: true, nice: true }),
    marks: [
      Plot.ruleX(drawn, {
        x: "rank",
        y1: "lower",
        y2: "upper",
        stroke: verdictOf,
        strokeOpacity: 0.7,
      }),
      Plot.ruleY([0]),
      Plot.line(drawn, { x: "rank", y: "effect", strokeWidth: 2 }),
    ],
  };
}

/**
 * Each group's effect with its interval, in order of size. Groups of fewer than 5 rows are left out.
 *
 * @example
 * plotValueAdded(valueAdded(pupils, "score ~ gcsescore", { group: "school" })).svg;
 */
export function plotValueAdded(fit: ValueAddedResult, options: PlotTitles = {}): Figure {
  const { title, caption } = checked(plotOptions({}), options, CALLER);
  const ranked = rowsOf(fit?.groups, CALLER, "valueAdded")
    .filter(({ n }) => Number(n) >= FEWEST_PEOPLE)
    .sort((a, b) => Number(a.effect) - Number(b.effect));
  if (ranked.length === 0)
    throw new AdmError("privacy", `${CALLER}: no group has ${FEWEST_PEOPLE} rows or more.`);
  const [below, , above] = VERDICTS.map((verdict) =>
    ranked.filter((row) => verdictOf(row) === verdict).length.toLocaleString("en-US"),
  );
  const summary = [
    `Shrunken effects with ${formatPercent(fit.level)} intervals.`,
    `${plural(ranked.length, "group")} with ${FEWEST_PEOPLE} rows or more: ${above} clearly above average, ${below} clearly below.`,
    ranked.length > MOST_DRAWN
      ? `The plot draws ${MOST_DRAWN} of them, at even steps of rank.`
      : "",
  ];
  const label = `Added to ${fit.outcome}`;
  return figure({
    title: title ?? `Value added by ${fit.group}`,
    caption: caption ?? summary.join(" ").trim(),
    plot: {
      ...(ranked.length > MOST_NAMED
        ? rankedGroups(ranked, label, fit.group)
        : namedGroups(ranked, label)),
      color: {
        type: "categorical",
        domain: VERDICTS,
        range: [PALETTE[1], "#a0a6ad", PALETTE[0]],
        legend: true,
      },
    },
  });
}
