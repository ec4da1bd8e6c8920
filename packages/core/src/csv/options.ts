import * as v from "valibot";
import { checked, optionsSchema } from "../errors/checked";

/** Options of `parseCsv` and `readCsv`. Most files need none. */
export interface CsvOptions {
  /** What errors call the file. */
  readonly name?: string;
  /** The type of some columns, where their cells should not decide it. */
  readonly types?: Readonly<Record<string, "text" | "number">>;
  /** Found from the first rows unless given. */
  readonly separator?: "," | ";" | "\t" | "|";
  /** The decimal mark, found from the numbers unless given. */
  readonly decimal?: "." | ",";
  /** More spellings of a missing cell, such as `"?"` or `"-99"`. */
  readonly missing?: readonly string[];
  /** The encoding of bytes that are not UTF-8, such as `"windows-1252"` or `"utf-16le"`. */
  readonly encoding?: string;
}

export function checkCsvOptions(options: CsvOptions, caller: string): CsvOptions {
  const schema = optionsSchema({
    name: v.optional(v.string()),
    types: v.optional(v.record(v.string(), v.picklist(["text", "number"]))),
    separator: v.optional(v.picklist([",", ";", "\t", "|"])),
    decimal: v.optional(v.picklist([".", ","])),
    missing: v.optional(v.array(v.string())),
    encoding: v.optional(v.string()),
  });
  return checked(schema, options, caller);
}
