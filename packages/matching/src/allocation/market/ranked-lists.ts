import type { NumericArray } from "@adm/core";
import { groupRows } from "@adm/core/authoring";

/** Rows of applications sorted into lists. */
export interface RankedLists {
  readonly listStart: Int32Array;
  /** The row of each choice; absent where the rows are in that order already. */
  readonly rows?: Int32Array;
}

/** The starts of the lists, if every row is a choice and the rows run by applicant and rank. */
function startsIfSorted(
  applicant: Int32Array,
  rank: NumericArray,
  applicants: number,
): Int32Array | undefined {
  const listStart = new Int32Array(applicants + 1);
  let a = -1;
  for (let row = 0; row < applicant.length; row++) {
    if (applicant[row] < 0 || Number.isNaN(rank[row])) return undefined;
    if (applicant[row] > a) while (a < applicant[row]) listStart[++a] = row;
    else if (applicant[row] < a || rank[row] < rank[row - 1]) return undefined;
  }
  return listStart.fill(applicant.length, a + 1);
}

/** Orders one list's rows by rank. Ranks that count 1, 2, 3 need no comparisons. */
function sortList(list: Int32Array, rank: NumericArray, slots: Int32Array): void {
  let placed = 0;
  slots.fill(-1, 0, list.length);
  while (
    placed < list.length &&
    slots[rank[list[placed]] - 1] === -1 &&
    rank[list[placed]] <= list.length
  )
    slots[rank[list[placed]] - 1] = list[placed++];
  if (placed < list.length) list.sort((x, y) => rank[x] - rank[y] || x - y);
  else for (let i = 0; i < list.length; i++) list[i] = slots[i];
}

/** Sorts rows by applicant and rank. Those with no applicant or no rank are left out. */
export function rankedLists(
  applicant: Int32Array,
  rank: NumericArray,
  applicants: number,
): RankedLists {
  const listStart = startsIfSorted(applicant, rank, applicants);
  if (listStart) return { listStart };
  const listed = rank.includes(NaN)
    ? applicant.map((a, row) => (Number.isNaN(rank[row]) ? -1 : a))
    : applicant;
  const { start, rows } = groupRows(listed, applicants);
  let slots = new Int32Array(0);
  for (let a = 0; a < applicants; a++) {
    const end = start[a + 1];
    let c = start[a] + 1;
    while (c < end && rank[rows[c - 1]] <= rank[rows[c]]) c++;
    if (c >= end) continue;
    if (slots.length < end - start[a]) slots = new Int32Array(2 * (end - start[a]));
    sortList(rows.subarray(start[a], end), rank, slots);
  }
  return { listStart: start, rows };
}
