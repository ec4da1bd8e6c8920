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

  /** The table with its rows merged: row `i` goes into row `rowOf[i]` of `rows`. */
  merged(rowOf: Int32Array, rows: number): Cells {
    const { people, keys, width } = this;
    const merged = new Cells(rows, width);
    for (let i = 0, from = 0; i < rowOf.length; i++)
      for (let to = rowOf[i] * width; from < (i + 1) * width; from++, to++)
        merged.add(to, keys[from], people[from]);
    return merged;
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

/** Cells for one small set of people after another. Emptying it takes time for the cells in use alone. */
export class FewCells extends Cells {
  /** The rows that hold someone. */
  readonly used: number[] = [];

  /** Empties the cells, and puts each of these people in their row. */
  fill(people: Int32Array, rowOf: Int32Array, keys: Int32Array): this {
    const { used } = this;
    while (used.length > 0) {
      const row = used.pop() as number;
      this.add(row, -this.keys[row], -this.people[row]);
    }
    for (let i = 0; i < people.length; i++) {
      const row = rowOf[people[i]];
      if (this.people[row] === 0) used.push(row);
      this.add(row, keys[people[i]]);
    }
    return this;
  }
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

/** The cell of those whose flag is 1. */
export function cellOfFlags(keys: Int32Array, flags: Uint8Array): Cell {
  let [people, key] = [0, 0];
  for (let a = 0; a < keys.length; a++) {
    people += flags[a];
    key = (key + flags[a] * keys[a]) | 0;
  }
  return { people, key };
}

/** A key that stands for a key together with another fact, such as a person with their value. */
export function keyWith(key: number, fact: number): number {
  return scramble(key ^ scramble(fact + 1));
}
