// Writes a paper's page: its headline numbers beside adm's, and then its tables and figures.
import { mkdirSync, writeFileSync } from "node:fs";
import { type Cell, Table, toTable } from "@adm/core";
import { formatNumber, formatTable } from "@adm/core/authoring";
import type { Figure, RegressionTable } from "@adm/report";
import { type Content, figureGrid, html, Markup, page } from "../../../packages/report/src/figure";

/** One number of the paper, and the same from generated data. */
export interface Headline {
  readonly label: string;
  /** Null where the paper gives no number. */
  readonly paper: number | null;
  readonly ours: number;
  readonly interval?: readonly [lower: number, upper: number];
  /** Whether the generator was set to give this number, or was left free to miss it. */
  readonly role: "calibrated" | "test";
  /** Decimal places; 2 by default. */
  readonly digits?: number;
  /** Shows shares as percentages. */
  readonly percent?: boolean;
}

/** A part of the page, in this order: sentences, tables, figures. */
export interface Section {
  readonly title: string;
  readonly text?: readonly string[];
  readonly tables?: readonly (Table | RegressionTable)[];
  readonly figures?: readonly Figure[];
}

/** What {@link writePaperPage} takes. */
export interface PaperPage {
  /** The page is written to out/NAME.html. */
  readonly name: string;
  readonly title: string;
  /** Sentences that cite the paper and say how the data were generated. */
  readonly text: readonly string[];
  readonly headlines: readonly Headline[];
  readonly sections: readonly Section[];
}

const ROLES =
  "A calibrated number is one that the generator was set to give, so agreement shows only that the steps are the paper's. A test is one that it was not set to give.";

function headlineTable(headlines: readonly Headline[]): Table {
  return toTable(
    headlines.map(({ label, paper, ours, interval, role, digits = 2, percent }) => {
      const show = (value: number): string =>
        (percent ? `${(100 * value).toFixed(digits)}%` : value.toFixed(digits)).replace("-", "−");
      const gap = paper ? `${Math.abs(Math.round((100 * (ours - paper)) / paper))}%` : "";
      return {
        Figure: label,
        Paper: paper === null ? "" : show(paper),
        adm: show(ours) + (interval ? ` (${interval.map(show).join(" to ")})` : ""),
        "Off by": (paper ?? 0) * ours < 0 ? "the sign" : gap,
        Role: role,
      };
    }),
  );
}

function tableMarkup(table: Table | RegressionTable): Content {
  if (!(table instanceof Table))
    return html`<div class="scroll" style="margin:1rem 0">${new Markup(table.html)}</div>`;
  const align = (name: string): string =>
    name === table.columnNames[0] ? "text-align:left;white-space:normal" : "";
  const text = (cell: Cell): string =>
    typeof cell === "number" ? formatNumber(cell, 3) : (cell ?? "");
  const line = (row: Readonly<Record<string, Cell>>): Content =>
    html`<tr style="${row.Role === "test" ? "font-weight:600" : ""}">${table.columnNames.map((name) => html`<td style="${align(name)}">${text(row[name])}</td>`)}</tr>`;
  const head = table.columnNames.map(
    (name) => html`<th scope="col" style="${align(name)}">${name}</th>`,
  );
  return html`<div class="scroll" style="margin:1rem 0"><table><thead><tr>${head}</tr></thead><tbody>${table.toRows().map(line)}</tbody></table></div>`;
}

function sectionMarkup({ title, text = [], tables = [], figures = [] }: Section): Content {
  return [
    html`<h2>${title}</h2>`,
    text.map((sentences) => html`<p>${sentences}</p>`),
    tables.map(tableMarkup),
    figures.length > 0 && figureGrid(figures),
  ];
}

/** Writes the page, and prints its headline numbers. */
export function writePaperPage({ name, title, text, headlines, sections }: PaperPage): void {
  const table = headlineTable(headlines);
  const beside = { title: "Beside the paper", text: [ROLES], tables: [table] };
  const body = [
    text.map((sentences) => html`<p>${sentences}</p>`),
    [beside, ...sections].map(sectionMarkup),
  ];
  mkdirSync("out", { recursive: true });
  writeFileSync(`out/${name}.html`, page(title, body));
  console.log(`${title}\n${formatTable(table, Infinity)}\nThe page is out/${name}.html.`);
}
