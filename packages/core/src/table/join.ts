import * as v from "valibot";
import { checked, oneOrMany, optionsSchema } from "../errors/checked";
import { faultError, Faults, quote } from "../errors/faults";
import { type Column, takeColumn, textAt, type TextColumn } from "./column";
import { type ColumnName, type Data, type RowOf, toTable } from "./data";
import { codesIn, crossLevels, labelsOf } from "./roles";
import type { Flat, Without } from "./row-types";
import { columnOf, faultAt, Table } from "./table";
import { take } from "./verbs";

/** Options of {@link join}. */
export interface JoinOptions<
  Name extends string = string,
  Unmatched extends "error" | "keep" | "drop" = "error" | "keep" | "drop",
> {
  /** The key columns, which both tables have. They match as text. */
  readonly by: Name | readonly Name[];
  /** What becomes of a left row with no match: an error (the default), missing cells, or no row. */
  readonly unmatched?: Unmatched;
}

/** A row of a join. The right table's cells can be missing where unmatched rows are kept. */
export type JoinedRow<Left, Right, Key, Unmatched> = Flat<
  Left & {
    [Name in keyof Without<Right, Key>]:
      Without<Right, Key>[Name] | ("keep" extends Unmatched ? null : never);
  }
>;

/** One code for each key, over the right table's rows and then the left's. */
function sharedKeys(left: Table, right: Table, by: readonly string[]): Int32Array {
  const stacked = by.map((name): TextColumn => {
    const { codes: own, labels } = labelsOf(right, name);
    const codes = new Int32Array(right.rowCount + left.rowCount);
    codes.set(own);
    codes.set(codesIn(labelsOf(left, name), labels), right.rowCount);
    return { kind: "text", codes, labels };
  });
  return by.length === 1
    ? stacked[0].codes
    : crossLevels(stacked, right.rowCount + left.rowCount).codes;
}

/**
 * Adds to each row of `left` the columns of the one row of `right` with the same key. A key that
 * `right` repeats is an error, so rows never multiply.
 *
 * @example
 * join(applications, applicants, { by: "applicant" });
 */
export function join<
  Left extends Data,
  Right extends Data,
  Key extends ColumnName<Left> & ColumnName<Right>,
  Unmatched extends "error" | "keep" | "drop" = "error",
>(
  left: Left,
  right: Right,
  options: JoinOptions<Key, Unmatched>,
): Table<JoinedRow<RowOf<Left>, RowOf<Right>, Key, Unmatched>>;
export function join(left: Data, right: Data, options: JoinOptions): Table {
  const schema = optionsSchema({
    by: v.pipe(oneOrMany(v.string()), v.minLength(1)),
    unmatched: v.optional(v.picklist(["error", "keep", "drop"]), "error"),
  });
  const { by, unmatched } = checked(schema, options, "join");
  const from = toTable(left, { name: "the left table" });
  const to = toTable(right, { name: "the right table" });
  const added = [...to.columns].filter(([name]) => !by.includes(name));
  const clash = added.find(([name]) => from.columns.has(name));
  if (clash)
    throw faultError("invalid-data", [
      { column: clash[0], message: "both tables have this column. Rename one, or add it to `by`." },
    ]);

  const keys = sharedKeys(from, to, by);
  const keyOf = (table: Table, row: number): string =>
    by.map((name) => quote(textAt(columnOf(table, name), row) ?? "")).join(", ");
  const faults = new Faults();
  const rowOfKey = new Int32Array(keys.reduce((most, key) => Math.max(most, key), 0) + 1).fill(-1);
  for (let row = 0; row < to.rowCount; row++) {
    if (keys[row] < 0) continue;
    if (rowOfKey[keys[row]] >= 0)
      faults.add(faultAt(to, by[0], row, `the key ${keyOf(to, row)} is repeated.`));
    rowOfKey[keys[row]] = row;
  }
  const matches = keys.slice(to.rowCount).map((key) => (key < 0 ? -1 : rowOfKey[key]));
  for (
    let row = unmatched === "error" ? matches.indexOf(-1) : -1;
    row >= 0;
    row = matches.indexOf(-1, row + 1)
  ) {
    faults.add(
      faultAt(
        from,
        by[0],
        row,
        `${keyOf(from, row)} is not in ${to.source.name}. Set \`unmatched\` to keep or drop such rows.`,
      ),
    );
  }
  faults.throwIfAny();

  const source = left instanceof Table ? left.source : {};
  const joined = new Table(
    [
      ...from.columns,
      ...added.map(([name, column]): [string, Column] => [name, takeColumn(column, matches)]),
    ],
    source,
  );
  return unmatched === "drop"
    ? take(
        joined,
        [...matches.keys()].filter((row) => matches[row] >= 0),
      )
    : joined;
}
