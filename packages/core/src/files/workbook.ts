// A sheet goes through the CSV reader, so that its titles, footers, ids and marks are read the same way.
import type { CellValue, Sheet } from "hucre/xlsx";
import { guard } from "../csv/formula-guard";
import type { CsvOptions } from "../csv/options";
import { CsvReader } from "../csv/reader";
import { quoted } from "../csv/to-csv";
import { faultError, quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { foldCategory } from "../table/label-text";
import type { Table } from "../table/table";
import { dateText } from "../table/typed-cells";
import { overLimit, reading } from "./damage";

/** The most bytes that a workbook may unpack to. Real ones unpack to about 10 times their size. */
const MOST_BYTES = 400_000_000;
const MOST_GROWTH = 200;
const ALWAYS_ALLOWED = 20_000_000;
const ROWS_PER_PIECE = 10_000;
const KIND = "an Excel workbook";

/** Refuses a workbook that unpacks past the limits, and tells whether it pads numbers with zeros. */
async function survey(bytes: Uint8Array, file: string | undefined): Promise<boolean> {
  const { strFromU8, unzipSync } = await import("fflate");
  const most = Math.min(MOST_BYTES, Math.max(ALWAYS_ALLOWED, MOST_GROWTH * bytes.length));
  let total = 0;
  // The reader stops at the size that an entry declares, if it declares one.
  const entries = unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      total += originalSize === 0 && size > 8 ? Infinity : originalSize;
      if (total <= most) return name === "xl/styles.xml";
      throw overLimit(
        file,
        `it unpacks to more than ${Math.round(most / 1e6)} MB, the limit for a workbook of its size. Save its tables as CSV or Parquet.`,
      );
    },
  });
  return Object.values(entries).some((styles) => /formatCode="00+"/.test(strFromU8(styles)));
}

/** The sheets of a workbook that are not hidden, in order. */
export async function listSheets(bytes: Uint8Array, file: string | undefined): Promise<string[]> {
  const { readXlsx } = await import("hucre/xlsx");
  const found: string[] = [];
  await reading(file, KIND, async () => {
    await survey(bytes, file);
    await readXlsx(bytes, {
      sheets: ({ name, hidden, veryHidden }) => {
        if (!hidden && !veryHidden) found.push(name);
        return false;
      },
    });
  });
  return found;
}

/** The sheet that is named, or else the only visible one that holds more than notes. */
async function loadSheet(
  bytes: Uint8Array,
  file: string | undefined,
  wanted?: string,
): Promise<Sheet> {
  const { readXlsx } = await import("hucre/xlsx");
  const names: string[] = [];
  const { sheets } = await reading(file, KIND, async () =>
    readXlsx(bytes, {
      readStyles: await survey(bytes, file),
      sheets: ({ name, hidden, veryHidden }) => {
        names.push(name);
        return wanted === undefined
          ? !hidden && !veryHidden
          : foldCategory(name) === foldCategory(wanted);
      },
    }),
  );
  const filled = sheets.filter(({ rows }) => rows.some((row) => row.some((cell) => cell !== null)));
  const isWide = (row: readonly CellValue[]): boolean =>
    row.filter((cell) => cell !== null).length > 1;
  const tables = filled.length > 1 ? filled.filter(({ rows }) => rows.some(isWide)) : filled;
  if (tables.length === 1 || (filled.length === 0 && sheets.length > 0))
    return tables[0] ?? sheets[0];
  const message =
    wanted === undefined || sheets.length > 0
      ? `it has the sheets ${names.map(quote).join(", ")}. Say which to read with \`sheet\`.`
      : `there is no sheet ${quote(wanted)}. ${suggest(wanted, names)}`;
  throw faultError("invalid-data", [{ file, message }]);
}

/** Puts in each cell what a person sees there. */
function asShown({ rows, cells = new Map(), merges = [] }: Sheet, file: string): CellValue[][] {
  for (const [place, { value, formula, style }] of cells) {
    const [row, column] = place.split(",").map(Number);
    if (formula !== undefined && value === null) {
      const message = `cell ${column + 1} has a formula that was never computed. Open the workbook in a spreadsheet and save it.`;
      throw faultError("invalid-data", [{ file, row: row + 1, message }]);
    }
    if (typeof value !== "number") continue;
    // A spreadsheet shows and compares 15 digits, which hides the rounding of its arithmetic.
    if (formula !== undefined) rows[row][column] = Number(value.toPrecision(15));
    if (/^00+$/.test(style?.numFmt ?? "") && Number.isInteger(value) && value >= 0)
      rows[row][column] = String(value).padStart(style?.numFmt?.length ?? 0, "0");
  }
  // A cell that is merged down a column holds for each of its rows.
  for (const { startRow, endRow, startCol, endCol } of merges) {
    if (startCol !== endCol || startCol >= (rows[startRow]?.length ?? 0)) continue;
    for (const row of rows.slice(startRow + 1, endRow + 1))
      row[startCol] = rows[startRow][startCol];
  }
  return rows;
}

function cellText(cell: CellValue): string {
  if (typeof cell === "string") return quoted(guard(cell.trim()));
  if (cell instanceof Date) return dateText(1000 * Math.round(cell.getTime() / 1000)) ?? "";
  return cell === null ? "" : String(Number(cell));
}

/** Reads one sheet of a workbook. */
export async function readSheet(
  bytes: Uint8Array,
  { sheet: wanted, ...options }: CsvOptions & { readonly sheet?: string },
): Promise<Table> {
  const sheet = await loadSheet(bytes, options.name, wanted);
  const name = `${options.name ?? "the workbook"}, sheet ${quote(sheet.name)}`;
  const rows = asShown(sheet, name);
  // A sheet's numbers have no decimal mark; they are written here with a point.
  const reader = new CsvReader({ ...options, name, separator: ",", decimal: undefined });
  const encoder = new TextEncoder();
  for (let from = 0; from < rows.length; from += ROWS_PER_PIECE) {
    const lines = rows.slice(from, from + ROWS_PER_PIECE).map((row) => row.map(cellText).join(","));
    reader.push(encoder.encode(`${lines.join("\n")}\n`));
  }
  return reader.finish({ format: "xlsx", sheet: sheet.name });
}
