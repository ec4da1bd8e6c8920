import * as v from "valibot";
import { decodeText } from "../csv/decode";
import { AdmError } from "../errors/adm-error";
import { checked } from "../errors/checked";
import { quote } from "../errors/faults";
import { decode, encode, type Json } from "./json";

/** What `toJSON()` gives: plain JSON that says what it is and in which format. */
export interface Saved {
  readonly kind: string;
  readonly formatVersion: number;
  readonly content: Json;
}

/** Wraps content as plain JSON. NaN, infinities, typed arrays and tables in it survive the trip. */
export function save(kind: string, formatVersion: number, content: unknown): Saved {
  return { kind, formatVersion, content: encode(content) };
}

function parse(content: string | Uint8Array | ArrayBuffer): unknown {
  const text = decodeText(content);
  try {
    return JSON.parse(text);
  } catch (cause) {
    const advice = text.includes("\0")
      ? "It may be UTF-16: pass the file's bytes, not its text."
      : "It may be cut short, or another kind of file.";
    const message = `The saved text is not JSON (${(cause as Error).message}). ${advice}`;
    throw new AdmError("invalid-saved", message, { cause });
  }
}

/** Reads the wrapper of a saved object, its JSON text or its file's bytes. */
export function readSaved(saved: unknown): Saved {
  const wrapper = v.object({ kind: v.string(), formatVersion: v.number(), content: v.unknown() });
  const isFile =
    typeof saved === "string" || saved instanceof Uint8Array || saved instanceof ArrayBuffer;
  const given = isFile ? parse(saved) : saved;
  return checked(wrapper, given, "Saved object", "invalid-saved") as Saved;
}

/** Reads the wrapper of a saved object or its JSON text, and checks that its kind is one of `kinds`. */
export function openSaved(saved: unknown, kinds: readonly string[]): Saved {
  const opened = readSaved(saved);
  if (kinds.includes(opened.kind)) return opened;
  throw new AdmError(
    "invalid-saved",
    `This is a saved ${quote(opened.kind)}; expected ${kinds.map(quote).join(" or ")}.`,
  );
}

/** The content of a saved object of one kind and format, checked against its schema. */
export function restore<Schema extends v.GenericSchema>(
  saved: unknown,
  kind: string,
  formatVersion: number,
  schema: Schema,
): v.InferOutput<Schema> {
  const opened = openSaved(saved, [kind]);
  if (opened.formatVersion !== formatVersion) {
    const advice = opened.formatVersion > formatVersion ? " Upgrade adm to open it." : "";
    const message = `This ${kind} has format version ${opened.formatVersion}, and this release reads ${formatVersion}.`;
    throw new AdmError("invalid-saved", message + advice);
  }
  return checked(schema, decode(opened.content), `Saved ${kind}`, "invalid-saved");
}
