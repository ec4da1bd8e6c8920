import type { AdmError, ErrorCode } from "../errors/adm-error";
import { faultError } from "../errors/faults";
import { cellAt, type Column, type TextColumn } from "../table/column";
import { splitNumbered } from "../table/numbered-header";
import { type FileLayout, type PassedRow, rowNumber, Table } from "../table/table";
import { ColumnBuilder } from "./column-builder";
import { exportAdvice, formatOf } from "./file-kinds";
import { findFooter } from "./footer";
import { unguard } from "./formula-guard";
import { findLayout, type Layout } from "./layout";
import { checkTypes, type CsvOptions, statedType } from "./options";
import { textOf, type TextRow, textRows } from "./records";
import { Scanner } from "./scanner";
import { settleTypes } from "./settle-types";
import { SLACK } from "./words";

/** The most rows, columns and bytes in one row that a file may have. */
export const FILE_LIMITS = { rows: 250_000_000, columns: 20_000, rowBytes: 1_000_000 } as const;

/** Bytes are scanned in pieces of this size, which is also how much is seen before the header is chosen. */
const PIECE = 2 ** 20;
/** This many bytes at the end wait to be scanned, as they may hold a footer. */
const TAIL = 2 ** 13;
const LF = 10;
const CR = 13;

interface Started {
  readonly scanner: Scanner;
  readonly layout: Layout;
  readonly builders: ReadonlyMap<string, ColumnBuilder>;
}

/** The first row that holds the columns' own names, as where pages or files were joined; or −1. */
function repeatedHeader(columns: readonly (readonly [string, Column])[]): number {
  if (columns.length < 2 || columns.some(([, { kind }]) => kind === "number")) return -1;
  const [[name, first]] = columns as [string, TextColumn][];
  const code = first.labels.indexOf(name);
  if (code < 0) return -1;
  return first.codes.findIndex(
    (own, row) => own === code && columns.every(([each, column]) => cellAt(column, row) === each),
  );
}

function passed(rows: readonly TextRow[], kind: PassedRow["kind"]): PassedRow[] {
  return rows.map((each) => ({ row: each.row, kind, text: textOf(each) }));
}

/** Turns the pieces of a file into a table. The pieces may break anywhere. */
export class CsvReader {
  private buffer = new Uint8Array(0);
  private held = 0;
  private started: Started | undefined;
  /** A stated footer may be longer than one that is found. */
  private readonly tail: number;

  /** @param size The file's length in bytes, if known, from which the number of rows is guessed. */
  constructor(
    private readonly options: CsvOptions,
    private readonly size = 0,
  ) {
    this.tail = options.footer ? PIECE / 2 : TAIL;
  }

  push(bytes: Uint8Array): void {
    for (let from = 0; from < bytes.length; from += PIECE) {
      this.hold(bytes.subarray(from, from + PIECE));
      if (this.held >= PIECE) this.scan(this.tail);
    }
  }

  /** The table, once all pieces are in. `origin` says what kind of file they came from. */
  finish(origin: Pick<FileLayout, "format" | "sheet" | "encoding">): Table {
    this.hold(Uint8Array.of(LF));
    const started = this.scan(this.tail);
    const footer = this.scanUpToFooter(started);
    const { scanner, builders } = started;
    const { header, titles } = started.layout;
    const separator = origin.format === "csv" ? started.layout.separator : undefined;
    const source = { name: this.options.name, rowStarts: scanner.rowStarts };
    const { columns, decimal } = settleTypes(
      builders,
      scanner.rowCount,
      separator,
      source,
      this.options,
    );
    const repeat = repeatedHeader(columns);
    if (repeat >= 0) {
      const row = rowNumber(new Table(columns, source), repeat);
      throw this.refuse("the header is repeated here. Delete this row.", row);
    }
    const kept = columns.filter(([, column], j) => {
      if (header.cells[j] !== "") return true;
      for (let row = 0; row < scanner.rowCount; row++)
        if (cellAt(column, row) !== null) return true;
      return false;
    });
    const layout = {
      ...origin,
      ...(separator && { separator, decimal }),
      headerRow: header.row,
      passedOver: [...passed(titles, "title"), ...passed(footer, "footer")],
    };
    return new Table(kept, { ...source, layout });
  }

  private refuse(
    message: string,
    row?: number,
    column?: string,
    code: ErrorCode = "invalid-csv",
  ): AdmError {
    return faultError(code, [{ file: this.options.name, row, column, message: message.trim() }]);
  }

  private overLimit(message: string, row?: number): AdmError {
    return this.refuse(message, row, undefined, "limit-exceeded");
  }

  private hold(bytes: Uint8Array): void {
    if (this.held + bytes.length + SLACK > this.buffer.length) {
      const larger = new Uint8Array(2 * (this.held + bytes.length + SLACK));
      larger.set(this.buffer.subarray(0, this.held));
      this.buffer = larger;
    }
    this.buffer.set(bytes, this.held);
    this.held += bytes.length;
  }

  private release(count: number): void {
    this.buffer.copyWithin(0, count, this.held);
    this.held -= count;
  }

  /** Scans the whole lines that are held, but for the last `waiting` bytes. */
  private scan(waiting: number): Started {
    const first = !this.started;
    this.started ??= this.start();
    const { scanner } = this.started;
    let end = Math.max(0, this.held - waiting);
    while (
      end > 0 &&
      this.buffer[end - 1] !== LF &&
      (this.buffer[end - 1] !== CR || this.buffer[end] === LF)
    )
      end--;
    const taken = scanner.scan(this.buffer.subarray(0, end));
    this.release(taken);
    if (first && taken > 0 && this.size > 2 * taken)
      scanner.reserve(
        Math.min(FILE_LIMITS.rows, Math.ceil((1.05 * scanner.rowCount * this.size) / taken)),
      );
    if (this.held - waiting > FILE_LIMITS.rowBytes)
      throw this.overLimit(
        `the row is longer than ${FILE_LIMITS.rowBytes} bytes. Is a quote left open?`,
        scanner.fileRow,
      );
    if (scanner.rowCount > FILE_LIMITS.rows)
      throw this.overLimit(`the file has more than ${FILE_LIMITS.rows} rows.`);
    return this.started;
  }

  /** Scans the last rows of data, and returns those below them. */
  private scanUpToFooter({ scanner, layout, builders }: Started): readonly TextRow[] {
    const bytes = this.buffer.subarray(0, this.held);
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    const last = textRows(text, layout.separator, Infinity, scanner.fileRow);
    let [letters, at] = [0, 0];
    // Text and bytes have the same line breaks, whatever the letters between them are.
    const readUpTo = (start: number): number => {
      const breaks = text.slice(letters, start).match(/[\r\n]/g)?.length ?? 0;
      let end = at;
      for (let seen = 0; seen < breaks; end++) if (bytes[end] === LF || bytes[end] === CR) seen++;
      if (scanner.scan(bytes.subarray(at, end)) < end - at)
        throw this.refuse("a quote opens in this row and never closes.", scanner.fileRow);
      [letters, at] = [start, end];
      return scanner.rowCount;
    };
    const { footer: stated, decimal = layout.separator === ";" ? "," : "." } = this.options;
    const columns = [...builders.values()];
    const { rows, doubt } =
      stated === undefined
        ? findFooter(last, {
            width: columns.length,
            fewestCells: scanner.fewestCells,
            first: layout.body.slice(0, scanner.rowCount),
            readUpTo: ({ start }) => readUpTo(start),
            totalsOf: (j) => columns[j].totals(scanner.rowCount, decimal),
          })
        : { rows: last.slice(Math.max(0, last.length - stated)), doubt: undefined };
    readUpTo(rows[0]?.start ?? text.length);
    if (doubt) throw this.refuse(doubt, rows[0].row);
    return rows;
  }

  private start(): Started {
    const { missing, notMissing, header: stated } = this.options;
    const advice =
      formatOf(this.buffer) === "csv"
        ? exportAdvice("", this.buffer)
        : "this is a workbook, Parquet or Arrow file. Read it with readTable, from @adm/core/files.";
    if (advice) throw this.refuse(advice);
    const opening = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
      this.buffer.subarray(0, Math.min(this.held, PIECE)),
    );
    const mark = opening.startsWith("\ufeff") ? 1 : 0;
    const layout = findLayout(opening.slice(mark), this.options);
    if (!layout)
      throw this.refuse(stated ? "the header's row is empty." : "the file is empty.", stated);
    const { separator, header, doubt } = layout;
    const head = opening.slice(0, mark + header.end);
    if (head.includes("\ufffd") || head.includes("\0")) {
      throw this.refuse(
        'this is not a CSV file in UTF-8. Save it as "CSV UTF-8", or state its `encoding`.',
      );
    }
    if (header.cells.length > FILE_LIMITS.columns)
      throw this.overLimit(`the file has more than ${FILE_LIMITS.columns} columns.`, header.row);
    if (doubt) throw this.refuse(doubt);
    this.release(new TextEncoder().encode(head).length);

    const names = header.cells.map((cell, j) => unguard(cell) || `column${j + 1}`);
    checkTypes(this.options, names);
    const builders = new Map<string, ColumnBuilder>();
    for (const name of names) {
      if (builders.has(name)) throw this.refuse("two columns have this name.", header.row, name);
      const mayBeNumbers = statedType(this.options, name) !== "text" && !missing && !notMissing;
      builders.set(name, new ColumnBuilder(mayBeNumbers));
    }
    // A list laid out wide (choice1 ... choice10) is often typed without its last separators.
    const numbered = (name: string, j: number): boolean =>
      header.cells[j] === "" || (splitNumbered(name)?.number ?? 1) !== 1;
    const fewestCells = names.findLastIndex((name, j) => !numbered(name, j)) + 1;
    const scanner = new Scanner(
      [...builders.values()],
      separator.charCodeAt(0),
      fewestCells,
      header.row,
      (message, row, j) => this.refuse(message, row, names[j ?? -1]),
    );
    return { scanner, layout, builders };
  }
}
