// Finds columns that another column fixes, such as a school's region.
import type { Random } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import type { Field, Lookup } from "./layout";

/** A confidential column as cells. */
export interface Encoded {
  readonly field: Field;
  readonly cells: Int32Array;
  /** 1 for each row whose value was too rare to keep, and which stands in another cell. */
  readonly replaced: Uint8Array;
  /** The values of a column of numbers or dates. */
  readonly values?: Float64Array;
}

/** The child's cell for each of the parent's, or the first row that shows there to be no such thing. */
export function lookupCells(parent: Encoded, child: Encoded): Int32Array | number {
  const { lows, highs } = child.field;
  const cells = new Int32Array(parent.field.lows.length).fill(-1);
  for (let row = 0; row < parent.cells.length; row++) {
    if (parent.replaced[row]) continue;
    const from = parent.cells[row];
    const to = child.cells[row];
    if (lows[to] < highs[to] || (cells[from] >= 0 && cells[from] !== to)) return row;
    cells[from] = to;
  }
  const spare = cells.find((cell) => cell >= 0) ?? 0;
  return cells.map((cell) => (cell < 0 ? spare : cell));
}

/** Every column that a column of at least as many cells fixes. No parent is itself fixed. */
export function findLookups(columns: readonly Encoded[]): Lookup[] {
  const rank = ({ field, cells }: Encoded): number =>
    2 * (field.lows.length + Number(cells.includes(0))) + Number(!field.ordered);
  const ranks = columns.map(rank);
  const parents: number[] = [];
  const lookups: Lookup[] = [];
  for (const field of [...columns.keys()].sort((a, b) => ranks[b] - ranks[a])) {
    const found = parents.some((parent) => {
      const cells = lookupCells(columns[parent], columns[field]);
      return typeof cells !== "number" && lookups.push({ field, parent, cells });
    });
    if (!found) parents.push(field);
  }
  return lookups;
}

/**
 * Gives each row of a rare category the category of a random other row: one that agrees on `alike`
 * where there is such a row, so that a small school's pupils stay in their region.
 */
export function replaceRare(
  { cells, replaced }: Encoded,
  alike: Encoded | undefined,
  random: Random,
): void {
  const keys = alike?.cells ?? new Int32Array(cells.length);
  const { start, rows } = groupRows(
    keys.map((key, row) => (replaced[row] || cells[row] === 0 ? -1 : key)),
    alike?.field.lows.length ?? 1,
  );
  for (let row = 0; row < cells.length && rows.length > 0; row++) {
    if (!replaced[row]) continue;
    const size = start[keys[row] + 1] - start[keys[row]];
    cells[row] =
      cells[rows[size > 0 ? start[keys[row]] + random.integer(size) : random.integer(rows.length)]];
  }
}
