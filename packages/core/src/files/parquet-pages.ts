// hyparquet decodes the pages. This file takes them into one array of numbers for each column, with no
// object for each cell, which is what makes Parquet quicker to load than CSV.
import type { ColumnMetaData, DecodedArray } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert } from "hyparquet/src/convert.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";

/** What hyparquet needs to decode one column's pages. */
export type Decoder = Parameters<typeof readPage>[2];

/** Writes the number or the code of each cell to `out`, and tells whether each had one. */
export type Coder = (cells: DecodedArray, out: Float64Array | Int32Array) => boolean;

/** Where a column's numbers or codes go, and what stands for a missing cell. */
export interface Target {
  readonly values: Float64Array | Int32Array;
  readonly missing: number;
  readonly coder: Coder;
}

function readerOf(bytes: Uint8Array): { view: DataView; offset: number } {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Fills `out` from a page of positions in a dictionary, which flags for the present cells may precede. */
function lookUp(
  page: Uint8Array,
  isOptional: boolean,
  dictionary: Float64Array | Int32Array,
  out: Float64Array | Int32Array,
  missing: number,
): void {
  const reader = readerOf(page);
  const present = new Uint8Array(isOptional ? out.length : 0);
  if (isOptional) readRleBitPackedHybrid(reader, 1, present);
  const isFull = !present.includes(0);
  const positions = new Int32Array(
    isFull ? out.length : present.reduce((sum, flag) => sum + flag, 0),
  );
  const width = page[reader.offset++];
  if (width > 0) readRleBitPackedHybrid(reader, width, positions, page.length - reader.offset);
  for (let i = 0, next = 0; i < out.length; i++) {
    if (!isFull && present[i] === 0) out[i] = missing;
    else if (positions[next] < dictionary.length) out[i] = dictionary[positions[next++]];
    else throw new Error("a cell is not in its dictionary");
  }
}

/** Reads one row group's part of a column into `target`. It fails if the coder does. */
export function readChunk(
  bytes: Uint8Array,
  chunk: ColumnMetaData,
  decoder: Decoder,
  { values, missing, coder }: Target,
): boolean {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const reader = readerOf(bytes.subarray(start, start + Number(chunk.total_compressed_size)));
  const isOptional = decoder.element.repetition_type !== "REQUIRED";
  let dictionary = values.slice(0, 0);
  for (let row = 0; row < values.length;) {
    const header = parquetHeader(reader);
    const own = header.data_page_header ?? header.data_page_header_v2;
    const count = (own ?? header.dictionary_page_header)?.num_values ?? 0;
    if (!own) {
      if (count > 8 * header.uncompressed_page_size) throw new Error("a dictionary is too long");
      const cells = convert(readPage(reader, header, decoder, undefined, 0).data ?? [], decoder);
      dictionary = values instanceof Int32Array ? new Int32Array(count) : new Float64Array(count);
      if (!coder(cells, dictionary)) return false;
      continue;
    }
    if (row + count > values.length) throw new Error("a page has more rows than its group");
    const out = values.subarray(row, row + count);
    row += count;
    const isCoded = own.encoding.endsWith("_DICTIONARY");
    if (isCoded && header.data_page_header) {
      const packed = bytes.subarray(start + reader.offset).subarray(0, header.compressed_page_size);
      reader.offset += packed.length;
      const page = decompressPage(
        packed,
        header.uncompressed_page_size,
        decoder.codec,
        decoder.compressors,
      );
      lookUp(page, isOptional, dictionary, out, missing);
      continue;
    }
    const cells = readPage(reader, header, decoder, dictionary, 0).data ?? [];
    if (cells.length !== count) throw new Error("a page is too short");
    if (isCoded) for (let i = 0; i < count; i++) out[i] = (cells[i] as number | null) ?? missing;
    else if (!coder(cells, out)) return false;
  }
  return true;
}
