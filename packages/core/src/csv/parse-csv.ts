import { AdmError } from "../errors/adm-error";
import type { Table } from "../table/table";
import { Utf8Pieces } from "./decode";
import { checkCsvOptions, type CsvOptions } from "./options";
import { CsvReader } from "./reader";

/** Some or all of a file. */
export type CsvContent = string | Uint8Array | ArrayBuffer;

/** A file that is not read yet. A `Blob` or a `File` is one. */
export interface FileSource {
  /** What errors call it. */
  readonly name?: string;
  /** Its length in bytes. */
  readonly size: number;
  stream(): ReadableStream<CsvContent> | AsyncIterable<CsvContent>;
}

/**
 * Reads a CSV file's text or bytes. It finds the separator and the decimal mark, and passes over
 * empty rows, titles and notes. A column is numbers if all its cells are; ids such as
 * `007` stay text.
 *
 * @example
 * parseCsv("applicant;gpa\n007;7,5").toRows(); // [{ applicant: "007", gpa: 7.5 }]
 */
export function parseCsv(content: CsvContent, options: CsvOptions = {}): Table {
  const settings = checkCsvOptions(options, "parseCsv");
  const utf8 = new Utf8Pieces(settings.encoding);
  const bytes = utf8.next(content, true);
  const reader = new CsvReader(settings, bytes.length);
  reader.push(bytes);
  return reader.finish({ format: "csv", encoding: utf8.encoding });
}

/** The pieces of a stream. Not every browser can iterate a web stream. */
export async function* piecesOf(
  stream: ReadableStream<CsvContent> | AsyncIterable<CsvContent>,
): AsyncIterable<CsvContent> {
  if (!("getReader" in stream)) return yield* stream;
  const reader = stream.getReader();
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
  } finally {
    await reader.cancel();
  }
}

/**
 * Reads a CSV file as {@link parseCsv} does, from a `File`, a web stream or a Node stream, without
 * holding its text. Use it for files too long to be one string.
 *
 * @example
 * await readCsv(createReadStream("applications.csv"), { name: "applications.csv" });
 */
export async function readCsv(
  source: FileSource | ReadableStream<CsvContent> | AsyncIterable<CsvContent>,
  options: CsvOptions = {},
): Promise<Table> {
  const settings = checkCsvOptions(options, "readCsv");
  if (
    typeof source !== "object" ||
    source === null ||
    !("stream" in source || "getReader" in source || Symbol.asyncIterator in source)
  ) {
    throw new AdmError(
      "invalid-csv",
      "readCsv takes a File or a stream. For text or bytes, use parseCsv.",
    );
  }
  const isStream = "getReader" in source || Symbol.asyncIterator in source;
  const [file, stream] = isStream ? [undefined, source] : [source, source.stream()];
  const reader = new CsvReader({ name: file?.name, ...settings }, file?.size);
  const utf8 = new Utf8Pieces(settings.encoding);
  for await (const piece of piecesOf(stream)) reader.push(utf8.next(piece));
  reader.push(utf8.next(new Uint8Array(0), true));
  return reader.finish({ format: "csv", encoding: utf8.encoding });
}
