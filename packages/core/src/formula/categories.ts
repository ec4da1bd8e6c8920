import { Faults, quote } from "../errors/faults";
import type { TextColumn } from "../table/column";
import { readNumber } from "../table/number-text";
import { asText, crossLevels, levelsOf } from "../table/roles";
import { faultAt, type Table } from "../table/table";
import { evaluate } from "./expression";
import type { Syntax } from "./syntax";

/** Text with more distinct numbers than this is taken for a column of numbers gone wrong. */
const MOST_NUMERIC_LEVELS = 12;

/** Reads a table's columns as sorted levels, each column once. */
export class Categories {
  private readonly known = new Map<string, TextColumn>();

  constructor(private readonly table: Table) {}

  of(name: string): TextColumn {
    if (!this.known.has(name)) this.known.set(name, levelsOf(this.table, name));
    return this.known.get(name) as TextColumn;
  }

  /** The combinations of several columns, labeled as in `"north^2024"`. */
  crossed(names: readonly string[]): TextColumn {
    const columns = names.map((name) => this.of(name));
    if (columns.length === 1) return columns[0];
    const { codes, firstRows } = crossLevels(columns, this.table.rowCount);
    const labels = Array.from(firstRows, (row) =>
      columns.map((each) => each.labels[each.codes[row]].replace(/[\\^]/g, "\\$&")).join("^"),
    );
    return { kind: "text", codes, labels };
  }

  /** The levels of a column, or of the values computed from columns. */
  computed(expression: Syntax): TextColumn {
    if (expression.kind === "name") return this.of(expression.text);
    const values = evaluate(expression, this.table);
    const { codes, labels } = asText({ kind: "number", values });
    const order = [...labels.keys()].sort((a, b) => Number(labels[a]) - Number(labels[b]));
    return selectLevels({ kind: "text", codes, labels }, order);
  }
}

/** A column with only the levels `order`, in that order; rows of other levels get `others`. */
export function selectLevels(
  column: TextColumn,
  order: readonly number[],
  others = -1,
): TextColumn {
  const position = new Int32Array(column.labels.length).fill(others);
  for (let at = 0; at < order.length; at++) position[order[at]] = at;
  const from = column.codes;
  const codes = new Int32Array(from.length);
  for (let row = 0; row < from.length; row++) codes[row] = from[row] < 0 ? -1 : position[from[row]];
  return { kind: "text", codes, labels: order.map((code) => column.labels[code]) };
}

/**
 * Refuses text that is mostly measurements. One "absent" among the grades makes the column text,
 * and a factor with a level for every grade would be a wrong model that fits without complaint.
 */
export function refuseNumericText(table: Table, name: string, column: TextColumn): void {
  const { codes, labels, decimal } = column;
  const read = labels.map((label) => readNumber(label, decimal));
  const numbers = read.filter((value): value is number => Number.isFinite(value));
  if (2 * numbers.length <= labels.length) return;
  const fractional = numbers.some((value) => !Number.isInteger(value));
  const stray = read.some((value) => typeof value === "string");
  const many = numbers.length > MOST_NUMERIC_LEVELS;
  if (stray ? !fractional && numbers.length < 4 : !fractional || !many) return;

  const faults = new Faults();
  const advice = `Write factor(${name}) if its values are categories`;
  if (!stray) {
    const message = `it holds numbers as text. ${advice}, or I(${name}) if they are numbers.`;
    faults.add({ file: table.source.name, column: name, message });
  }
  codes.forEach((code, row) => {
    if (typeof read[code] !== "string") return;
    const message = `${quote(labels[code])} ${read[code]}, though most of the column is. ${advice}.`;
    faults.add(faultAt(table, name, row, message));
  });
  faults.throwIfAny();
}
