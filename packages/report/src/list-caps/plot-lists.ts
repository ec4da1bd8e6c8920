import { AdmError, type ListComparison, type ListDescription, type Table } from "@adm/core";
import { checked, oneOrMany, requireKnown } from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import * as Plot from "@observablehq/plot";
import * as v from "valibot";
import { figure, type Figure } from "../figure";
import {
  axis,
  distinct,
  plotOptions,
  type PlotTitles,
  type Row,
  rowsOf,
  SIZE,
} from "../prediction/frame";
import { bars, lines, SHARE, WHOLE } from "./lines";

const LISTS = "describeLists or compareLists";
/** Past this many first choices, a grid's labels cannot be read. */
const MOST_FIRSTS = 15;

/** Options of {@link plotListProfile}. */
export interface ListProfileOptions extends PlotTitles {
  /** The column to follow down the lists; by default the first that was measured. */
  readonly variable?: string;
  /** The groups to draw, such as "short lists"; by default the thirds by rank, or actual and predicted. */
  readonly groups?: string | readonly string[];
}

/** Options of {@link plotSecondChoices}. */
export interface SecondChoicesOptions extends PlotTitles {
  /** `"major"` by default. */
  readonly dimension?: "major" | "school";
}

/** The rows that rest on enough applicants, and a caption that says so if some do not. */
function withoutFew(all: readonly Row[], caption?: string): { rows: Row[]; caption?: string } {
  const rows = all.filter(({ applicants }) => !applicants || Number(applicants) >= FEWEST_PEOPLE);
  return {
    rows,
    caption:
      rows.length < all.length
        ? `${caption ?? ""} Values that fewer than ${FEWEST_PEOPLE} applicants have are not drawn.`.trim()
        : caption,
  };
}

function only(
  rows: readonly Row[],
  column: string,
  wanted: readonly string[],
  caller: string,
): Row[] {
  requireKnown(`${caller}: there is no ${column}`, wanted, distinct(rows, column));
  return rows.filter((row) => wanted.includes(String(row[column])));
}

/** How many programs applicants list: in one year, predicted against actual, or for several years by name. */
export function plotListLengths(
  lists: ListDescription | ListComparison | Readonly<Record<string, ListDescription>>,
  options: PlotTitles = {},
): Figure {
  const caller = "plotListLengths";
  const { title = "Number of listings", ...given } = checked(plotOptions({}), options, caller);
  const read = (result: unknown): Row[] => rowsOf(Object(result).lengths, caller, LISTS);
  const all =
    "lengths" in Object(lists)
      ? read(lists)
      : Object.entries(Object(lists)).flatMap(([name, each]) =>
          read(each).map((row) => ({ ...row, lists: name })),
        );
  const { rows, caption } = withoutFew(all, given.caption);
  const panels = distinct(rows, "lists");
  const isSplit = "lists" in (rows[0] ?? {});
  return figure({
    title,
    caption,
    plot: {
      ...SIZE,
      height: 160 + 130 * panels.length,
      x: axis("Programs listed", WHOLE),
      y: axis("Share of applicants", { ...SHARE, ticks: 4 }),
      ...(isSplit && {
        fy: { domain: panels, axis: null, padding: 0.15 },
        color: { legend: true, domain: panels },
      }),
      marks: bars(rows, "length", "share", isSplit ? { fy: "lists", fill: "lists" } : {}),
    },
  });
}

/** The mean of a column, such as distance, selectivity or the chance of admission, by position on the list. */
export function plotListProfile(
  lists: ListDescription | ListComparison,
  options: ListProfileOptions = {},
): Figure {
  const caller = "plotListProfile";
  const schema = plotOptions({
    variable: v.optional(v.string()),
    groups: v.optional(oneOrMany(v.string())),
  });
  const given = checked(schema, options, caller);
  const all = rowsOf(lists?.profiles, caller, LISTS);
  if (all.length === 0)
    throw new AdmError(
      "invalid-option",
      `${caller}: no column was followed. Name some in "variables".`,
    );
  const { variable = String(all[0].variable) } = given;
  const own = only(all, "variable", [variable], caller);
  const thirds = distinct(own, "group").filter((group) => group.endsWith(" third"));
  const rows = only(
    own,
    "group",
    given.groups ?? (thirds.length > 0 ? thirds : distinct(own, "group")),
    caller,
  );
  return figure({
    title: given.title ?? `Mean ${variable} down the list`,
    caption: given.caption,
    plot: {
      ...SIZE,
      x: axis("Position on the list", WHOLE),
      y: axis(variable, { grid: true, zero: true, nice: true }),
      ...lines(rows, "position", "mean", { series: "group" }),
    },
  });
}

/** Which of their choices the placed applicants received. */
export function plotChoiceReceived(lists: ListDescription, options: PlotTitles = {}): Figure {
  const { title = "Choice received", ...given } = checked(
    plotOptions({}),
    options,
    "plotChoiceReceived",
  );
  const received = rowsOf(lists?.received, "plotChoiceReceived", "describeLists");
  const { rows, caption } = withoutFew(received, given.caption);
  const marks = bars(rows, "position", "share");
  return figure({
    title,
    caption,
    plot: {
      ...SIZE,
      x: axis("Position on the list", WHOLE),
      y: axis("Share of the placed", SHARE),
      marks,
    },
  });
}

/** The share left unplaced among those with lists of each length. */
export function plotUnplacedByLength(lists: ListDescription, options: PlotTitles = {}): Figure {
  const caller = "plotUnplacedByLength";
  const {
    title = "Unplaced, by length of list",
    caption = "A dot's area shows the share of applicants with that length.",
  } = checked(plotOptions({}), options, caller);
  const dots = Plot.dot(rowsOf(lists?.lengths, caller, "describeLists"), {
    x: "length",
    y: "unplaced",
    r: "share",
    fill: () => "",
    fillOpacity: 0.6,
  });
  return figure({
    title,
    caption,
    plot: {
      ...SIZE,
      marginRight: 28,
      x: axis("Programs listed", WHOLE),
      y: axis("Unplaced", SHARE),
      r: { range: [0, 16] },
      color: { type: "categorical" },
      marks: [Plot.ruleY([0]), dots],
    },
  });
}

/** The major or school of the second choice, for the most common first choices. */
export function plotSecondChoices(
  lists: ListDescription,
  options: SecondChoicesOptions = {},
): Figure {
  const caller = "plotSecondChoices";
  const { dimension, title, caption } = checked(
    plotOptions({ dimension: v.optional(v.picklist(["major", "school"]), "major") }),
    options,
    caller,
  );
  const all = rowsOf(
    lists?.nesting?.secondChoices,
    caller,
    "describeLists on programs with a major and a school",
  ).filter((row) => row.dimension === dimension);
  const size = new Map(all.map(({ first, applicants }) => [String(first), Number(applicants)]));
  const domain = [...size]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_FIRSTS)
    .map(([first]) => first);
  const rows = all.filter(
    ({ first, second }) => domain.includes(String(first)) && domain.includes(String(second)),
  );
  const same =
    (dimension === "major" ? lists.nesting?.sameMajor : lists.nesting?.sameSchool) ?? NaN;
  const margin = 30 + 7 * Math.min(24, Math.max(0, ...domain.map(({ length }) => length)));
  return figure({
    title: title ?? `Second choice of ${dimension}, by the first`,
    caption:
      caption ??
      `The two are the same for ${(100 * same).toFixed(0)}%. Cells of fewer than 5 people are blank.`,
    plot: {
      width: 520,
      height: 480,
      marginLeft: margin,
      marginBottom: margin,
      x: axis("Second choice", { domain, tickRotate: -60, type: "band" }),
      y: axis("First choice", { domain, type: "band" }),
      color: { scheme: "blues", type: "linear", zero: true, legend: true },
      marks: [
        Plot.cell(rows, { x: "second", y: "first", fill: "share", inset: 0.5 }),
        Plot.frame({ strokeOpacity: 0.2 }),
      ],
    },
  });
}

/** The chance of admission by rank or score, from the table that `admissionBeliefs(...).chances` gives. */
export function plotAdmissionChances(chances: Table, options: PlotTitles = {}): Figure {
  const caller = "plotAdmissionChances";
  const { title = "Chance of admission", caption } = checked(plotOptions({}), options, caller);
  const all = rowsOf(chances, caller, "chances() of admissionBeliefs");
  const x = chances.columns.has("score") ? "score" : "rank";
  const rows = all.sort((a, b) => Number(a[x]) - Number(b[x]));
  if (distinct(rows, "program").length > 8)
    throw new AdmError(
      "limit-exceeded",
      `${caller}: it draws up to 8 programs. Name them in chances().`,
    );
  return figure({
    title,
    caption,
    plot: {
      ...SIZE,
      x: axis(x === "score" ? "Score" : "National rank (1 is the best)"),
      y: axis("Chance", { ...SHARE, domain: [0, 1] }),
      ...lines(rows, x, "chance", { series: "program" }),
    },
  });
}
