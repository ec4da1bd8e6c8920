import type { Table } from "@adm/core";
import {
  codesIn,
  faultAt,
  type Faults,
  groupRows,
  labelsOf,
  numbersOf,
  quote,
} from "@adm/core/authoring";
import type { Lists } from "./lists";

/** Ranked lists, with the row of the table that each choice comes from. */
export interface ReadLists extends Lists {
  readonly rows: Int32Array;
}

/** The id in each row of a table that should list each one once. A blank or a repeat is a fault. */
export function idsOf(table: Table, column: string, faults: Faults): string[] {
  const { codes, labels } = labelsOf(table, column);
  const seen = new Uint8Array(labels.length);
  return Array.from(codes, (code, row) => {
    if (code < 0 || seen[code]++)
      faults.add(
        faultAt(
          table,
          column,
          row,
          code < 0 ? "the id is blank." : "this id is in an earlier row too.",
        ),
      );
    return labels[code] ?? "";
  });
}

/** Each row's position in `ids`, or −1 and a fault. */
export function positionsOf(
  table: Table,
  column: string,
  ids: readonly string[],
  faults: Faults,
): Int32Array {
  const named = labelsOf(table, column);
  const found = codesIn(named, ids);
  for (let row = found.indexOf(-1); row >= 0; row = found.indexOf(-1, row + 1)) {
    const label = named.labels[named.codes[row]];
    faults.add(
      faultAt(
        table,
        column,
        row,
        label === undefined
          ? "the id is blank."
          : `${quote(label)} is not in the table that lists them.`,
      ),
    );
  }
  return found;
}

/**
 * Sorts a table's rows into each person's list, by rank. A row with no rank is not listed. A row that
 * is at fault is added to `faults` and left out, so a private fit can go on without reporting it.
 */
export function readLists(
  table: Table,
  columns: { readonly person: string; readonly item: string; readonly rank: string },
  ids: { readonly persons: readonly string[]; readonly items: readonly string[] },
  faults: Faults,
  longest = Infinity,
): ReadLists {
  const item = positionsOf(table, columns.item, ids.items, faults);
  const rank = numbersOf(table, columns.rank, faults);
  const owner = positionsOf(table, columns.person, ids.persons, faults).map((person, row) => {
    const valid = rank[row] >= 1 && Number.isInteger(rank[row]);
    if (!valid && !Number.isNaN(rank[row]))
      faults.add(faultAt(table, columns.rank, row, "expected a whole number from 1 up."));
    return valid && item[row] >= 0 ? person : -1;
  });
  const groups = groupRows(owner, ids.persons.length);
  const { rows } = groups;
  const start = new Int32Array(groups.start.length);
  const listedBy = new Int32Array(ids.items.length).fill(-1);
  const byRank = (a: number, b: number): number => rank[a] - rank[b] || a - b;
  for (let i = 0, next = 0; i < ids.persons.length; i++) {
    const [from, to] = [groups.start[i], groups.start[i + 1]];
    let sorted = true;
    for (let at = from + 1; at < to; at++) sorted &&= rank[rows[at - 1]] <= rank[rows[at]];
    if (!sorted) rows.subarray(from, to).sort(byRank);
    for (let at = from, before = 0; at < to && next - start[i] < longest; at++) {
      const row = rows[at];
      const repeat =
        listedBy[item[row]] === i ? columns.item : rank[row] === before ? columns.rank : undefined;
      if (repeat !== undefined)
        faults.add(
          faultAt(table, repeat, row, `${quote(ids.persons[i])} has this in another row too.`),
        );
      else [rows[next++], listedBy[item[row]], before] = [row, i, rank[row]];
    }
    start[i + 1] = next;
  }
  const kept = rows.subarray(0, start[ids.persons.length]);
  return { start, rows: kept, program: kept.map((row) => item[row]) };
}
