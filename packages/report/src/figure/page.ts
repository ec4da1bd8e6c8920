import { type Content, html, Markup } from "./html";
import { STYLE } from "./style";

/** The languages that are written from right to left. */
const RIGHT_TO_LEFT = /^(ar|ckb|dv|fa|he|ps|sd|ug|ur|yi)\b/;

/** Options of {@link page}. */
export interface PageOptions {
  /** The language of its text; English by default. */
  readonly locale?: string;
  /** A warning that heads the page, its tab and every printed sheet. */
  readonly stamp?: string;
}

/** Text as a CSS string, with every character that could end it written as its code point. */
function cssString(text: string): string {
  return `"${text.replace(/[^a-z]/giu, (character) => `\\${character.codePointAt(0)?.toString(16)} `)}"`;
}

/** A whole HTML document that runs no script and loads nothing. */
export function page(
  title: string,
  body: Content,
  { locale = "en", stamp }: PageOptions = {},
): string {
  const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
  const style =
    STYLE +
    (stamp
      ? `@page{@top-center{content:${cssString(stamp)};font:700 9pt system-ui,sans-serif;color:#a01212}}`
      : "");
  const head = html`<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><meta http-equiv="Content-Security-Policy" content="${policy}"><title>${stamp && `[${stamp}] `}${title}</title><style>${new Markup(style)}</style>`;
  const main = html`${stamp && html`<p class="stamp">${stamp}</p>`}<main><h1>${title}</h1>${body}</main>`;
  return `<!doctype html>\n${html`<html lang="${locale}"${RIGHT_TO_LEFT.test(locale) && html` dir="rtl"`}><head>${head}</head><body>${main}</body></html>`.text}\n`;
}

/** Figures side by side where there is room. */
export function figureGrid(figures: readonly { readonly html: string }[]): Markup {
  return html`<div class="figures">${figures.map((figure) => new Markup(figure.html))}</div>`;
}
