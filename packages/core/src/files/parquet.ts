import type { Compressors, DecodedArray, FileMetaData, SchemaElement } from "hyparquet";
import { ByteDictionary } from "../csv/byte-dictionary";
import type { CsvOptions } from "../csv/options";
import { faultError } from "../errors/faults";
import type { Column } from "../table/column";
import { columnFrom } from "../table/data";
import { DAY } from "../table/date-text";
import type { Table } from "../table/table";
import { dateText, decimalOfFloat, wholeOf } from "../table/typed-cells";
import { checkSize, overLimit, reading } from "./damage";
import { typedTable } from "./stated-types";

/** The most bytes that a file's pages, and one page, may unpack to. */
const MOST_BYTES = 8e9;
const LARGEST_PAGE = 1e9;

/** A run of one column's cells, and the row at which it starts. */
interface Page {
  readonly columnData: DecodedArray;
  readonly rowStart: number;
}

/** The codecs that a file needs, which stop at the size that it declares. */
async function codecsFor(
  { row_groups }: FileMetaData,
  file: string | undefined,
): Promise<Compressors> {
  const chunks = row_groups.flatMap(({ columns }) =>
    columns.flatMap((each) => each.meta_data ?? []),
  );
  let left = chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
  if (left > MOST_BYTES)
    throw overLimit(file, `it unpacks to ${left} bytes. The limit is ${MOST_BYTES}.`);
  if (chunks.every(({ codec }) => codec === "UNCOMPRESSED")) return {};
  const { compressors, decompressZstd } = await import("hyparquet-compressors");
  const codecs: Compressors = {
    ...compressors,
    ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
  };
  const bounded = Object.entries(codecs).map(([name, unpack]) => [
    name,
    (input: Uint8Array, length: number): Uint8Array => {
      left -= length;
      if (left >= 0 && length <= LARGEST_PAGE) return unpack(input, length);
      throw overLimit(file, "it unpacks to more bytes than it declares, or has a page over 1 GB.");
    },
  ]);
  return Object.fromEntries(bounded) as Compressors;
}

/** Copies 64-bit integers without making a `bigint` of each. It fails if one has too many digits. */
function copyWholes(page: BigInt64Array, out: Float64Array, from: number): boolean {
  const halves = new Int32Array(page.buffer, page.byteOffset, 2 * page.length);
  let fits = true;
  for (let i = 0; i < page.length; i++) {
    // The lower half comes first, and `>>> 0` reads it without a sign.
    out[from + i] = halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
    fits &&= Math.abs(out[from + i]) <= Number.MAX_SAFE_INTEGER;
  }
  return fits;
}

/** A column of numbers, or undefined if a cell is something else. */
function numbersFrom(
  pages: readonly Page[],
  rowCount: number,
  isFloat: boolean,
): Column | undefined {
  const values = new Float64Array(rowCount);
  for (const { columnData: page, rowStart } of pages) {
    if (page instanceof BigInt64Array) {
      if (!copyWholes(page, values, rowStart)) return undefined;
    } else if (Array.isArray(page) || page instanceof BigUint64Array) {
      for (let i = 0; i < page.length; i++) {
        const cell: unknown = typeof page[i] === "bigint" ? wholeOf(page[i]) : (page[i] ?? NaN);
        if (typeof cell !== "number" && typeof cell !== "boolean") return undefined;
        values[rowStart + i] = Number(cell);
      }
    } else values.set(page, rowStart);
  }
  return { kind: "number", values: isFloat ? values.map(decimalOfFloat) : values };
}

function codesFrom(pages: readonly Page[], rowCount: number): Int32Array {
  const codes = new Int32Array(rowCount);
  for (const { columnData, rowStart } of pages) {
    const page = columnData as readonly (number | null)[];
    for (let i = 0; i < page.length; i++) codes[rowStart + i] = page[i] ?? -1;
  }
  return codes;
}

function isText({ type, converted_type, logical_type }: SchemaElement): boolean {
  const kind = converted_type ?? logical_type?.type ?? "STRING";
  return type === "BYTE_ARRAY" && ["UTF8", "STRING", "ENUM"].includes(kind);
}

/** Reads a Parquet file, a column at a time. */
export async function readParquet(bytes: Uint8Array, options: CsvOptions): Promise<Table> {
  const { parquetMetadata, parquetRead, parquetSchema } = await import("hyparquet");
  const { name: file } = options;
  const isWhole = bytes.byteLength === bytes.buffer.byteLength;
  const buffer = (isWhole ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;

  const columns = await reading(file, "a Parquet file", async () => {
    const metadata = parquetMetadata(buffer);
    const fields = parquetSchema(metadata).children;
    const rowCount = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
    checkSize(file, rowCount, fields.length);
    const compressors = await codecsFor(metadata, file);
    const read: [string, Column][] = [];
    for (const { element, children } of fields) {
      const { name } = element;
      if (children.length > 0 || element.repetition_type === "REPEATED") {
        const message = "it holds lists or records. Write the file with one value in each cell.";
        throw faultError("invalid-data", [{ file, column: name, message }]);
      }
      // Text is coded from its bytes, so a string is made once for each distinct label.
      const dictionary = new ByteDictionary();
      const parsers = {
        stringFromBytes: (text: Uint8Array): number => dictionary.codeOf(text),
        dateFromDays: (days: number): string | null => dateText(days * DAY),
      };
      const pages: Page[] = [];
      const onPage = (page: Page): number => pages.push(page);
      await parquetRead({ file: buffer, metadata, columns: [name], compressors, parsers, onPage });
      pages.sort((a, b) => a.rowStart - b.rowStart);
      if (pages.reduce((sum, page) => sum + page.columnData.length, 0) !== rowCount)
        throw new Error(`the column ${name} does not have ${rowCount} rows`);
      const cells = (): unknown[] =>
        pages
          .flatMap(({ columnData }) => Array.from(columnData as ArrayLike<unknown>))
          .map((cell) => (cell instanceof Date ? dateText(cell.getTime()) : cell));
      const column: Column = isText(element)
        ? { kind: "text", codes: codesFrom(pages, rowCount), labels: dictionary.labels() }
        : (numbersFrom(pages, rowCount, element.type === "FLOAT") ??
          columnFrom(cells(), name, file));
      read.push([name, column]);
    }
    return read;
  });
  return typedTable(columns, "parquet", options);
}
