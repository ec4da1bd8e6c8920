// The workbook for the office: a study's exact tables, a sheet each.
import { type Column, csvPieces, type Reason, Table, toTable } from "@adm/core";
import { columnOf, labelsOf, plural, relabel } from "@adm/core/authoring";
import type { Study } from "@adm/simulate";
import { policyNames } from "./explanations";
import { FILE_NAMES, overflowName } from "./names";
import { withProgramNames } from "./program-names";
import { REASON_WORDS } from "./reasons";
import type { ResultFile } from "./result-files";
import { fitsSheet, type NewEntry, type Sheet, xlsxPieces } from "./xlsx";

const WARNING = "CONFIDENTIAL: exact figures that describe single people. Do not share or publish.";

interface DescribedSheet extends Sheet {
  readonly description: string;
}

/** A sheet for one of the study's tables, with `placedShare` headed "placed share" and shown in percent. */
function sheetOf(name: string, description: string, table: Table): DescribedSheet {
  const { columnNames } = table;
  return {
    name,
    description,
    table,
    headers: columnNames.map((each) =>
      each.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`),
    ),
    percentages: columnNames.filter((each) => ["placedShare", "firstChoiceShare"].includes(each)),
  };
}

/** A row for each policy, program and quota. A policy without quotas has open seats alone. */
function cutoffTable(study: Study): Table {
  const rows = policyNames(study).flatMap((policy) =>
    study
      .matching(policy)
      .cutoffs()
      .toRows()
      .map(({ program, quota = "open", ...rest }) => ({ policy, program, quota, ...rest })),
  );
  return toTable(rows);
}

function applicantTable(study: Study): Table {
  const columns = policyNames(study).flatMap((policy) => {
    const matching = study.matching(policy);
    const reasons = relabel(
      labelsOf(matching.reasons(), "reason"),
      (reason) => REASON_WORDS[reason as Reason],
    );
    return [...matching.toTable().columns, ["first choice", reasons] as const]
      .filter(([name]) => name !== "applicant")
      .map(([name, column]): [string, Column] => [`${policy}: ${name}`, column]);
  });
  return new Table([["applicant", columnOf(study.placements, "applicant")], ...columns]);
}

function studySheets(study: Study): DescribedSheet[] {
  const named = (table: Table): Table => withProgramNames(table, study.matching().market);
  const sheets = [
    sheetOf(
      "Totals",
      "Who is placed, wins and loses under each policy. The first is the baseline.",
      study.totals,
    ),
    sheetOf("By group", "The same figures for each group.", study.groups),
    sheetOf(
      "By program",
      "Each program's intake, and how many enter and leave it.",
      named(study.programs),
    ),
    sheetOf(
      "Cutoffs",
      "The seats and the score of the last admitted, by program and quota.",
      named(cutoffTable(study)),
    ),
    {
      name: "By applicant",
      description:
        "Each applicant's program, its rank in their list, the quota, and what became of the first choice.",
      table: applicantTable(study),
    },
    sheetOf("Intervals", "Each difference from the baseline, with its intervals.", study.effects),
    sheetOf(
      "Effects",
      "What each policy changes in an outcome, by the estimated effects of admission.",
      study.causalChanges,
    ),
    ...(study.audit
      ? [
          sheetOf(
            "Against official",
            "Each applicant whom the baseline places otherwise than the official list, and why.",
            study.audit.differences,
          ),
        ]
      : []),
  ];
  return sheets.filter(({ table }) => table.rowCount > 0);
}

function aboutSheet(sheets: readonly DescribedSheet[], title: string | undefined): Sheet {
  const lines = sheets.map(({ name, description, table }) => ({
    sheet: name,
    content: fitsSheet(table) ? description : `Too large for Excel: see ${overflowName(name)}.`,
  }));
  const table = toTable([...(title ? [{ sheet: "Study", content: title }] : []), ...lines]);
  return { name: "Confidential", table, headers: ["Sheet", WARNING] };
}

/** The workbook, and a CSV file for each sheet that is too large for it. */
export function workbookFiles(study: Study, title?: string, newEntry?: NewEntry): ResultFile[] {
  const sheets = studySheets(study);
  const fitting = sheets.filter(({ table }) => fitsSheet(table));
  const overflows = sheets
    .filter((sheet) => !fitting.includes(sheet))
    .map(({ name, table }) => ({
      name: overflowName(name),
      pieces: () => csvPieces(table),
      note: `The sheet "${name}", with ${plural(table.rowCount, "row")}, is too large for Excel, so it is in ${overflowName(name)}.`,
    }));
  const all = [aboutSheet(sheets, title), ...fitting];
  return [
    { name: FILE_NAMES.workbook, pieces: () => xlsxPieces(all, WARNING, newEntry) },
    ...overflows,
  ];
}
