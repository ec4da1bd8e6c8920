// Tables as an .xlsx workbook (ECMA-376), written a piece at a time straight from their columns.
// The libraries that write several sheets hold each as one string or as an object for each cell, and
// a national round is too large for either; hucre streams a single sheet only.
import type { Column, Table } from "@adm/core";
import { strToU8, Zip, ZipDeflate, type ZipInputFile } from "fflate";

/** Excel's limits. The first row is the header. */
const MOST = { rows: 1_048_575, columns: 16_384, characters: 32_767 };
/** Keeps a sheet's XML well below the 4 GB that a plain zip entry can hold. */
const MOST_CELLS = 50_000_000;
const CELLS_PER_PIECE = 20_000;
const WIDTH = { least: 9, most: 70, rowsRead: 200 };

/** A table, and how its sheet shows it. */
export interface Sheet {
  readonly name: string;
  readonly table: Table;
  /** The first row, where it differs from the column names. */
  readonly headers?: readonly string[];
  /** The columns whose numbers are shown as percentages. */
  readonly percentages?: readonly string[];
}

/** Makes the compressed file of this path in a zip. */
export type NewEntry = (path: string) => ZipInputFile & Pick<ZipDeflate, "push">;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;

/** Positions in `cellXfs`. Text has the format "@" and a quote prefix, so it stays text when edited. */
const STYLE = { text: 1, header: 2, percentage: 3 };
const STYLES = `<styleSheet ${MAIN}>
<fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders>
<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" quotePrefix="1"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" quotePrefix="1"/>
<xf numFmtId="10" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;

/** Whether Excel can hold a table in one sheet. */
export function fitsSheet({ rowCount, columns }: Table): boolean {
  const fitsCells = (column: Column): boolean =>
    column.kind === "number" || column.labels.every(({ length }) => length <= MOST.characters);
  return (
    rowCount <= MOST.rows &&
    columns.size <= MOST.columns &&
    rowCount * columns.size <= MOST_CELLS &&
    [...columns.values()].every(fitsCells)
  );
}

/** XML cannot hold control characters. Excel writes them `_x0007_`, so text of that shape is escaped too. */
function escaped(text: string): string {
  return text.replace(/[&<>"\p{Cc}\p{Cs}\uFFFE\uFFFF]|_(?=x[\da-fA-F]{4}_)/gu, (character) => {
    const code = character.charCodeAt(0);
    return '&<>"\t\n\r'.includes(character)
      ? `&#${code};`
      : `_x${code.toString(16).toUpperCase().padStart(4, "0")}_`;
  });
}

/** The workbook's list of texts, to which cells refer by position. */
class SharedStrings {
  private readonly starts = new Map<readonly string[], number>();
  private count = 0;

  /** The position of the first of these texts; the others follow it. */
  add(texts: readonly string[]): number {
    if (!this.starts.has(texts)) {
      this.starts.set(texts, this.count);
      this.count += texts.length;
    }
    return this.starts.get(texts) as number;
  }

  *xml(): Generator<string> {
    yield `<sst ${MAIN}>`;
    for (const texts of this.starts.keys()) {
      for (let from = 0; from < texts.length; from += CELLS_PER_PIECE) {
        const item = (text: string): string =>
          `<si><t${/^\s|\s$/.test(text) ? ' xml:space="preserve"' : ""}>${escaped(text)}</t></si>`;
        yield texts
          .slice(from, from + CELLS_PER_PIECE)
          .map(item)
          .join("");
      }
    }
    yield "</sst>";
  }
}

function textCell(position: number, style: number): string {
  return `<c s="${style}" t="s"><v>${position}</v></c>`;
}

function cellWriter(
  column: Column,
  percentage: boolean,
  strings: SharedStrings,
): (row: number) => string {
  if (column.kind === "text") {
    const { codes } = column;
    const start = strings.add(column.labels);
    return (row) => (codes[row] < 0 ? "<c/>" : textCell(start + codes[row], STYLE.text));
  }
  const { values } = column;
  const opening = percentage ? `<c s="${STYLE.percentage}"><v>` : "<c><v>";
  return (row) => {
    const value = values[row];
    if (Number.isFinite(value)) return `${opening}${value}</v></c>`;
    return Number.isNaN(value) ? "<c/>" : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  };
}

function widthOf(header: string, column: Column): number {
  const lengths =
    column.kind === "text"
      ? Array.from(
          column.codes.subarray(0, WIDTH.rowsRead),
          (code) => column.labels[code]?.length ?? 0,
        )
      : [];
  return Math.min(WIDTH.most, Math.max(WIDTH.least, header.length + 2, ...lengths) + 2);
}

/** A column's letters from its position: 0 is A, and 26 is AA. */
function lettersOf(position: number): string {
  const last = String.fromCharCode(65 + (position % 26));
  return position < 26 ? last : lettersOf(Math.floor(position / 26) - 1) + last;
}

function* sheetXml(sheet: Sheet, pageHeader: string, strings: SharedStrings): Generator<string> {
  const { table, headers = table.columnNames, percentages = [] } = sheet;
  const columns = [...table.columns];
  const range = `A1:${lettersOf(columns.length - 1)}${table.rowCount + 1}`;
  const widths = columns.map(
    ([, column], j) =>
      `<col min="${j + 1}" max="${j + 1}" width="${widthOf(headers[j], column)}" customWidth="1"/>`,
  );
  const firstHeader = strings.add(headers);
  yield `<worksheet ${MAIN}><dimension ref="${range}"/>
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols>${widths.join("")}</cols><sheetData>
<row r="1">${headers.map((_, j) => textCell(firstHeader + j, STYLE.header)).join("")}</row>`;

  const writers = columns.map(([name, column]) =>
    cellWriter(column, percentages.includes(name), strings),
  );
  const rowsPerPiece = Math.ceil(CELLS_PER_PIECE / columns.length);
  for (let from = 0; from < table.rowCount; from += rowsPerPiece) {
    let piece = "";
    for (let row = from; row < Math.min(table.rowCount, from + rowsPerPiece); row++) {
      piece += `<row r="${row + 2}">`;
      for (const write of writers) piece += write(row);
      piece += "</row>";
    }
    yield piece;
  }
  yield `</sheetData><headerFooter><oddHeader>&amp;C${escaped(pageHeader)}</oddHeader></headerFooter></worksheet>`;
}

function relationships(targets: readonly (readonly [type: string, path: string])[]): string {
  const lines = targets.map(
    ([type, path], i) =>
      `<Relationship Id="rId${i + 1}" Type="${RELATION}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${lines.join("")}</Relationships>`;
}

/** The files inside the zip, each with its XML in pieces. The shared strings come last, once all are known. */
function partsOf(
  sheets: readonly Sheet[],
  pageHeader: string,
): [path: string, xml: Iterable<string>][] {
  const strings = new SharedStrings();
  const inner = [
    ...sheets.map(
      (sheet, i) =>
        [
          "worksheet",
          `worksheets/sheet${i + 1}.xml`,
          sheetXml(sheet, pageHeader, strings),
        ] as const,
    ),
    ["styles", "styles.xml", [STYLES]] as const,
    ["sharedStrings", "sharedStrings.xml", strings.xml()] as const,
  ];
  const types = [["sheet.main", "workbook.xml"], ...inner].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const names = sheets.map(
    ({ name }, i) => `<sheet name="${escaped(name)}" sheetId="${i + 1}" r:id="rId${i + 1}"/>`,
  );
  return [
    [
      "[Content_Types].xml",
      [
        `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join("")}</Types>`,
      ],
    ],
    ["_rels/.rels", [relationships([["officeDocument", "xl/workbook.xml"]])]],
    [
      "xl/workbook.xml",
      [
        `<workbook ${MAIN} xmlns:r="${RELATION}"><bookViews><workbookView/></bookViews><sheets>${names.join("")}</sheets></workbook>`,
      ],
    ],
    ["xl/_rels/workbook.xml.rels", [relationships(inner.map(([type, path]) => [type, path]))]],
    ...inner.map(([, path, xml]): [string, Iterable<string>] => [`xl/${path}`, xml]),
  ];
}

/** The bytes of a workbook, in pieces. Every table must pass `fitsSheet`. `pageHeader` tops each printed page. */
export function* xlsxPieces(
  sheets: readonly Sheet[],
  pageHeader: string,
  newEntry: NewEntry = (path) => new ZipDeflate(path, { level: 1 }),
): Generator<Uint8Array<ArrayBuffer>> {
  const ready: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes as Uint8Array<ArrayBuffer>);
  });
  for (const [path, xml] of partsOf(sheets, pageHeader)) {
    const entry = newEntry(path);
    zip.add(entry);
    entry.push(strToU8(XML));
    for (const piece of xml) {
      entry.push(strToU8(piece));
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
