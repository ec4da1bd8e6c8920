import type { NumericArray, Table } from "@adm/core";
import {
  codesIn,
  columnOf,
  faultAt,
  type Faults,
  idColumn,
  labelsOf,
  numbersOf,
  quote,
  rowNumber,
} from "@adm/core/authoring";

const LARGEST_WHOLE = 2 ** 31 - 1;

/** The id in each row of a table that lists each applicant or program once. */
export function uniqueIds(table: Table, column: string, faults: Faults): string[] {
  const { codes, labels } = labelsOf(table, column);
  const firstRow = new Int32Array(labels.length).fill(-1);
  const ids = new Array<string>(codes.length);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    ids[row] = code < 0 ? "" : labels[code];
    if (code < 0) faults.add(faultAt(table, column, row, "the id is blank."));
    else if (firstRow[code] < 0) firstRow[code] = row;
    else {
      const message = `${quote(ids[row])} is in row ${rowNumber(table, firstRow[code])} too.`;
      faults.add(faultAt(table, column, row, message));
    }
  }
  return ids;
}

/** The ids that occur in a column, in order of first appearance. */
export function occurringIds(table: Table, column: string): string[] {
  const { codes, labels } = labelsOf(table, column);
  const seen = new Uint8Array(labels.length);
  const ids: string[] = [];
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (code < 0 || seen[code]) continue;
    seen[code] = 1;
    ids.push(labels[code]);
  }
  return ids;
}

/** Where each label is in `ids`, or −1. Files mostly share one order, which spares the hashing. */
function positionsIn(labels: readonly string[], ids: readonly string[]): Int32Array {
  const positions = new Int32Array(labels.length);
  let i = 0;
  for (let next = 0; i < labels.length; i++) {
    while (next < ids.length && ids[next] !== labels[i]) next++;
    if (next === ids.length) break;
    positions[i] = next++;
  }
  if (i === labels.length) return positions;
  return codesIn(idColumn(labels), ids);
}

/**
 * Each row's position in `ids`. An unknown id gives −1 and a fault, and so does a blank unless
 * `blanks` allows it. `where` names the list of ids in the message. The result may be the column's own
 * array, so never write to it.
 */
export function lookUpIds(
  table: Table,
  column: string,
  { ids, where, blanks }: { ids: readonly string[]; where: string; blanks?: boolean },
  faults: Faults,
): Int32Array {
  const { codes, labels } = labelsOf(table, column);
  const positions = positionsIn(labels, ids);
  if (positions.every((position, code) => position === code) && !codes.includes(-1)) return codes;
  const found = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    found[row] = code < 0 ? -1 : positions[code];
    if (found[row] >= 0 || (code < 0 && blanks)) continue;
    const message = code < 0 ? "the id is blank." : `${quote(labels[code])} is not in ${where}.`;
    faults.add(faultAt(table, column, row, message));
  }
  return found;
}

/** Whether a number is whole, at least `least`, and fits 32 bits. */
export function isWhole(value: number, least: number): boolean {
  return value >= least && value <= LARGEST_WHOLE && value === Math.floor(value);
}

/** A column of whole numbers from `least` up, not copied. Any other number is a fault; NaN is left. */
export function wholeNumbersOf(
  table: Table,
  column: string,
  least: number,
  faults: Faults,
): NumericArray {
  const stored = columnOf(table, column);
  const values = stored.kind === "number" ? stored.values : numbersOf(table, column, faults);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (isWhole(value, least) || Number.isNaN(value)) continue;
    const message = `${value} is not a whole number from ${least} to ${LARGEST_WHOLE.toLocaleString("en-US")}.`;
    faults.add(faultAt(table, column, row, message));
  }
  return values;
}
