import { type Column, type Random, Table } from "@adm/core";
import { labelColumn, numberColumn } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import {
  calendarFor,
  type Field,
  freeFields,
  fromSteps,
  type IdColumn,
  type Layout,
  stepRange,
  toSteps,
} from "./layout";
import { linearValue } from "./linear-rules";

/** A number from `low` to `high` with the given decimal places, each equally likely. */
export function drawBetween(low: number, high: number, decimals: number, random: Random): number {
  if (!(low < high)) return low;
  const [first, last] = stepRange(low, high, decimals);
  return first > last
    ? low / 2 + high / 2
    : fromSteps(first + random.integer(last - first + 1), decimals);
}

/** A value from each of the cells. */
export function drawValues(
  { lows, highs, decimals }: Field,
  cells: Int32Array,
  random: Random,
): Float64Array {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++)
    values[row] = drawBetween(lows[cells[row]], highs[cells[row]], decimals, random);
  return values;
}

/** The values of every field, given the cells of the free ones and a way to draw within cells. */
export function decodeCells(
  layout: Layout,
  freeCells: readonly Int32Array[],
  draw: (field: number, cells: Int32Array) => Float64Array,
): Float64Array[] {
  const cells = new Map(freeFields(layout).map((field, k) => [field, freeCells[k]]));
  for (const lookup of layout.lookups)
    cells.set(
      lookup.field,
      cells.get(lookup.parent)!.map((cell) => lookup.cells[cell]),
    );
  const values = layout.fields.map((_, field) =>
    cells.has(field) ? draw(field, cells.get(field)!) : new Float64Array(freeCells[0].length),
  );
  for (const rule of layout.linearRules) {
    const { decimals } = layout.fields[rule.field];
    const out = values[rule.field];
    for (let row = 0; row < out.length; row++)
      out[row] = fromSteps(Math.round(toSteps(linearValue(rule, values, row), decimals)), decimals);
  }
  return values;
}

/** A field's values as a column of its own type. */
export function fieldColumn(
  { format, labels }: Pick<Field, "format" | "labels">,
  values: Float64Array,
): Column {
  if (format === "text")
    return labelColumn(
      values.map((value) => (value >= 0 ? value : -1)),
      labels,
    );
  return calendarFor(format)?.writeColumn(values) ?? numberColumn(values);
}

function newIdColumn({ prefix, first }: IdColumn, length: number): Column {
  const codes = sequence(length);
  if (prefix === null) return numberColumn(Float64Array.from(codes).map((row) => first + row));
  return labelColumn(
    codes,
    Array.from({ length }, (_, row) => prefix + (first + row)),
  );
}

/** The fields' values as a table with the original columns and new ids. */
export function decodedTable(
  { columnNames, fields, ids }: Layout,
  values: readonly Float64Array[],
): Table {
  const columns = new Map<string, Column>([
    ...fields.map((field, j): [string, Column] => [field.name, fieldColumn(field, values[j])]),
    ...ids.map((id): [string, Column] => [id.name, newIdColumn(id, values[0].length)]),
  ]);
  return new Table(columnNames.map((name) => [name, columns.get(name)!]));
}
