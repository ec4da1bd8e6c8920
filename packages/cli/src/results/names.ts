/** What a study's files are called. Only `report` is safe to share. */
export const FILE_NAMES = {
  report: "report.html",
  internalReport: "CONFIDENTIAL-internal-report.html",
  workbook: "CONFIDENTIAL-results.xlsx",
  placements: "placements.csv",
  policies: "policies.json",
  schema: "policies.schema.json",
} as const;

/** The file for a sheet that is too large for the workbook. */
export function overflowName(sheet: string): string {
  return `CONFIDENTIAL-results-${sheet.toLowerCase().replaceAll(" ", "-")}.csv`;
}

/** Whether this is the workbook, or a sheet that was too large for it. */
export function isWorkbookPart(name: string): boolean {
  return name.startsWith("CONFIDENTIAL-results");
}

/** Whether a study wrote this file, which a later one must then not read as its input. */
export function isOwnOutput(name: string): boolean {
  const { report, internalReport, placements, schema } = FILE_NAMES;
  const names: string[] = [report, internalReport, placements, schema];
  return names.includes(name) || isWorkbookPart(name);
}

/** The languages of the reports, each in its own words. */
export const LOCALES = { en: "English", es: "Español" } as const;
