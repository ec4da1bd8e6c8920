// Decides, once a file is read, which of its columns are numbers and what their marks mean.
import { Faults, quote } from "../errors/faults";
import type { Column, DecimalMarks, NumberColumn, TextColumn } from "../table/column";
import {
  type DecimalMark,
  isDigitLabel,
  isMissingMark,
  isMissingWord,
  isPercentage,
  plainNumber,
  readsEitherWay,
} from "../table/number-text";
import { numbersOf, relabel } from "../table/roles";
import { faultAt, type Source, Table } from "../table/table";
import { type ColumnBuilder, isQuotedWord } from "./column-builder";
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

/** Whether every number that has a mark could have it for thousands, as 1,250 could. */
function allReadEitherWay({ values, places }: NumberColumn): boolean {
  return values.every((value, row) => {
    const size = Math.abs(value);
    return !places?.[row] || (places[row] === 3 && size >= 1 && size < 1000);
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
  const clean = (label: string): string | null => {
    const own = isQuotedWord(label) ? label.slice(1) : label;
    if (options.missing?.includes(own)) return null;
    return isMissingWord(label) && !options.notMissing?.includes(label) ? null : unguard(own);
  };
  const raw = column as TextColumn;
  const text = builder.isPlain && !options.missing ? raw : relabel(raw, clean);
  const isBlank = (label: string): boolean =>
    isMissingMark(label) && !options.notMissing?.includes(label);
  const first = text.labels.find((label) => !isBlank(label)) ?? "";
  const fits = (mark: DecimalMark): boolean =>
    text.labels.every(
      (label) =>
        isBlank(label) ||
        (!isDigitLabel(label) &&
          isPercentage(label) === isPercentage(first) &&
          plainNumber(label, mark) !== undefined),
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

function toNumbers(original: TextColumn, mark: DecimalMark): NumberColumn {
  const written = relabel(
    original,
    (label) => plainNumber(label, mark)?.replace(/e-2$/, isPercentage(label) ? "%" : "$&") ?? null,
  );
  const numbers = written.labels.map((label) => Number(label.replace("%", "e-2")));
  const values = new Float64Array(written.codes).map((code) => (code < 0 ? NaN : numbers[code]));
  return { kind: "number", values, written, original };
}

/** The marks that the numbers in a column of text use, where numbers are at least half of its labels. */
function marksAmongText({ column, marks }: Read): DecimalMark[] {
  if (column.kind !== "text" || marks.length > 0) return [];
  const fitting = column.labels
    .slice(0, 1000)
    .map((label) => MARKS.filter((mark) => plainNumber(label, mark) !== undefined));
  const numbers = fitting.filter((fit) => fit.length > 0);
  return 2 * numbers.length < fitting.length
    ? []
    : numbers.filter((fit) => fit.length === 1).flat();
}

function onlyMark(marks: readonly DecimalMark[]): DecimalMark | undefined {
  return new Set(marks).size === 1 ? marks[0] : undefined;
}

/**
 * The finished columns, and their decimal mark. A cell such as 1,250 is read by the mark that the file's
 * other numbers use, or else by the one that goes with its separator. Where neither tells, it is an error.
 * A sheet has no `separator`, and its numbers say nothing of the marks in its text.
 */
export function settleTypes(
  builders: ReadonlyMap<string, ColumnBuilder>,
  rowCount: number,
  separator: string | undefined,
  source: Source,
  options: CsvOptions,
): { columns: [string, Column][]; decimal: DecimalMark } {
  const usual = options.decimal ?? (separator === ";" ? "," : ".");
  const trusted = options.decimal ?? ((separator ?? ",") === "," ? "." : undefined);
  const reads = [...builders].map(([name, builder]) =>
    inspect(name, builder, rowCount, trusted, options),
  );
  const proofs = reads.filter(({ marks }) => marks.length === 1 && (separator || marks[0] === ","));
  const proven = options.decimal ?? onlyMark(proofs.map(({ marks }) => marks[0]));
  const isData = ({ name }: Read): boolean => statedType(options, name) !== "text";
  const needsHint = !proven && separator && reads.some(({ doubtful }) => doubtful);
  const hinted = needsHint ? onlyMark(reads.filter(isData).flatMap(marksAmongText)) : undefined;
  const decimal = proven ?? hinted ?? usual;

  const recorded = (mark: DecimalMark): DecimalMarks => ({
    ...(mark === "," && { decimal: mark }),
    ...(usual === "," && { usualDecimal: usual }),
  });
  const asRead = new Table(
    reads.map(({ name, column, marks }) => {
      const own = column.kind === "number" && marks.length === 1 ? marks[0] : decimal;
      return [name, { ...column, ...recorded(own) }];
    }),
    source,
  );
  const faults = new Faults();
  const columns = reads.map(({ name, marks, doubtful }): [string, Column] => {
    const column = asRead.columns.get(name) as Column;
    if (column.kind === "number") return [name, column];
    const refuse = (label: string, message: string): void => {
      const row = column.codes.indexOf(column.labels.indexOf(label));
      faults.add(faultAt(asRead, name, row, `${quote(label)} ${message}`), "invalid-csv");
    };
    const garbled =
      !builders.get(name)?.isPlain && column.labels.find((label) => label.includes("\ufffd"));
    if (garbled)
      refuse(garbled, 'is not UTF-8 text. Save the file as "CSV UTF-8", or state its `encoding`.');
    // Text that is mostly numbers may be codes, so it cannot overrule the separator.
    const isSettled = proven ?? (doubtful?.includes(usual) ? decimal === usual : hinted);
    if (doubtful && !isSettled) {
      refuse(
        doubtful,
        "is ambiguous: its mark may separate thousands or decimals. Save the file without thousands separators, or state its `decimal` mark.",
      );
    }
    if (marks.length > 0) return [name, toNumbers(column, marks.length === 1 ? marks[0] : decimal)];
    if (statedType(options, name) === "number")
      return [name, { kind: "number", values: numbersOf(asRead, name, faults), original: column }];
    return [name, column];
  });
  faults.throwIfAny();
  return { columns, decimal };
}
