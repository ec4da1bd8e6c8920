// Decides, once a file is read, which of its columns are numbers and what their marks mean.
import { Faults, quote } from "../errors/faults";
import type { Column, NumberColumn, TextColumn } from "../table/column";
import {
  type DecimalMark,
  isDigitLabel,
  isMissingMark,
  plainNumber,
  readsEitherWay,
} from "../table/number-text";
import { numbersOf, relabel } from "../table/roles";
import { faultAt, type Source, Table } from "../table/table";
import type { ColumnBuilder } from "./column-builder";
import { unguard } from "./formula-guard";
import { type CsvOptions, statedType } from "./options";

const MARKS = [".", ","] as const;

/** A column as read. `marks` are those under which all its cells are numbers. */
interface Read {
  readonly name: string;
  readonly column: Column;
  readonly marks: readonly DecimalMark[];
  /** A label whose value depends on the mark, where both marks fit. */
  readonly doubtful?: string;
}

function allReadEitherWay({ values, places }: NumberColumn): boolean {
  return values.every((value, row) => {
    const size = Math.abs(value);
    return places?.[row] ? places[row] === 3 && size >= 1 && size < 1000 : !(size >= 1000);
  });
}

function inspect(
  name: string,
  builder: ColumnBuilder,
  rowCount: number,
  trusted: DecimalMark | undefined,
  options: CsvOptions,
): Read {
  let column = builder.finish(rowCount);
  if (column.kind === "number") {
    if (builder.mark === 0) return { name, column, marks: MARKS };
    const mark = String.fromCharCode(builder.mark) as DecimalMark;
    if (mark === trusted || !(options.decimal ?? allReadEitherWay(column)))
      return { name, column, marks: [mark] };
    builder.becomeText(rowCount);
    column = builder.finish(rowCount) as TextColumn;
  }
  const text = relabel(column as TextColumn, (label) =>
    options.missing?.includes(label) ? null : unguard(label),
  );
  const fits = (mark: DecimalMark): boolean =>
    text.labels.every(
      (label) =>
        isMissingMark(label) || (!isDigitLabel(label) && plainNumber(label, mark) !== undefined),
    );
  const marks =
    statedType(options, name) === "text"
      ? []
      : MARKS.filter((mark) => (options.decimal ?? mark) === mark && fits(mark));
  return {
    name,
    column: text,
    marks,
    doubtful: marks.length === 2 ? text.labels.find(readsEitherWay) : undefined,
  };
}

function toNumbers(column: TextColumn, mark: DecimalMark): NumberColumn {
  const written = relabel(column, (label) => plainNumber(label, mark) ?? null);
  const numbers = written.labels.map(Number);
  return {
    kind: "number",
    values: new Float64Array(written.codes).map((code) => (code < 0 ? NaN : numbers[code])),
    written,
  };
}

/**
 * The finished table. A cell such as 1,250 is read by the mark that the file's other numbers use, or
 * else by the one that goes with its separator. Where neither tells, it is an error.
 */
export function settleTypes(
  builders: ReadonlyMap<string, ColumnBuilder>,
  rowCount: number,
  separator: string,
  source: Source,
  options: CsvOptions,
): Table {
  const usual = separator === ";" ? "," : ".";
  const trusted = options.decimal ?? (separator === "," ? "." : undefined);
  const reads = [...builders].map(([name, builder]) =>
    inspect(name, builder, rowCount, trusted, options),
  );
  const proven = new Set(
    reads.filter(({ marks }) => marks.length === 1).map(({ marks }) => marks[0]),
  );
  const known = options.decimal ?? (proven.size === 1 ? [...proven][0] : undefined);
  const decimal = known ?? usual;

  const asRead = new Table(
    reads.map(({ name, column }) => [
      name,
      column.kind === "text" && decimal === "," ? { ...column, decimal } : column,
    ]),
    source,
  );
  const faults = new Faults();
  const columns = reads.map(({ name, column, marks, doubtful }): [string, Column] => {
    if (column.kind === "number") return [name, column];
    const refuse = (label: string, message: string): void => {
      const row = column.codes.indexOf(column.labels.indexOf(label));
      faults.add(faultAt(asRead, name, row, `${quote(label)} ${message}`), "invalid-csv");
    };
    const garbled = column.labels.find((label) => label.includes("\ufffd"));
    if (garbled)
      refuse(garbled, 'is not UTF-8 text. Save the file as "CSV UTF-8", or state its `encoding`.');
    if (doubtful && !known && !doubtful.includes(usual)) {
      refuse(
        doubtful,
        "is ambiguous: its mark may separate thousands or decimals. Save the file without thousands separators, or state its `decimal` mark.",
      );
    }
    if (marks.length > 0) return [name, toNumbers(column, marks.length === 1 ? marks[0] : decimal)];
    if (statedType(options, name) === "number")
      return [name, { kind: "number", values: numbersOf(asRead, name, faults) }];
    return [name, asRead.columns.get(name) as Column];
  });
  faults.throwIfAny();
  return new Table(columns, source);
}
