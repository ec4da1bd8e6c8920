// policies.json: how to read an office's files, and the options of the study.
import { AdmError, type CsvOptions } from "@adm/core";
import { checked, isReference, oneOrMany, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import type { ComparePoliciesOptions } from "../study/compare-policies";

/** Our name for each column, with the name or names that the office's files give it. */
export type ColumnMapping = Readonly<Record<string, readonly string[]>>;

/** What a policies.json holds. */
export interface StudySettings {
  readonly title?: string;
  readonly columns: ColumnMapping;
  readonly csv: CsvOptions;
  /** Checked by `comparePolicies`. */
  readonly options: Partial<ComparePoliciesOptions>;
}

function parse(text: string, name: string): unknown {
  try {
    return JSON.parse(text, (_, value: unknown) => {
      if (isReference(value))
        throw new Error("it names a module to run, and this file may hold data only");
      return value;
    });
  } catch (cause) {
    const { message } = cause as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const line =
      position === undefined ? "" : `, line ${text.slice(0, Number(position)).split("\n").length}`;
    throw new AdmError("invalid-option", `${name}${line}: cannot read it as JSON: ${message}.`, {
      cause,
    });
  }
}

export function readSettings(text: string, name: string): StudySettings {
  const passed = v.optional(v.unknown());
  const schema = optionsSchema({
    title: v.optional(v.string()),
    columns: v.optional(v.record(v.string(), oneOrMany(v.string())), {}),
    csv: v.optional(
      optionsSchema({ separator: passed, decimal: passed, missing: passed, encoding: passed }),
      {},
    ),
    policies: passed,
    groups: passed,
    outcomes: passed,
    seed: passed,
    replicates: passed,
    level: passed,
    generated: passed,
    listsTrimmed: passed,
  });
  const { title, columns, csv, ...options } = checked(schema, parse(text, name), name);
  return { title, columns, csv: csv as CsvOptions, options: options as StudySettings["options"] };
}
