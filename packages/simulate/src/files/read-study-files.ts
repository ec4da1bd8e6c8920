import { AdmError, readCsv, type FileSource, type Table } from "@adm/core";
import { Faults } from "@adm/core/authoring";
import type { MarketData } from "@adm/matching";
import type { ComparePoliciesOptions } from "../study/compare-policies";
import { standardTables, stemOf } from "./office-tables";
import { readSettings, type StudySettings } from "./settings";
import { tidied } from "./tidy";
import { likelyGroups, starterFile } from "./starter";

/** One of a study's files. A `Blob` or a `File` is one. */
export interface StudyFile extends FileSource {
  text(): Promise<string>;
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
}

/** Ids are read as text, whatever they look like. */
function isId(header: string, { columns }: StudySettings): boolean {
  const ids = ["applicant", "program"].flatMap((name) => [name, ...(columns[name] ?? [])]);
  return (
    ids.some((name) => name.toLowerCase() === header.toLowerCase()) ||
    !!stemOf(header, columns.choice ?? ["choice"])
  );
}

/**
 * Reads the files of a study, given by name in any letter case: `programs.csv` and `applications.csv`,
 * and optionally `applicants.csv`, `official.csv` and `policies.json`. Other files are not opened.
 * In Node, `fs.openAsBlob` makes a `Blob` of a file.
 *
 * @example
 * const files = Object.fromEntries([...input.files].map((file) => [file.name, file]));
 * const { cohort, options } = await readStudyFiles(files);
 * const study = await comparePolicies(cohort, options);
 */
export async function readStudyFiles(
  files: Readonly<Record<string, StudyFile>>,
): Promise<StudyFiles> {
  const nameOf = (wanted: string): string | undefined => {
    const found = Object.keys(files).filter((name) => name.toLowerCase() === wanted);
    if (found.length > 1)
      throw new AdmError("invalid-data", `There are both ${found.join(" and ")}. Keep one.`);
    return found[0];
  };
  const faults = new Faults();
  for (const file of ["programs.csv", "applications.csv"]) {
    if (!nameOf(file))
      faults.add({ file, message: "the study needs this file, and it is missing." });
  }
  faults.throwIfAny();

  const json = nameOf("policies.json");
  const settings = readSettings(json ? await files[json].text() : "{}", json ?? "policies.json");
  const read = async (role: string): Promise<Table | undefined> => {
    const name = nameOf(`${role}.csv`);
    if (!name) return undefined;
    const table = readCsv(files[name], {
      ...settings.csv,
      name,
      types: (header) => (isId(header, settings) ? "text" : undefined),
    });
    return table
      .then((raw) => tidied(raw, (header) => isId(header, settings)))
      .catch((error: unknown) => faults.keep(error));
  };
  const [programs, applications, applicants, official] = await Promise.all(
    ["programs", "applications", "applicants", "official"].map(read),
  );
  if (applications?.rowCount === 0)
    faults.add({ file: applications.source.name, message: "there are no rows below the header." });
  faults.throwIfAny();

  const tables = standardTables(
    { programs: programs as Table, applications: applications as Table, applicants, official },
    settings.columns,
  );
  const { official: offers, ...cohort } = tables;
  const { policies = { current: {} }, groups = likelyGroups(tables.applicants) } = settings.options;
  const options = { ...settings.options, policies, groups, official: offers };
  return {
    cohort,
    options,
    title: settings.title,
    starter: json ? undefined : () => starterFile(tables),
  };
}
