import { type Content, html } from "../figure/html";
import { type Grid, type GridCell, type GridRow, oneLine } from "./grid";

/** Rows as texts padded to one width in each column: labels to the left, and figures to the right. */
function aligned(
  rows: readonly GridRow[],
  write: (cell: GridCell, column: number) => string,
): string[][] {
  const texts = rows.map((row) => row.map(write));
  const widths = texts[0].map((_, j) =>
    texts.reduce((most, row) => Math.max(most, row[j].length), 3),
  );
  return texts.map((row) =>
    row.map((text, j) => (j === 0 ? text.padEnd(widths[j]) : text.padStart(widths[j]))),
  );
}

export function asText({ title, header, sections, notes }: Grid): string {
  const rows = [header, ...sections.flat()];
  const room = rows.flat().reduce((most, { stars = 0 }) => Math.max(most, stars), 1);
  // A closing bracket hangs where the stars do, so that the digits line up.
  const lines = aligned(
    rows,
    ({ text, stars = 0 }, column) =>
      oneLine(text) +
      "*".repeat(stars).padEnd(column === 0 ? 0 : /\d[)\]]$/.test(text) ? room - 1 : room),
  ).map((cells) => cells.join("  "));
  const rule = "-".repeat(lines[0].length);
  const body = [[header], ...sections].flatMap(({ length }) => [...lines.splice(0, length), rule]);
  return [...(title ? [oneLine(title)] : []), ...body, ...notes.map(oneLine)]
    .map((line) => line.trimEnd())
    .join("\n");
}

export function asMarkdown({ title, header, sections, notes }: Grid): string {
  const escape = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>|&~$#]/g, "\\$&");
  const [first, ...rest] = aligned([header, ...sections.flat()], ({ text, stars = 0 }) =>
    escape(text + "*".repeat(stars)),
  );
  const rule = first.map(({ length }, j) =>
    j === 0 ? ":".padEnd(length, "-") : ":".padStart(length, "-"),
  );
  const table = [first, rule, ...rest].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  return [...(title ? [`**${escape(title)}**`] : []), table, ...notes.map(escape)].join("\n\n");
}

export function asHtml({ title, header, sections, notes }: Grid): string {
  const rule = "border-top:1px solid";
  const pad = "padding:0.15em 0.8em;text-align:left;border:0";
  // The stars hang in the right padding.
  const figures = "padding:0.15em 1.2em 0.15em 0.4em;text-align:center;border:0";
  const stars = (count = 0): Content =>
    count > 0 && html`<sup style="position:absolute">${"*".repeat(count)}</sup>`;
  const line = ([label, ...cells]: GridRow): Content =>
    html`<tr>
      ${label.text ? html`<th scope="row" style="${pad};font-weight:normal">${label.text}</th>` : html`<td style="${pad}"></td>`}
      ${cells.map((cell) => html`<td style="${figures};position:relative${cell.text.includes(" ") ? "" : ";white-space:nowrap"}">${cell.text}${stars(cell.stars)}</td>`)}
    </tr>`;
  return html`<table style="border-collapse:collapse;text-align:center;font-variant-numeric:tabular-nums">
    ${title && html`<caption style="${pad};font-weight:bold">${title}</caption>`}
    <thead style="${rule}"><tr><td style="${pad}"></td>${header.slice(1).map(({ text }) => html`<th scope="col" style="${figures}">${text}</th>`)}</tr></thead>
    ${sections.map((rows) => html`<tbody style="${rule}">${rows.map(line)}</tbody>`)}
    <tfoot style="${rule};text-align:left;font-size:smaller">
      ${notes.map((note) => html`<tr><td colspan="${header.length}" style="${pad}">${note}</td></tr>`)}
    </tfoot>
  </table>`.text;
}
