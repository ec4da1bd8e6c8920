import type { Fault, FileSource, Table } from "@adm/core";
import { Faults, readBytes } from "@adm/core/authoring";
import { readTable } from "@adm/core/files";
import type { MarketData } from "@adm/matching";
import type { ComparePoliciesOptions } from "../study/compare-policies";
import { checkColumns, checkMapping, isId, type Renamed, withOurNames } from "./column-names";
import { findTables, type UnusedFile } from "./find-tables";
import { type RoundTables, stacked } from "./office-tables";
import {
  checkSettings,
  parseSettings,
  ROLES,
  settingsEntries,
  type StudySettings,
  type TableRole,
} from "./settings";
import { likelyGroups, starterFile } from "./starter";
import { accountOf, type TableAccount } from "./table-account";
import { checkStrayRows, withOneSpelling } from "./tidy";

/** One of a study's files. A `Blob` or a `File` is one. */
export type StudyFile = FileSource;

/** Options of {@link readStudyFiles} and {@link inspectStudyFiles}. */
export interface StudyFilesOptions {
  /** What a policies.json would hold. If it is given, that file is not read. */
  readonly settings?: StudySettings;
}

/** A study as its files describe it. */
export interface StudyFiles {
  /** The tables, with our column names and a row for each application. */
  readonly cohort: MarketData;
  /** The options for `comparePolicies`. With no policies.json they study the current rule alone. */
  readonly options: ComparePoliciesOptions;
  /** The report's title, if policies.json gives one. */
  readonly title?: string;
  /** Where there was no policies.json, makes the text of one to start from. */
  readonly starter?: () => string;
  /** The files and sheets that may hold a table, and were not read. */
  readonly unused: readonly UnusedFile[];
}

/** What was read from a study's files, and what is wrong with them. */
export interface StudyInspection {
  /** Each table that could be read, even if it lacks a column. */
  readonly tables: readonly TableAccount[];
  /** The files and sheets that may hold a table, and were not read. */
  readonly unused: readonly UnusedFile[];
  /** The faults in reading. Those of ids, ranks and rules show when the study runs. */
  readonly faults: readonly Fault[];
  /** The settings that were used; empty if policies.json cannot be read. */
  readonly settings: StudySettings;
  /** The study, if there is no fault. */
  readonly study?: StudyFiles;
}

type Files = Readonly<Record<string, StudyFile>>;

async function settingsIn(files: Files, faults: Faults): Promise<StudySettings | undefined> {
  const [name, twin] = Object.keys(files).filter((each) => each.toLowerCase() === "policies.json");
  if (twin) faults.add({ message: `There are both ${name} and ${twin}. Keep one.` });
  if (!name) return undefined;
  const bytes = await readBytes(files[name]);
  return faults.attempt(() => parseSettings(bytes, name)) ?? {};
}

function studyOf(
  tables: RoundTables,
  settings: StudySettings | undefined,
  unused: UnusedFile[],
): StudyFiles {
  const { official, ...cohort } = tables;
  const isOption = ([key]: [string, unknown]): boolean => !Object.hasOwn(settingsEntries(), key);
  const given: StudySettings = Object.fromEntries(Object.entries(settings ?? {}).filter(isOption));
  const { policies = { current: {} }, groups = likelyGroups(tables.applicants) } = given;
  return {
    cohort,
    options: { ...given, policies, groups, official },
    title: settings?.title,
    starter: settings ? undefined : () => starterFile(tables),
    unused,
  };
}

/** Reads all that can be read, and adds to `faults` what cannot. The accounts are made on demand. */
async function readAll(
  files: Files,
  options: StudyFilesOptions,
  faults: Faults,
): Promise<Omit<StudyInspection, "faults" | "tables"> & { accounts: (() => TableAccount)[] }> {
  const given = options.settings
    ? (faults.attempt(() => checkSettings(options.settings, "policies.json")) ?? {})
    : await settingsIn(files, faults);
  const settings = given ?? {};
  // Without its settings, a file's faults may be false ones.
  const found = faults.count > 0 ? new Faults() : faults;
  const { places, unused } = await findTables(files, settings, found);

  const raw: Table[] = [];
  const renamed = new Map<TableRole, Renamed>();
  const accounts: (() => TableAccount)[] = [];
  for (const role of ROLES) {
    const place = places.get(role);
    if (!place) continue;
    const { file, columns: own = {}, ...written } = place;
    const columns = { ...settings.columns, ...own };
    const types = (header: string): "text" | undefined =>
      isId(header, columns) ? "text" : undefined;
    const reading = readTable(files[file], { ...settings.csv, ...written, name: file, types });
    const table = await reading.catch((error: unknown) => found.keep(error));
    if (!table) continue;
    raw.push(table);
    const tidy = withOneSpelling(table, (header) => isId(header, columns));
    const ours = found.attempt(() => withOurNames(tidy, role, columns));
    accounts.push(() => accountOf(role, file, table, ours?.names ?? new Map()));
    checkMapping([table], own, found);
    if (ours) renamed.set(role, ours);
    if (role === "applications" && table.rowCount === 0)
      found.add({ file: table.source.name, message: "there are no rows below the header." });
  }
  if (found.count === 0) checkMapping(raw, settings.columns ?? {}, found);
  for (const [role, ours] of renamed) checkColumns(ours, role, found);
  if (faults.count > 0) return { accounts, unused, settings };

  const read = Object.fromEntries([...renamed].map(([role, { table }]) => [role, table]));
  const tables = faults.attempt(() =>
    stacked(read as Record<TableRole, Table>, renamed.get("applications")?.stems ?? []),
  );
  for (const role of ["programs", "applicants"] as const) {
    const isStated = (places.get(role)?.footer ?? settings.csv?.footer) !== undefined;
    if (tables && read[role] && !isStated)
      checkStrayRows(read[role], role, tables.applications, faults);
  }
  const study = tables && faults.count === 0 ? studyOf(tables, given, unused) : undefined;
  return { accounts, unused, settings, study };
}

/**
 * Reads the files of a study, given by name: the tables `programs` and `applications`, optionally
 * `applicants` and `official`, and `policies.json`. A table is a CSV, Excel, Parquet or Arrow file of that
 * name, or a workbook's sheet of that name, in any letter case; `files` in policies.json gives other
 * names. In Node, `fs.openAsBlob` makes a `Blob` of a file.
 *
 * @example
 * const files = Object.fromEntries([...input.files].map((file) => [file.name, file]));
 * const { cohort, options } = await readStudyFiles(files);
 * const study = await comparePolicies(cohort, options);
 */
export async function readStudyFiles(
  files: Readonly<Record<string, StudyFile>>,
  options: StudyFilesOptions = {},
): Promise<StudyFiles> {
  const faults = new Faults();
  const { study } = await readAll(files, options, faults);
  faults.throwIfAny();
  return study as StudyFiles;
}

/**
 * Reads a study's files as {@link readStudyFiles} does, and tells which file, sheet and column became
 * what, and which rows were passed over. It lists the faults of the files, and does not throw for them.
 *
 * @example
 * const { tables, faults, study } = await inspectStudyFiles(files);
 */
export async function inspectStudyFiles(
  files: Readonly<Record<string, StudyFile>>,
  options: StudyFilesOptions = {},
): Promise<StudyInspection> {
  const faults = new Faults();
  const { accounts, ...found } = await readAll(files, options, faults);
  return { tables: accounts.map((account) => account()), faults: faults.listed, ...found };
}
