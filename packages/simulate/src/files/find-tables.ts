// Which file, and which sheet of it, holds each table.
import type { FileSource } from "@adm/core";
import { exportAdvice, type Faults, foldCategory, quote, suggest } from "@adm/core/authoring";
import { sheetNames } from "@adm/core/files";
import { ROLES, type StudySettings, type TableRole, type TableSettings } from "./settings";

const READABLE = /\.(csv|tsv|xls[xm]|parquet|arrow|feather)$/i;
/** Excel keeps a lock file such as ~$round.xlsx beside an open workbook. */
const WORKBOOK = /^(?![~.]).*\.xls[xm]$/i;
const REQUIRED = ["programs", "applications"] as const;

/** A table's settings, with its file found. */
export type Place = TableSettings & { readonly file: string };

/** A file or a sheet that may hold a table, and was not read. */
export interface UnusedFile {
  /** The file's name. */
  readonly file: string;
  /** The sheet, if other sheets of the workbook were read. */
  readonly sheet?: string;
  /** Why it was not read, as a sentence. */
  readonly reason: string;
}

/** Finds the tables by the settings, then by the files' names, then by the names of sheets. */
export async function findTables(
  files: Readonly<Record<string, FileSource>>,
  settings: StudySettings,
  faults: Faults,
): Promise<{ places: Map<TableRole, Place>; unused: UnusedFile[] }> {
  const names = Object.keys(files);
  const places = new Map<TableRole, Place>();
  const settled = new Set<TableRole>();
  const sheets = new Map<string, string[]>();
  const sheetsOf = async (file: string): Promise<string[]> => {
    if (!sheets.has(file) && WORKBOOK.test(file)) {
      const found = sheetNames(files[file], { name: file });
      sheets.set(file, (await found.catch((error: unknown) => faults.keep(error))) ?? []);
    }
    return sheets.get(file) ?? [];
  };
  const ownOf = (role: TableRole): TableSettings => {
    const own = settings.files?.[role];
    return typeof own === "string" ? { file: own } : (own ?? {});
  };
  const sheetFor = (role: TableRole, file: string): string | undefined =>
    sheets
      .get(file)
      ?.find((sheet) => foldCategory(sheet) === foldCategory(ownOf(role).sheet ?? role));
  const choose = async (role: TableRole, found: readonly string[]): Promise<void> => {
    if (found.length === 0) return;
    settled.add(role);
    if (found.length > 1) {
      const message = `There are both ${found.join(" and ")}. Keep one, or name it in policies.json, as in "files": { "${role}": ${quote(found[0])} }.`;
      return faults.add({ message });
    }
    const [file] = found;
    // A workbook that cannot be opened has its fault already.
    if ((await sheetsOf(file)).length === 0 && WORKBOOK.test(file)) return;
    places.set(role, { ...ownOf(role), file, sheet: ownOf(role).sheet ?? sheetFor(role, file) });
  };
  const named = (role: TableRole): string[] =>
    names.filter((name) => name.replace(/\.[^.]*(\.gz)?$/, "").toLowerCase() === role);

  for (const role of ROLES) {
    const { file } = ownOf(role);
    if (settings.files?.[role] === null && !REQUIRED.some((each) => each === role))
      settled.add(role);
    else if (file === undefined)
      await choose(
        role,
        named(role).filter((name) => READABLE.test(name)),
      );
    else {
      const alike = names.filter((name) => foldCategory(name) === foldCategory(file));
      await choose(role, names.includes(file) ? [file] : alike);
      const message = `"files" names it for the ${role}, but there is no such file. ${suggest(file, names)}`;
      if (!settled.has(role)) faults.add({ file, message });
      settled.add(role);
    }
  }

  // Other workbooks, such as the results of an earlier study, are opened only for a table that is required.
  const missing = ROLES.filter((role) => !settled.has(role));
  const needed = missing.filter(
    (role) => REQUIRED.some((each) => each === role) || ownOf(role).sheet,
  );
  if (needed.length > 0) for (const name of names) await sheetsOf(name);
  const countIn = (file: string): number => needed.filter((role) => sheetFor(role, file)).length;
  for (const role of missing) {
    const inUse = [...places.values()].map(({ file }) => file);
    const holders = names.filter(
      (name) => sheetFor(role, name) && (needed.includes(role) || inUse.includes(name)),
    );
    const most = Math.max(...holders.map(countIn));
    await choose(
      role,
      holders.filter((name) => countIn(name) === most),
    );
    // Reading a file of a foreign kind gives the advice on exporting it.
    if (!settled.has(role))
      await choose(
        role,
        named(role)
          .filter((name) => exportAdvice(name))
          .slice(0, 1),
      );
    if (settled.has(role) || !needed.includes(role)) continue;
    const advice = `It may also be ${role}.xlsx, ${role}.parquet or a workbook's sheet ${quote(ownOf(role).sheet ?? role)}. For another name, set "files" in policies.json.`;
    faults.add({
      file: `${role}.csv`,
      message: `the study needs this file, and it is missing. ${advice}`,
    });
  }

  const reason = 'Its name is not that of a table, and "files" in policies.json does not name it.';
  const unused = names.flatMap((file): UnusedFile[] => {
    const read = [...places.values()].filter((place) => place.file === file);
    const advice = exportAdvice(file)?.replace(/^this/, "This");
    if (read.length === 0)
      return advice || READABLE.test(file) ? [{ file, reason: advice ?? reason }] : [];
    const isRead = (sheet: string): boolean =>
      read.some((place) => foldCategory(place.sheet ?? sheet) === foldCategory(sheet));
    return (sheets.get(file) ?? [])
      .filter((sheet) => !isRead(sheet))
      .map((sheet) => ({ file, sheet, reason }));
  });
  return { places, unused };
}
