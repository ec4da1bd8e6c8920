import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import type { Table } from "../table/table";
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

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding);
  } catch (cause) {
    throw new AdmError("invalid-option", `There is no encoding ${quote(encoding)}.`, { cause });
  }
}

/** The function that gives each piece of a file as UTF-8. */
function utf8From(encoding: string | undefined): (content: CsvContent) => Uint8Array {
  const decoder = encoding === undefined ? undefined : decoderFor(encoding);
  return (content) => {
    if (typeof content === "string") return new TextEncoder().encode(content);
    if (!ArrayBuffer.isView(content) && !(content instanceof ArrayBuffer)) {
      throw new AdmError(
        "invalid-csv",
        "A CSV file must be given as text or bytes. For a stream or a File, use readCsv.",
      );
    }
    if (decoder) return new TextEncoder().encode(decoder.decode(content, { stream: true }));
    return content instanceof ArrayBuffer ? new Uint8Array(content) : content;
  };
}

/**
 * Reads a CSV file's text or bytes. It finds the separator and the decimal mark, and passes over
 * empty rows and a title above the header. A column is numbers if all its cells are; ids such as
 * `007` stay text.
 *
 * @example
 * parseCsv("applicant;gpa\n007;7,5").toRows(); // [{ applicant: "007", gpa: 7.5 }]
 */
export function parseCsv(content: CsvContent, options: CsvOptions = {}): Table {
  const settings = checkCsvOptions(options, "parseCsv");
  const bytes = utf8From(settings.encoding)(content);
  const reader = new CsvReader(settings, bytes.length);
  reader.push(bytes);
  return reader.finish();
}

async function* piecesOf(stream: ReadableStream<CsvContent>): AsyncIterable<CsvContent> {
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
  const utf8 = utf8From(settings.encoding);
  for await (const piece of "getReader" in stream ? piecesOf(stream) : stream)
    reader.push(utf8(piece));
  return reader.finish();
}
