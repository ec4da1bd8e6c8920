import { type Compressors, type FileMetaData, parquetMetadata, parquetSchema } from "hyparquet";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { ByteDictionary } from "../csv/byte-dictionary";
import type { CsvOptions } from "../csv/options";
import { faultError } from "../errors/faults";
import type { Column } from "../table/column";
import { Dictionary } from "../table/dictionary";
import type { Table } from "../table/table";
import { dateText, decimalOfFloat, wholeOf } from "../table/typed-cells";
import { checkSize, overLimit, reading } from "./damage";
import { type Coder, type Decoder, readChunk, type Target } from "./parquet-pages";
import { typedTable } from "./stated-types";

/** The most bytes that a file's pages, and one page, may unpack to. */
const MOST_BYTES = 8e9;
const LARGEST_PAGE = 1e9;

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
  const codecs: Compressors = {};
  if (chunks.some(({ codec }) => codec !== "UNCOMPRESSED" && codec !== "ZSTD"))
    Object.assign(codecs, (await import("hyparquet-compressors")).compressors);
  if (chunks.some(({ codec }) => codec === "ZSTD")) {
    const zstd = new (await import("zstddec")).ZSTDDecoder();
    await zstd.init();
    codecs.ZSTD = (input, length) => (length > 0 ? zstd.decode(input, length) : new Uint8Array(0));
  }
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

/** Copies cells that are numbers. It fails at any other, and at an integer with too many digits. */
const asNumbers: Coder = (cells, out) => {
  if (cells instanceof BigInt64Array) {
    const halves = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    for (let i = 0; i < cells.length; i++) {
      // The lower half comes first, and `>>> 0` reads it without a sign.
      out[i] = halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
      if (Math.abs(out[i]) > Number.MAX_SAFE_INTEGER) return false;
    }
  } else if (Array.isArray(cells) || cells instanceof BigUint64Array) {
    for (let i = 0; i < cells.length; i++) {
      const cell: unknown = typeof cells[i] === "bigint" ? wholeOf(cells[i]) : (cells[i] ?? NaN);
      if (typeof cell !== "number" && typeof cell !== "boolean") return false;
      out[i] = Number(cell);
    }
  } else out.set(cells);
  return true;
};

function asCodes(codeOf: (cell: unknown) => number): Coder {
  return (cells, out) => {
    for (let i = 0; i < cells.length; i++) out[i] = cells[i] == null ? -1 : codeOf(cells[i]);
    return true;
  };
}

/** Reads column `j`, which has one value in each cell. */
function readColumn(
  bytes: Uint8Array,
  { row_groups }: FileMetaData,
  j: number,
  rowCount: number,
  shared: Pick<Decoder, "element" | "schemaPath" | "compressors">,
): Column {
  const fill = ({ values, ...target }: Target, own: Partial<Decoder["parsers"]> = {}): boolean => {
    const parsers = { ...DEFAULT_PARSERS, ...own };
    let from = 0;
    return row_groups.every(({ columns, num_rows }) => {
      const chunk = columns[j].meta_data;
      if (!chunk) throw new Error("a column is in another file");
      const decoder = { ...shared, ...chunk, pathInSchema: chunk.path_in_schema, parsers };
      const part = values.subarray(from, from + Number(num_rows));
      from += part.length;
      return readChunk(bytes, chunk, decoder, { ...target, values: part });
    });
  };
  const { type, converted_type, logical_type } = shared.element;
  const kind = converted_type ?? logical_type?.type ?? "STRING";
  if (type === "BYTE_ARRAY" && ["UTF8", "STRING", "ENUM"].includes(kind)) {
    // Text is coded from its bytes, so a string is made once for each distinct label.
    const dictionary = new ByteDictionary();
    const codes = new Int32Array(rowCount);
    const stringFromBytes = (text: Uint8Array): number => dictionary.codeOf(text);
    fill({ values: codes, missing: -1, coder: asCodes(Number) }, { stringFromBytes });
    return { kind: "text", codes, labels: dictionary.decode().labels };
  }
  const values = new Float64Array(rowCount);
  if (fill({ values, missing: NaN, coder: asNumbers }))
    return { kind: "number", values: type === "FLOAT" ? values.map(decimalOfFloat) : values };
  const dictionary = new Dictionary();
  const codes = new Int32Array(rowCount);
  const coder = asCodes((cell) => {
    if (cell instanceof Date) return dictionary.code(dateText(cell.getTime()) ?? "");
    return dictionary.code(typeof cell === "object" ? JSON.stringify(cell) : String(cell));
  });
  fill({ values: codes, missing: -1, coder });
  return { kind: "text", codes, labels: dictionary.labels };
}

/** Reads a Parquet file, a column at a time. */
export async function readParquet(given: Uint8Array, options: CsvOptions): Promise<Table> {
  const { name: file } = options;
  const bytes = given.byteLength === given.buffer.byteLength ? given : new Uint8Array(given);
  const columns = await reading(file, "a Parquet file", async () => {
    const metadata = parquetMetadata(bytes.buffer as ArrayBuffer);
    const root = parquetSchema(metadata);
    const rowCount = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
    checkSize(file, rowCount, root.children.length);
    const compressors = await codecsFor(metadata, file);
    return root.children.map((field, j): [string, Column] => {
      const { element, children } = field;
      if (children.length > 0 || element.repetition_type === "REPEATED") {
        const message = "it holds lists or records. Write the file with one value in each cell.";
        throw faultError("invalid-data", [{ file, column: element.name, message }]);
      }
      const shared = { element, schemaPath: [root, field], compressors };
      return [element.name, readColumn(bytes, metadata, j, rowCount, shared)];
    });
  });
  return typedTable(columns, "parquet", options);
}
