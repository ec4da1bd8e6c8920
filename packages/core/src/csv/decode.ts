// Node 20's own TextDecoder reads Windows-1252 as Latin-1, and so loses € and š.
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";

/** The decoder for a file that starts with these bytes. A byte order mark overrides `encoding`. */
function decoderFor(opening: Uint8Array, encoding = "utf-8"): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(getBOMEncoding(opening) ?? encoding);
  } catch (cause) {
    throw new AdmError("invalid-option", `There is no encoding ${quote(encoding)}.`, { cause });
  }
}

/** A file's text, from its text or its bytes: UTF-8, or what a byte order mark says. */
export function decodeText(content: string | Uint8Array | ArrayBuffer): string {
  if (typeof content === "string") return content.replace(/^\ufeff/, "");
  const bytes = ArrayBuffer.isView(content) ? content : new Uint8Array(content);
  return decoderFor(bytes).decode(bytes);
}

/** Gives the pieces of a file as UTF-8. */
export class Utf8Pieces {
  private decoder: InstanceType<typeof TextDecoder> | undefined;
  /** The first bytes wait until they are enough for a byte order mark. */
  private opening = new Uint8Array(0);

  constructor(private readonly stated: string | undefined) {}

  /** The encoding that the bytes were read in. */
  get encoding(): string {
    return this.decoder?.encoding ?? "utf-8";
  }

  next(content: string | Uint8Array | ArrayBuffer, isLast = false): Uint8Array {
    if (typeof content === "string") return new TextEncoder().encode(content);
    if (!ArrayBuffer.isView(content) && !(content instanceof ArrayBuffer)) {
      throw new AdmError(
        "invalid-csv",
        "A CSV file must be given as text or bytes. For a stream or a File, use readCsv.",
      );
    }
    let bytes = content instanceof ArrayBuffer ? new Uint8Array(content) : content;
    if (!this.decoder) {
      if (this.opening.length > 0) bytes = new Uint8Array([...this.opening, ...bytes]);
      if (bytes.length < 3 && !isLast) {
        this.opening = new Uint8Array(bytes);
        return new Uint8Array(0);
      }
      this.decoder = decoderFor(bytes, this.stated);
    }
    if (this.encoding === "utf-8") return bytes;
    return new TextEncoder().encode(this.decoder.decode(bytes, { stream: !isLast }));
  }
}
