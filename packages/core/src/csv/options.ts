import * as v from "valibot";
import { checked, optionsSchema, wholeNumber } from "../errors/checked";
import { faultError, quote } from "../errors/faults";
import { suggest } from "../errors/suggest";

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
  /** Text that is a value although it usually marks a missing one, such as `"NA"` for Namibia. */
  readonly notMissing?: readonly string[];
  /** The encoding of bytes that are not UTF-8, such as `"windows-1252"`. A byte order mark overrides it. */
  readonly encoding?: string;
  /** The row that names the columns, counted from 1. Found from the shape of the first rows unless given. */
  readonly header?: number;
  /** How many rows at the end hold no data, not counting empty ones. Found from their shape unless given. */
  readonly footer?: number;
}

/** The schemas of the options that say how a file is written. They are plain JSON. */
export function csvEntries(): {
  [Key in Exclude<keyof CsvOptions, "name" | "types">]-?: v.OptionalSchema<
    v.GenericSchema<NonNullable<CsvOptions[Key]>>,
    undefined
  >;
} {
  const described = <Value>(
    schema: v.GenericSchema<Value>,
    text: string,
  ): v.OptionalSchema<v.GenericSchema<Value>, undefined> =>
    v.optional(v.pipe(schema, v.description(text)));
  const words = v.array(v.string()) as v.GenericSchema<readonly string[]>;
  return {
    separator: described(v.picklist([",", ";", "\t", "|"]), "What stands between the cells."),
    decimal: described(v.picklist([".", ","]), "The decimal mark."),
    missing: described(words, "More spellings of a missing cell, such as -99."),
    notMissing: described(words, "Text that is a value here, such as NA for Namibia."),
    encoding: described(v.string(), "The encoding, if it is not UTF-8, such as windows-1252."),
    header: described(wholeNumber(1, 1000), "The row that names the columns, counted from 1."),
    footer: described(wholeNumber(0, 100), "How many rows at the end hold no data."),
  };
}

/** Checks the options of a reader, which may take `more` than those of CSV. */
export function checkCsvOptions<Options extends CsvOptions>(
  options: Options,
  caller: string,
  more: v.ObjectEntries = {},
): Options {
  const schema = optionsSchema({
    name: v.optional(v.string()),
    types: v.optional(
      v.union([
        v.custom<() => undefined>((value) => typeof value === "function"),
        v.record(v.string(), v.picklist(["text", "number"])),
      ]),
    ),
    ...csvEntries(),
    ...more,
  });
  return checked(schema, options, caller) as Options;
}

/** Refuses `types` for a column that the file does not have. */
export function checkTypes({ types = {}, name: file }: CsvOptions, names: readonly string[]): void {
  const unknown = Object.keys(types).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const message = `\`types\` names ${quote(unknown)}, which is no column. ${suggest(unknown, names)}`;
  throw faultError("unknown-column", [{ file, message }]);
}

/** The type that the options state for a column, if any. */
export function statedType({ types }: CsvOptions, column: string): ColumnType | undefined {
  return typeof types === "function" ? types(column) : types?.[column];
}
