// The files that a study gives, the same from the command and from the playground.
import { csvPieces } from "@adm/core";
import { renderReport, type ReportOptions } from "@adm/report";
import type { Study } from "@adm/simulate";
import { FILE_NAMES } from "./names";

/** A file whose content is made on demand, a piece at a time. */
export interface ResultFile {
  readonly name: string;
  readonly pieces: () => Iterable<string | Uint8Array<ArrayBuffer>>;
  /** What the user should be told about it. */
  readonly note?: string;
}

export function reportFile(study: Study, { title }: ReportOptions): ResultFile {
  return { name: FILE_NAMES.report, pieces: () => [renderReport(study, { title })] };
}

export function placementsFile(study: Study): ResultFile {
  return { name: FILE_NAMES.placements, pieces: () => csvPieces(study.placements) };
}
