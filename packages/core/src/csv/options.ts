import * as v from "valibot";
import { checked, optionsSchema } from "../errors/checked";

/** How a column of a file is read. */
export type ColumnType = "text" | "number";

/** Options of `parseCsv` and `readCsv`. Most files need none. */
export interface CsvOptions {
  /** What errors call the file. */
  readonly name?: string;
  /** The type of some columns, where their cells should not decide it: by name, or by a function of the name. */
  readonly types?:
    Readonly<Record<string, ColumnType>> | ((column: string) => ColumnType | undefined);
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
    types: v.optional(
      v.union([
        v.custom<() => undefined>((value) => typeof value === "function"),
        v.record(v.string(), v.picklist(["text", "number"])),
      ]),
    ),
    separator: v.optional(v.picklist([",", ";", "\t", "|"])),
    decimal: v.optional(v.picklist([".", ","])),
    missing: v.optional(v.array(v.string())),
    encoding: v.optional(v.string()),
  });
  return checked(schema, options, caller);
}

/** The type that the options state for a column, if any. */
export function statedType({ types }: CsvOptions, column: string): ColumnType | undefined {
  return typeof types === "function" ? types(column) : types?.[column];
}
