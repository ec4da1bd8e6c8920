// A plot with a row for each label. The labels are HTML, so they wrap, and each row's marks are an SVG
// placed in percentages of its width. It therefore fits any name, any number of rows and any screen.
import type { Amount } from "@adm/core/authoring";
import { clamp, roundStep, roundToStep } from "@adm/core/numeric";
import { type Content, html, type Markup } from "./html";

/** A margin narrower than this part of the axis is not drawn. */
const FINEST_MARGIN = 0.004;
const MOST_TICKS = 5;
/** A plot with more rows may be split between printed pages. */
const MOST_UNBROKEN = 25;

/** One kind of mark. Bars start at zero; dots of different series lie at different heights. */
export interface Series {
  readonly name: string;
  readonly shape: "bar" | "dot";
  readonly tone: "first" | "second" | "gray";
}

/** One row: an amount for each series, and the same in words. */
export interface PlotRow {
  readonly label: Content;
  readonly amounts: readonly (Amount | undefined)[];
  readonly texts: readonly string[];
}

/** What {@link rowPlot} draws. */
export interface RowPlot {
  /** Names the kind of plot in the markup. */
  readonly kind: string;
  readonly title: string;
  readonly notes: readonly (string | false)[];
  /** What the caption adds where a margin or a range is drawn. */
  readonly keys: { readonly margins: string; readonly unsure?: string; readonly ranges?: string };
  readonly series: readonly Series[];
  readonly rows: readonly PlotRow[];
  /** The values that each series cannot pass, at which margins stop. */
  readonly limits?: readonly (readonly [number, number])[];
  /** Values that the axis must reach. */
  readonly reach?: readonly number[];
  readonly tick: (value: number, step: number) => string;
}

/** Round ticks from at or below `least` to at or above `most`. */
function ticksOver(least: number, most: number): { ticks: number[]; step: number } {
  const step = roundStep((most - least || Math.abs(most) / 10) / MOST_TICKS);
  const first = roundToStep(least, step, Math.floor);
  const steps = Math.max(1, Math.round((roundToStep(most, step, Math.ceil) - first) / step));
  return {
    ticks: Array.from({ length: steps + 1 }, (_, i) => roundToStep(first + i * step, step)),
    step,
  };
}

/** The plot as a `<figure>`; nothing if no row has a mark. */
export function rowPlot({
  kind,
  title,
  notes,
  keys,
  series,
  rows,
  limits,
  reach = [],
  tick,
}: RowPlot): Markup {
  const extentOf = ({ least, most, margin }: Amount, s: number): number[] => {
    const [floor, ceiling] = limits?.[s] ?? [-Infinity, Infinity];
    return [least - margin, least, most, most + margin].map((end) => clamp(end, floor, ceiling));
  };
  const extents = rows.map(({ amounts }) =>
    amounts.map((amount, s) => amount && extentOf(amount, s)),
  );
  const drawn = extents.flat().filter((extent) => !!extent);
  if (drawn.length === 0) return html``;
  const ends = [...reach, ...drawn.flat()];
  const { ticks, step } = ticksOver(
    ends.reduce((a, b) => Math.min(a, b)),
    ends.reduce((a, b) => Math.max(a, b)),
  );
  const span = step * (ticks.length - 1);
  const percent = (length: number): string => `${Number(((100 * length) / span).toFixed(2))}%`;
  const x = (value: number): string => percent(value - ticks[0]);
  const hasMargin = ([low, least, most, high]: number[]): boolean =>
    Math.max(least - low, high - most) > FINEST_MARGIN * span;
  const isUnsure = ([low, least, most, high]: number[], s: number): boolean =>
    series[s].shape === "bar" && (least > 0 ? low <= 0 : most < 0 && high >= 0);
  const dots = series.filter(({ shape }) => shape === "dot");

  function mark(extent: number[], s: number): Markup {
    const [low, least, most, high] = extent;
    const { shape, tone } = series[s];
    const isBar = shape === "bar";
    const middle = isBar
      ? 50
      : Math.round((100 * (dots.indexOf(series[s]) + 1)) / (dots.length + 1));
    const half = isBar ? 30 : 15;
    const stretch = (from: number, to: number, kind?: "range" | "unsure"): Markup =>
      html`<rect${kind && html` class="${kind}"`} x="${x(from)}" width="${percent(to - from)}" y="${middle - half}%" height="${2 * half}%"/>`;
    const sure = isBar
      ? stretch(Math.min(0, most), Math.max(0, least), isUnsure(extent, s) ? "unsure" : undefined)
      : least === most && html`<circle cx="${x(least)}" cy="${middle}%" r="4"/>`;
    const margin =
      hasMargin(extent) &&
      html`<line x1="${x(low)}" x2="${x(high)}" y1="${middle}%" y2="${middle}%"/>`;
    return html`<g class="${tone}">${isBar ? [sure, margin] : [margin, sure]}${least < most && stretch(least, most, "range")}</g>`;
  }

  const zero =
    ticks[0] < 0 && ticks[0] + span > 0 && html`<line x1="${x(0)}" x2="${x(0)}" y2="100%"/>`;
  const body = rows.map(({ label, texts }, r) => {
    const marks = extents[r].map((extent, s) => extent && mark(extent, s));
    const values = texts.map((text, i) => html`${i > 0 && " · "}<span>${text}</span>`);
    return html`<div class="row"><span class="label">${label}</span><svg aria-hidden="true">${marks}${zero}</svg><span class="value">${values}</span></div>`;
  });
  const axis = html`<div class="row axis" aria-hidden="true"><svg>${ticks.map((value) => html`<text x="${x(value)}" y="15">${tick(value, step)}</text>`)}</svg></div>`;
  const caption = [
    ...notes,
    drawn.some(hasMargin) && keys.margins,
    extents.some((row) => row.some((extent, s) => extent && isUnsure(extent, s))) && keys.unsure,
    drawn.some(([, least, most]) => least < most) && keys.ranges,
  ]
    .filter(Boolean)
    .join(" ");
  const key =
    series.length > 1 &&
    html`<div class="key">${series.map(({ name, tone }) => html`<span><i class="${tone}"></i>${name}</span>`)}</div>`;
  const isLong = rows.length > MOST_UNBROKEN;
  return html`<figure class="rows${isLong && " long"}" data-plot="${kind}" style="--tick:${percent(step)}"><figcaption><strong>${title}</strong> <span>${caption}</span></figcaption>${key}${isLong && axis}${body}${axis}</figure>`;
}
