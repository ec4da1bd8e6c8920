// The tables of other libraries, recognized by their methods, so that none of them is imported.
import { dateText, decimalOfFloat, wholeOf } from "./typed-cells";

/** A table of Apache Arrow or flechette, such as the result of a DuckDB-Wasm query. */
export interface ArrowTable {
  /** The name and Arrow type of each column. */
  readonly schema: { readonly fields: readonly { readonly name: string; readonly type: object }[] };
  /** The cells of one column. */
  getChildAt(index: number): Iterable<unknown> | null | undefined;
}

/** A table of Arquero. Its filter and order are followed. */
export interface ArqueroTable {
  /** The name of each column. */
  columnNames(): string[];
  /** The cells of one column. */
  array(name: string): ArrayLike<unknown>;
}

interface ArrowType {
  readonly typeId?: number;
  readonly precision?: number;
  readonly scale?: number;
  readonly dictionary?: ArrowType;
}

/** Type numbers of the Arrow format. */
const [FLOAT, DECIMAL, DATE, TIMESTAMP] = [3, 7, 8, 10];
const SINGLE_PRECISION = 1;

export function isForeignTable(data: object): data is ArrowTable | ArqueroTable {
  const has = (method: string): boolean =>
    typeof (data as Record<string, unknown>)[method] === "function";
  return (has("getChildAt") && "schema" in data) || (has("columnNames") && has("array"));
}

function plainCell(cell: unknown): unknown {
  if (typeof cell === "bigint") return wholeOf(cell);
  return cell instanceof Date ? dateText(cell.getTime()) : cell;
}

function readerOf(type: ArrowType): (cell: unknown) => unknown {
  if (type.dictionary) return readerOf(type.dictionary);
  if (type.typeId === DATE || type.typeId === TIMESTAMP) return (cell) => dateText(Number(cell));
  if (type.typeId === FLOAT && type.precision === SINGLE_PRECISION)
    return (cell) => decimalOfFloat(cell as number);
  if (type.typeId !== DECIMAL) return plainCell;
  // A decimal that is not a number yet is its digits without the point.
  return (cell) => {
    if (typeof cell === "number") return cell;
    return type.scale ? Number(`${String(cell)}e${-type.scale}`) : wholeOf(BigInt(String(cell)));
  };
}

/** The name of each column of a foreign table, and a function that gives its cells. */
export function foreignColumns(
  table: ArrowTable | ArqueroTable,
): [name: string, cells: () => unknown[]][] {
  if (!("getChildAt" in table))
    return table
      .columnNames()
      .map((name) => [name, () => Array.from(table.array(name), plainCell)]);
  return table.schema.fields.map(({ name, type }, j) => {
    const read = readerOf(type);
    const cells = (): unknown[] =>
      Array.from(table.getChildAt(j) ?? [], (cell) => (cell == null ? null : read(cell)));
    return [name, cells];
  });
}
