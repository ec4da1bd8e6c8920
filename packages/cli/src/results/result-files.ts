// The files that a study gives, the same from the command and from the playground.
import { csvPieces } from "@adm/core";
import { renderReport, type ReportOptions } from "@adm/report/study";
import type { Study } from "@adm/simulate";
import { FILE_NAMES } from "./names";

/** A file whose content is made on demand, a piece at a time. */
export interface ResultFile {
  readonly name: string;
  readonly pieces: () => Iterable<string | Uint8Array<ArrayBuffer>>;
  /** What the user should be told about it. */
  readonly note?: string;
}

/** Both reports, and the placements. */
export function resultFiles(study: Study, options: Omit<ReportOptions, "audience">): ResultFile[] {
  const report = (audience: ReportOptions["audience"]) => () => [
    renderReport(study, { ...options, audience }),
  ];
  return [
    { name: FILE_NAMES.report, pieces: report("public") },
    { name: FILE_NAMES.internalReport, pieces: report("internal") },
    { name: FILE_NAMES.placements, pieces: () => csvPieces(study.placements) },
  ];
}
