// A cell is a set of people. Its key is the sum of their keys, modulo 2³², so the key of a union of
// cells is the sum of theirs, and the same people have the same key in any table.
import { scramble } from "@adm/core/authoring";

/** How many people a cell has, and its key. */
export interface Cell {
  readonly people: number;
  readonly key: number;
}

/** Each person's row of a table, from 0 to `rows − 1`. */
export interface Rows {
  readonly rowOf: Int32Array;
  readonly rows: number;
}

/** A table of cells, stored row by row. */
export class Cells {
  readonly people: Int32Array;
  readonly keys: Int32Array;

  constructor(
    rows: number,
    readonly width = 1,
  ) {
    this.people = new Int32Array(rows * width);
    this.keys = new Int32Array(rows * width);
  }

  /** Puts a person, or the people of another cell, in the cell at a position. */
  add(position: number, key: number, people = 1): void {
    this.people[position] += people;
    this.keys[position] += key;
  }

  at(row: number, column = 0): Cell {
    const position = row * this.width + column;
    return { people: this.people[position], key: this.keys[position] };
  }

  /** Some cells of one row, as one. */
  union(row: number, columns: readonly number[]): Cell {
    let [people, key] = [0, 0];
    for (const column of columns) {
      people += this.people[row * this.width + column];
      key = (key + this.keys[row * this.width + column]) | 0;
    }
    return { people, key };
  }
}

/** The people with each code from 0 to `size − 1`, a row for each. Those with −1 are in no cell. */
export function cellsBy(keys: Int32Array, codes: Int32Array, size: number): Cells {
  const cells = new Cells(size);
  for (let a = 0; a < codes.length; a++) if (codes[a] >= 0) cells.add(codes[a], keys[a]);
  return cells;
}

/** The people by row and column. Those in column −1 are in no cell. */
export function crossCells(
  keys: Int32Array,
  { rowOf, rows }: Rows,
  columnOf: Int32Array,
  width: number,
): Cells {
  const cells = new Cells(rows, width);
  for (let a = 0; a < columnOf.length; a++)
    if (columnOf[a] >= 0) cells.add(rowOf[a] * width + columnOf[a], keys[a]);
  return cells;
}

/** The cell of those for whom a condition holds. */
export function cellWhere(keys: Int32Array, holds: (person: number) => unknown): Cell {
  let [people, key] = [0, 0];
  for (let a = 0; a < keys.length; a++) {
    if (!holds(a)) continue;
    people++;
    key = (key + keys[a]) | 0;
  }
  return { people, key };
}

/** A key that stands for a key together with another fact, such as a person with their value. */
export function keyWith(key: number, fact: number): number {
  return scramble(key ^ scramble(fact + 1));
}
