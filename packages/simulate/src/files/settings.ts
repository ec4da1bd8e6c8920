// policies.json: how to read an office's files, and the options of the study.
import type { CsvOptions } from "@adm/core";
import { checked, csvEntries, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import type { ComparePoliciesOptions } from "../study/compare-policies";
import { parseJson } from "./parse-json";

/** The tables of a round. The first two are required. */
export const ROLES = ["programs", "applications", "applicants", "official"] as const;

/** One of the tables of a round. */
export type TableRole = "programs" | "applications" | "applicants" | "official";

/** For each of our column names, the office's own; a list where its files differ. */
export type ColumnMapping = Readonly<Record<string, string | readonly string[]>>;

/** How files are written, where the reader cannot tell. */
export type FileSettings = Omit<CsvOptions, "name" | "types">;

/** Where one table is, and how it is written. */
export interface TableSettings extends FileSettings {
  /** The file's name. By default it is the file named as the table is. */
  readonly file?: string;
  /** The sheet, in a workbook. By default it is the one named as the table is, or else the only one. */
  readonly sheet?: string;
  /** Column names that hold for this table alone. */
  readonly columns?: ColumnMapping;
}

/** The options of `comparePolicies` that a policies.json can hold. */
export const STUDY_KEYS = [
  "policies",
  "groups",
  "outcomes",
  "seed",
  "secret",
  "replicates",
  "level",
  "generated",
  "listsTrimmed",
] as const;

/** What a policies.json holds: these keys, and the options of `comparePolicies` that are plain data. */
export interface StudySettings extends Partial<
  Omit<ComparePoliciesOptions, "official" | "signal" | "onProgress" | "executor">
> {
  /** The JSON Schema by which an editor completes the file. */
  readonly $schema?: string;
  /** The report's heading. */
  readonly title?: string;
  /** For each table, its file's name or its settings, or null for an optional table that is left out. */
  readonly files?: { readonly [Role in TableRole]?: string | TableSettings | null };
  /** Column names that hold for every table. */
  readonly columns?: ColumnMapping;
  /** Settings that hold for every file. */
  readonly csv?: FileSettings;
}

function described(schema: v.GenericSchema, text: string): v.GenericSchema {
  return v.optional(v.pipe(schema, v.description(text)));
}

/** The schemas of the keys that say how to read the files. They transform nothing. */
export function settingsEntries(): v.ObjectEntries {
  const columns = described(
    v.record(v.string(), v.union([v.string(), v.array(v.string())])),
    'For each of our column names, yours, as in { "applicant": "Student no." }.',
  );
  const table = optionsSchema({
    file: described(v.string(), "The file's name."),
    sheet: described(v.string(), "The sheet, in a workbook."),
    columns,
    ...csvEntries(),
  });
  const place = v.union([v.string(), table, v.null()]);
  const files = ROLES.map((role) => [role, described(place, `Where the table ${role} is.`)]);
  return {
    $schema: described(v.string(), "The JSON Schema of this file."),
    title: described(v.string(), "The report's heading."),
    files: described(
      optionsSchema(Object.fromEntries(files)),
      "Which file or sheet is which table.",
    ),
    columns,
    csv: described(optionsSchema(csvEntries()), "How every file is written."),
  };
}

/** Checks the keys about files. `comparePolicies` checks the others. */
export function checkSettings(settings: unknown, name: string): StudySettings {
  const passed = Object.fromEntries(STUDY_KEYS.map((key) => [key, v.optional(v.unknown())]));
  checked(optionsSchema({ ...settingsEntries(), ...passed }), settings, name);
  return settings as StudySettings;
}

/**
 * Reads the text or the bytes of a policies.json. Comments and a comma after the last item are allowed.
 * A repeated key is an error, and so is the name of a module to run. `name` is what errors call the file.
 *
 * @example
 * parseSettings('{ "policies": { "current": {} } // more to come\n}').policies;
 */
export function parseSettings(
  content: string | Uint8Array | ArrayBuffer,
  name = "policies.json",
): StudySettings {
  return checkSettings(parseJson(content, name), name);
}
