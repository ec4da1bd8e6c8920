// What the page says of the user's files: which table is where, its columns, and its first rows.
import { describeFault, Faults, textAt } from "@adm/core/authoring";
import { sheetNames } from "@adm/core/files";
import {
  type ComparePoliciesOptions,
  inspectStudyFiles,
  prepareCohort,
  type PreparedCohort,
  type TableAccount,
} from "@adm/simulate";
import { layoutLines } from "../../results/table-words";
import type { JsonObject } from "../json";

const PREVIEW_ROWS = 4;

/** A file, or one sheet of it. */
export type Place = { readonly file: string; readonly sheet?: string };

export interface TableReading extends Pick<TableAccount, "role" | "file" | "sheet" | "columns"> {
  /** Its size and layout, and then each row that was passed over. */
  readonly lines: readonly string[];
  readonly preview: readonly (readonly string[])[];
}

export interface Reading {
  /** Wherever a table could be. */
  readonly places: readonly Place[];
  readonly tables: readonly TableReading[];
  readonly faults: readonly string[];
}

/** A round, with the options that its files give a study. */
export interface Round {
  readonly cohort: PreparedCohort;
  readonly options: Partial<ComparePoliciesOptions>;
}

function readingOf(account: TableAccount): TableReading {
  const { role, file, sheet, columns, table } = account;
  const preview = Array.from({ length: Math.min(PREVIEW_ROWS, table.rowCount) }, (_, row) =>
    [...table.columns.values()].map((column) => textAt(column, row) ?? ""),
  );
  return { role, file, sheet, columns, lines: layoutLines(account), preview };
}

/** A workbook that cannot be opened is offered whole, and choosing it gives the reason. */
async function placesIn(file: File): Promise<Place[]> {
  const sheets = /\.xls[xm]$/i.test(file.name) ? await sheetNames(file).catch(() => []) : [];
  return sheets.length > 0
    ? sheets.map((sheet) => ({ file: file.name, sheet }))
    : [{ file: file.name }];
}

/** Reads files with the keys of policies.json that say how. There is a round if they hold no fault. */
export async function readRound(
  files: readonly File[],
  settings: JsonObject,
): Promise<{ reading: Reading; round?: Round }> {
  const byName = Object.fromEntries(files.map((file) => [file.name, file]));
  const { tables, study, ...found } = await inspectStudyFiles(byName, { settings });
  const faults = new Faults();
  const cohort = study && faults.attempt(() => prepareCohort(study.cohort));
  const reading = {
    places: (await Promise.all(files.map(placesIn))).flat(),
    tables: tables.map(readingOf),
    faults: [...found.faults, ...faults.listed].map(describeFault),
  };
  return { reading, round: cohort && { cohort, options: study.options } };
}
