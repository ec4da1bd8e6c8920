import type { Column, Table } from "@adm/core";
import {
  codesIn,
  columnOf,
  faultAt,
  Faults,
  labelsOf,
  numbersOf,
  quote,
} from "@adm/core/authoring";
import { fieldColumn } from "../layout/decode";
import { calendarFor, type Field } from "../layout/layout";
import { personColumns, roleOf, type StatedRoles } from "../layout/roles";

/** A column of the real, the generated and the held-out table, read the same way in each. */
export interface Aligned {
  readonly name: string;
  readonly format: Field["format"];
  /** The levels of a category. Their positions are its values. */
  readonly labels?: readonly string[];
  /** The values in each table, with NaN for missing. */
  readonly parts: readonly Float64Array[];
}

export const [REAL, GENERATED, HOLDOUT] = [0, 1, 2];

/** Values that fewer people have are not shown, and make a text column a candidate for ids. */
export const LEAST_SHOWN = 5;

function readNumbers(table: Table, name: string, format: Field["format"]): Float64Array {
  const faults = new Faults();
  const calendar = calendarFor(format);
  const texts = calendar && labelsOf(table, name);
  const values = texts ? calendar.readColumn(texts) : numbersOf(table, name, faults);
  texts?.codes.forEach((code, row) => {
    if (code >= 0 && Number.isNaN(values[row]))
      faults.add(
        faultAt(table, name, row, `${quote(texts.labels[code])} is no date like the real ones.`),
      );
  });
  const infinite = values.findIndex((value) => Math.abs(value) === Infinity);
  if (infinite >= 0) faults.add(faultAt(table, name, infinite, "a number must be finite."));
  faults.throwIfAny();
  return values;
}

function readLevels(tables: readonly Table[], name: string): Aligned {
  const columns = tables.map((table) => labelsOf(table, name));
  const labels = [...new Set(columns.flatMap((column) => column.labels))];
  const parts = columns.map((column) =>
    Float64Array.from(codesIn(column, labels)).map((code) => (code < 0 ? NaN : code)),
  );
  return { name, format: "text", labels, parts };
}

/** The real table's columns, ids apart, as each table has them. */
export function alignColumns(
  tables: readonly Table[],
  stated: StatedRoles,
): { columns: Aligned[]; ids: string[] } {
  const [real] = tables;
  for (const name of Object.values(stated).flat()) columnOf(real, name);
  const roles = { ...stated, ids: [...stated.ids, ...personColumns(real, stated)] };
  const weights = new Float64Array(real.rowCount).fill(1);
  const columns: Aligned[] = [];
  const ids: string[] = [];
  for (const name of real.columnNames) {
    // Text that a synthesizer would refuse as too rare can still be compared.
    const role =
      columnOf(real, name).kind === "text"
        ? new Faults().attempt(() => roleOf(real, name, roles, weights, LEAST_SHOWN))
        : roleOf(real, name, roles, weights, LEAST_SHOWN);
    if (role?.kind === "id") ids.push(name);
    else if (role?.kind !== "numbers") columns.push(readLevels(tables, name));
    else
      columns.push({
        name,
        format: role.format,
        parts: tables.map((table) => readNumbers(table, name, role.format)),
      });
  }
  return { columns, ids };
}

/** Values as a tree's input. */
export function treeInput({ labels }: Aligned, values: Float64Array): Column {
  return fieldColumn({ format: labels ? "text" : "number", labels: labels ?? [] }, values);
}

/** The values that are not missing. */
export function filled(values: Float64Array): Float64Array {
  return values.filter((value) => !Number.isNaN(value));
}
