import { type Content, html, type Markup } from "../figure";

/** A table of the report. The first cell of each row is its heading. */
export interface HtmlTable {
  readonly title: string;
  readonly note?: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly Content[])[];
  /** How many of the first columns hold words, and so are aligned left. */
  readonly wordColumns?: number;
}

/** Long tables are folded on screen, and the longest stay folded in print. */
const MOST_PRINTED = 100;
const MOST_UNFOLDED = 40;

/** A table that scrolls sideways on a narrow screen; nothing if it has no rows. */
export function htmlTable({ title, note, header, rows, wordColumns = 1 }: HtmlTable): Markup {
  if (rows.length === 0) return html``;
  const align = (column: number): Content => column < wordColumns && html` class="words"`;
  const line = ([first, ...rest]: readonly Content[]): Markup =>
    html`<tr><th scope="row" class="words">${first}</th>${rest.map((cell, j) => html`<td${align(j + 1)}>${cell}</td>`)}</tr>`;
  const head = header.map((cell, j) => html`<th scope="col"${align(j)}>${cell}</th>`);
  const table = html`<div class="scroll" role="group" aria-label="${title}" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows.map(line)}</tbody></table></div>`;
  const body =
    rows.length > MOST_UNFOLDED
      ? html`<details class="${rows.length > MOST_PRINTED ? "long" : "short"}"><summary>Show ${rows.length.toLocaleString("en-US")} rows</summary>${table}</details>`
      : table;
  return html`<h3>${title}</h3>${note && html`<p class="note">${note}</p>`}${body}`;
}
