import { type Data, type Market, toTable } from "@adm/core";
import {
  codesIn,
  faultAt,
  Faults,
  labelsOf,
  matchColumn,
  quote,
  rowNumber,
} from "@adm/core/authoring";

/** The program that the authority offered each applicant, or −1. */
export function readOfficial(data: Data, market: Market): Int32Array {
  const table = toTable(data, { name: "official" });
  const faults = new Faults();
  const read = (
    name: string,
    ids: readonly string[],
  ): { header: string; positions: Int32Array } => {
    const header = matchColumn(table, name) ?? name;
    const column = labelsOf(table, header);
    const positions = codesIn(column, ids);
    column.codes.forEach((code, row) => {
      if (positions[row] >= 0 || (code < 0 && name === "program")) return;
      const message =
        code < 0 ? "the id is blank." : `there is no ${name} ${quote(column.labels[code])}.`;
      faults.add(faultAt(table, header, row, message));
    });
    return { header, positions };
  };
  const applicants = read("applicant", market.applicantIds);
  const programs = read("program", market.programIds).positions;
  const rowOf = new Int32Array(market.applicantIds.length).fill(-1);
  applicants.positions.forEach((a, row) => {
    if (a < 0) return;
    if (rowOf[a] < 0) return void (rowOf[a] = row);
    const message = `${quote(market.applicantIds[a])} is in row ${rowNumber(table, rowOf[a])} too.`;
    faults.add(faultAt(table, applicants.header, row, message));
  });
  faults.throwIfAny();
  return rowOf.map((row) => (row < 0 ? -1 : programs[row]));
}
