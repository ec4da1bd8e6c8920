import { Printable } from "@adm/core/authoring";
import * as Plot from "@observablehq/plot";
import { DOMParser } from "linkedom";
import { escapeHtml, html, Markup } from "./html";
import { drawLegend } from "./legend";

/** Colors that stay distinct with color blindness (Okabe and Ito's set, reordered). */
export const PALETTE: readonly string[] = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#666666",
  "#000000",
];

const FONT = "system-ui, sans-serif";

/** A drawn plot. */
export class Figure extends Printable {
  /** The plot with its legend, as an SVG document that stands alone. */
  readonly svg: string;
  /** The same in a `<figure>`, with its title and caption. */
  readonly html: string;

  constructor(
    readonly title: string,
    svg: string,
    caption?: string,
  ) {
    super();
    this.svg = svg;
    const heading = html`<figcaption><strong>${title}</strong>${caption && html` <span>${caption}</span>`}</figcaption>`;
    this.html =
      html`<figure style="font-family:${FONT}">${heading}${new Markup(svg)}</figure>`.text;
  }

  override toString(): string {
    return this.svg;
  }
}

/** What {@link figure} draws. */
export interface FigureSpec {
  readonly title: string;
  readonly caption?: string;
  /** Options of Observable Plot. `color: { legend: true }` puts a legend of categories in the SVG. */
  readonly plot: Plot.PlotOptions;
}

/** linkedom leaves `<` and `&` as they are in attributes, which XML forbids, so the tree is written here. */
function serialize(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escapeHtml(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const written = Array.from(
    attributes,
    ({ name, value }) => ` ${name}="${escapeHtml(shortened(name, value))}"`,
  );
  return `<${localName}${written.join("")}>${Array.from(childNodes, serialize).join("")}</${localName}>`;
}

/** Coordinates to a hundredth of a pixel. */
function shortened(attribute: string, value: string): string {
  const isGeometry = /^(c?[xy][12]?|width|height|d|transform)$/.test(attribute);
  return isGeometry ? value.replace(/(\.\d\d)\d+(?![\de])/g, "$1") : value;
}

/** Draws with Observable Plot, the same way in Node and in a browser. */
export function figure({ title, caption, plot }: FigureSpec): Figure {
  const document = new DOMParser().parseFromString(
    "<html></html>",
    "text/html",
  ) as unknown as Document;
  const { legend, ...color } = plot.color ?? {};
  const ownColors =
    color.scheme ??
    color.range ??
    color.interpolate ??
    (color.type !== "categorical" && color.type);
  const drawn = Plot.plot({
    marginTop: 28,
    marginBottom: 42,
    ...plot,
    color: { ...color, ...(ownColors ? {} : { range: PALETTE }), legend: false },
    style: {
      fontSize: "12px",
      fontFamily: FONT,
      ...(typeof plot.style === "object" ? plot.style : {}),
    },
    figure: false,
    document,
  });
  const width = Number(drawn.getAttribute("width"));
  const key = drawLegend(legend ? drawn.scale("color") : undefined, width);
  const height = Number(drawn.getAttribute("height")) + key.height;
  drawn.querySelector("style")?.remove();
  drawn.setAttribute("y", String(key.height));
  drawn.setAttribute("overflow", "visible");
  const svg = html`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${title}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}" font-size="12" style="display:block;max-width:100%;height:auto;background:#fff;color:#1c2430">${key.markup}${new Markup(serialize(drawn))}</svg>`;
  return new Figure(title, svg.text, caption);
}
