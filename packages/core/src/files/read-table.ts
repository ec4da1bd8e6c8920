import * as v from "valibot";
import { exportAdvice, formatOf } from "../csv/file-kinds";
import { checkCsvOptions, type CsvOptions } from "../csv/options";
import { type FileSource, readCsv } from "../csv/parse-csv";
import { AdmError } from "../errors/adm-error";
import { faultError } from "../errors/faults";
import type { FileLayout, Table } from "../table/table";
import { readArrow } from "./arrow";
import { bytePieces, joined, readBytes } from "./file-bytes";
import { listSheets, readSheet } from "./workbook";

/** A `File`, a `Blob`, or a file's bytes. */
export type TableFile = FileSource | Uint8Array | ArrayBuffer;

/** Options of {@link readTable}. Those that a format has no use for are ignored. */
export interface ReadTableOptions extends CsvOptions {
  /** The sheet of a workbook, in any letter case. It is needed where several sheets hold a table. */
  readonly sheet?: string;
}

/** A file whose first bytes have been seen. */
interface Opened extends FileSource {
  readonly format: FileLayout["format"];
  stream(): AsyncIterable<Uint8Array>;
  close(): Promise<unknown>;
}

async function open(file: TableFile, stated: string | undefined): Promise<Opened> {
  if (typeof file !== "object" || file === null || !("stream" in file || "byteLength" in file)) {
    const advice = "In Node, pass `await readFile(path)`. For CSV text, use parseCsv.";
    throw new AdmError("invalid-data", `A file must be a File, a Blob or bytes. ${advice}`);
  }
  const name = stated ?? ("name" in file ? file.name : undefined);
  const pieces = bytePieces(file);
  const close = (): Promise<unknown> => pieces.return(undefined);
  let opening: Uint8Array = new Uint8Array(0);
  while (opening.length < 16) {
    const { done, value } = await pieces.next();
    if (done) break;
    opening = opening.length > 0 ? joined([opening, value]) : value;
  }
  const message = exportAdvice(name, opening);
  if (message) {
    await close();
    throw faultError("invalid-data", [{ file: name, message }]);
  }
  async function* stream(): AsyncIterable<Uint8Array> {
    try {
      yield opening;
      yield* pieces;
    } finally {
      await close();
    }
  }
  return {
    name,
    size: "size" in file ? file.size : file.byteLength,
    format: formatOf(opening),
    stream,
    close,
  };
}

/**
 * Reads a table from a CSV, Excel (.xlsx), Parquet or Arrow file, whichever its bytes are. A sheet is
 * read as CSV is: titles and notes are passed over, and ids such as `007` stay text. Dates become ISO
 * text, and true and false become 1 and 0. `table.source.layout` says what was found.
 *
 * @example
 * await readTable(await readFile("round.xlsx"), { sheet: "Programs" });
 */
export async function readTable(file: TableFile, options: ReadTableOptions = {}): Promise<Table> {
  const { sheet, ...rest } = checkCsvOptions(options, "readTable", {
    sheet: v.optional(v.string()),
  });
  const opened = await open(file, rest.name);
  const settings = { ...rest, name: opened.name };
  if (opened.format === "csv") return readCsv(opened, settings);
  const bytes = await readBytes(opened);
  if (opened.format === "xlsx") return readSheet(bytes, { ...settings, sheet });
  if (opened.format === "arrow") return readArrow(bytes, settings);
  return (await import("./parquet")).readParquet(bytes, settings);
}

/** The names of a workbook's sheets that are not hidden, in order. Any other file has none. */
export async function sheetNames(
  file: TableFile,
  { name }: Pick<ReadTableOptions, "name"> = {},
): Promise<string[]> {
  const opened = await open(file, name);
  if (opened.format !== "xlsx") {
    await opened.close();
    return [];
  }
  return listSheets(await readBytes(opened), opened.name);
}
