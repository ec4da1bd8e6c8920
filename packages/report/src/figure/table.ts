import { type Content, html, type Markup } from "./html";

/** A column of a table. Tables grow in rows alone, so that any of them fits on paper. */
export interface TableColumn<Row> {
  readonly heading: string;
  /** A column whose cells are all undefined is left out. */
  readonly cell: (row: Row) => Content;
  /** Whether it holds words, which are aligned at the start. */
  readonly words?: boolean;
}

/** A table of the report. Its first column heads the rows. */
export interface ReportTable<Row> {
  /** Names the kind of table in the markup. */
  readonly kind: string;
  readonly title?: string;
  readonly notes?: readonly (string | false | undefined)[];
  readonly columns: readonly TableColumn<Row>[];
  readonly rows: readonly Row[];
}

/** Some sentences in small print; nothing if there are none. */
export function note(...sentences: readonly (string | false | undefined)[]): Content {
  const text = sentences.filter(Boolean).join(" ");
  return text !== "" && html`<p class="note">${text}</p>`;
}

/** A table whose row headings stay in view when it scrolls sideways; nothing if it has no rows. */
export function table<Row>({ kind, title, notes = [], columns, rows }: ReportTable<Row>): Markup {
  if (rows.length === 0) return html``;
  const [first, ...rest] = columns
    .map(({ heading, cell, words }) => ({
      heading,
      cells: rows.map(cell),
      align: words && html` class="words"`,
    }))
    .filter(({ cells }) => cells.some((cell) => cell !== undefined));
  const head = html`<th scope="col" class="words">${first.heading}</th>${rest.map(({ heading, align }) => html`<th scope="col"${align}>${heading}</th>`)}`;
  const body = rows.map(
    (_, r) =>
      html`<tr><th scope="row" class="words">${first.cells[r]}</th>${rest.map(({ cells, align }) => html`<td${align}>${cells[r] ?? "–"}</td>`)}</tr>`,
  );
  return html`${title && html`<h4>${title}</h4>`}${note(...notes)}<div class="scroll" tabindex="0"><table data-table="${kind}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/** Labels, each with its text. */
export function definitions(lines: readonly (readonly [string, Content])[]): Content {
  return (
    lines.length > 0 &&
    html`<dl>${lines.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`
  );
}

/** A table whose cells are ready, row by row. Its first `wordColumns` hold words. */
export function htmlTable(spec: {
  readonly title: string;
  readonly note?: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly Content[])[];
  readonly wordColumns?: number;
}): Markup {
  const { title, header, rows, wordColumns = 1 } = spec;
  const columns = header.map((heading, c) => ({
    heading,
    cell: (row: readonly Content[]) => row[c],
    words: c < wordColumns,
  }));
  return table({ kind: "plain", title, notes: [spec.note], columns, rows });
}
