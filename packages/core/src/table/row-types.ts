import type { Cell, NumericArray } from "./column";

/** The row of a table whose columns the compiler does not know, such as one read from a file. */
export type AnyRow = Record<string, Cell>;

/** The cell that a table holds for a value: booleans become numbers, and dates text. */
export type CellOf<Value> = unknown extends Value
  ? Cell
  : Value extends number | boolean
    ? number
    : Value extends null | undefined
      ? null
      : Value extends string
        ? Value
        : string;

/** What `table.column` gives for cells of this type. */
export type ValuesOf<Value> = [Value] extends [number | null | undefined]
  ? NumericArray
  : [Value] extends [string | null | undefined]
    ? (string | null)[]
    : NumericArray | (string | null)[];

/** A column of `Row`, or a name that is only known when the program runs. */
export type NameIn<Row, Name extends string> = string extends Name
  ? Name
  : Name extends keyof Row
    ? Name
    : keyof Row & string;

/** An intersection of rows as one row, so that an editor lists its columns. */
export type Flat<Row> = { [Name in keyof Row]: Row[Name] } extends infer Merged extends AnyRow
  ? Merged
  : AnyRow;

/** A row without the named columns. */
export type Without<Row, Names> = {
  [Name in keyof Row as Name extends Names ? never : Name]: Row[Name];
};

/** The named columns of a row. */
export type Only<Row, Names extends string> = { [Name in Names]: CellIn<Row, Name> };

/** The type of one column's cells. */
export type CellIn<Row, Name> = Name extends keyof Row ? Exclude<Row[Name], undefined> : Cell;
