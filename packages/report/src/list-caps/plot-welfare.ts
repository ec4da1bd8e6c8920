import { AdmError, type ListCapResult, type PlacementValues } from "@adm/core";
import { checked, formatNumber, oneOrMany } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure, PALETTE } from "../figure";
import { axis, plotOptions, type PlotTitles, type Row, rowsOf, SIZE } from "../prediction/frame";
import { lines, SHARE, WHOLE } from "./lines";

const BANDS = "Band of national rank (1 is the best)";

/** Options of {@link plotGainsByRank}. */
export interface GainsByRankOptions extends PlotTitles {
  /** The caps to draw; by default all but the baseline. */
  readonly caps?: number | readonly number[];
}

/** Options of {@link plotWinnersByRank}. */
export interface WinnersByRankOptions extends PlotTitles {
  /** The cap to set against the baseline; by default the highest other one. */
  readonly cap?: number;
}

function capName(cap: unknown): string {
  return cap === Infinity ? "no cap" : `cap ${String(cap)}`;
}

function changeLabel({ unit }: ListCapResult): string {
  return `Change per applicant (${unit.name})`;
}

/** The rows by rank for some caps, or for all but the baseline. */
function bandsUnder(study: ListCapResult, caller: string, caps?: readonly number[]): Row[] {
  const rows = rowsOf(study?.byRank, caller, "listCapStudy");
  const unknown = caps?.find((cap) => !rows.some((row) => row.cap === cap));
  if (unknown !== undefined)
    throw new AdmError("invalid-option", `${caller}: the study has no cap of ${unknown}.`);
  return rows.filter(({ cap }) => (caps ? caps.includes(Number(cap)) : cap !== study.baseline));
}

/** The change in welfare under each cap, against the baseline, with its interval. Having no cap is drawn as a dashed level. */
export function plotWelfareByCap(study: ListCapResult, options: PlotTitles = {}): Figure {
  const { title = "Welfare by list cap", caption } = checked(
    plotOptions({}),
    options,
    "plotWelfareByCap",
  );
  const all = rowsOf(study?.welfare, "plotWelfareByCap", "listCapStudy");
  const [rows, free] = [
    all.filter(({ cap }) => cap !== Infinity),
    all.filter(({ cap }) => cap === Infinity),
  ];
  const unsettled = all.some(({ settled }) => settled === 0)
    ? " Under some caps, cutoffs did not settle."
    : "";
  return figure({
    title,
    caption: caption ?? `Against ${capName(study.baseline)}; higher is better.${unsettled}`,
    plot: {
      ...SIZE,
      x: axis("List cap", { ...WHOLE, zero: true }),
      y: axis(changeLabel(study), { grid: true, nice: true }),
      marks: [
        Plot.ruleY([0]),
        Plot.ruleY(free, { y: "change", strokeDasharray: "4 4", stroke: PALETTE[0] }),
        Plot.text(free, { y: "change", text: () => "no cap", frameAnchor: "left", dx: 4, dy: -8 }),
        study.welfare.columns.has("lower")
          ? Plot.ruleX(rows, { x: "cap", y1: "lower", y2: "upper", stroke: PALETTE[0] })
          : null,
        ...(lines(rows, "cap", "change", { dots: true }).marks ?? []),
      ],
    },
  });
}

/** Who gains and loses how much, by band of rank, with a line for each cap. */
export function plotGainsByRank(study: ListCapResult, options: GainsByRankOptions = {}): Figure {
  const caller = "plotGainsByRank";
  const {
    title = "Gains and losses by rank",
    caption,
    caps,
  } = checked(plotOptions({ caps: v.optional(oneOrMany(v.number())) }), options, caller);
  const rows = bandsUnder(study, caller, caps).map((row) => ({ ...row, cap: capName(row.cap) }));
  const { color, marks = [] } = lines(rows, "band", "change", { series: "cap", dots: true });
  return figure({
    title,
    caption: caption ?? `Against ${capName(study.baseline)}.`,
    plot: {
      ...SIZE,
      color,
      x: axis(BANDS, WHOLE),
      y: axis(changeLabel(study), { grid: true, nice: true }),
      marks: [Plot.ruleY([0]), ...marks],
    },
  });
}

/** The shares of winners and losers under one cap, by band of rank. */
export function plotWinnersByRank(
  study: ListCapResult,
  options: WinnersByRankOptions = {},
): Figure {
  const caller = "plotWinnersByRank";
  const given = checked(plotOptions({ cap: v.optional(v.number()) }), options, caller);
  const { cap = Number(bandsUnder(study, caller).at(-1)?.cap ?? study.baseline) } = given;
  const rows = bandsUnder(study, caller, [cap]).flatMap(({ band, winners, losers }) => [
    { band, side: "better off", share: winners },
    { band, side: "worse off", share: -Number(losers) },
  ]);
  return figure({
    title: given.title ?? "Winners and losers by rank",
    caption: given.caption ?? `With ${capName(cap)}, against ${capName(study.baseline)}.`,
    plot: {
      ...SIZE,
      color: { legend: true, domain: ["better off", "worse off"] },
      x: axis(BANDS, { type: "band" }),
      y: axis("Share of applicants", {
        ...SHARE,
        tickFormat: (share: number) => `${formatNumber(Math.abs(100 * share), 3)}%`,
      }),
      marks: [Plot.barY(rows, { x: "band", y: "share", fill: "side" }), Plot.ruleY([0])],
    },
  });
}

/** The utility of each year's placements, at one model's estimates. */
export function plotPlacementValues(values: PlacementValues, options: PlotTitles = {}): Figure {
  const caller = "plotPlacementValues";
  const { title = "Utility of the programs received", caption } = checked(
    plotOptions({}),
    options,
    caller,
  );
  const rows = rowsOf(values?.distribution, caller, "valuePlacements");
  const [first, ...later] = rowsOf(values.table, caller, "valuePlacements");
  const changes = later.map(
    ({ year, change }) =>
      `${year}: ${Number(change) > 0 ? "+" : ""}${formatNumber(Number(change), 3)} ${values.unit.name}`,
  );
  return figure({
    title,
    caption:
      caption ??
      (later.length > 0 ? `The mean against ${first.year}. ${changes.join("; ")}.` : undefined),
    plot: {
      ...SIZE,
      x: axis("Mean utility"),
      y: axis("Share of the placed", SHARE),
      ...lines(rows, "utility", "share", { series: "year" }),
    },
  });
}
