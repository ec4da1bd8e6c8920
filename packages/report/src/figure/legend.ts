import { formatNumber } from "@adm/core/authoring";
import type { Scale } from "@observablehq/plot";
import { html, type Markup } from "./html";

const LINE = 20;
const LETTER = 6.8;
const SWATCH = 12;

/** Five even steps along a continuous scale, or all the values of a categorical one. */
function keysOf({ type, domain = [] }: Scale): unknown[] {
  const values = [...domain] as unknown[];
  if (type === "ordinal" || type === "categorical") return values;
  const [least, most] = [Number(values[0]), Number(values.at(-1))];
  return [0, 1, 2, 3, 4].map((step) =>
    Number((least + (step * (most - least)) / 4).toPrecision(3)),
  );
}

/** A color scale's legend as SVG. Plot's own is HTML, which an SVG file cannot hold. */
export function drawLegend(
  scale: Scale | undefined,
  width: number,
): { markup: Markup; height: number } {
  let x = 0;
  let y = 4;
  const entries = (scale ? keysOf(scale) : []).map((key) => {
    const label = typeof key === "number" ? formatNumber(key) : String(key);
    const span = SWATCH + 20 + label.length * LETTER;
    if (x > 0 && x + span > width) [x, y] = [0, y + LINE];
    const swatch = html`<rect x="${x}" y="${y}" width="${SWATCH}" height="${SWATCH}" fill="${String(scale?.apply(key))}"/>`;
    const text = html`<text x="${x + SWATCH + 5}" y="${y + 10}" fill="currentColor">${label}</text>`;
    x += Math.ceil(span);
    return [swatch, text];
  });
  return { markup: html`${entries}`, height: entries.length > 0 ? y + LINE : 0 };
}

/** A label cut to fit a plot's margin. */
export function clipped(label: string, length = 20): string {
  return label.length > length ? `${label.slice(0, length - 1)}…` : label;
}
