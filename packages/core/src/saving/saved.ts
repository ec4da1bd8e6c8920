import * as v from "valibot";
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

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new AdmError("invalid-saved", `The saved text is not JSON: ${(cause as Error).message}`, {
      cause,
    });
  }
}

/** Reads the wrapper of a saved object or its JSON text. */
export function readSaved(saved: unknown): Saved {
  const wrapper = v.object({ kind: v.string(), formatVersion: v.number(), content: v.unknown() });
  const given = typeof saved === "string" ? parse(saved) : saved;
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
