import type { AdmError, ErrorCode } from "../errors/adm-error";
import { faultError, quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { cellAt } from "../table/column";
import { Table } from "../table/table";
import { ColumnBuilder } from "./column-builder";
import { unguard } from "./formula-guard";
import { findLayout } from "./layout";
import { type CsvOptions, statedType } from "./options";
import { Scanner } from "./scanner";
import { settleTypes } from "./settle-types";

/** The most rows, columns and bytes in one row that a file may have. */
const CSV_LIMITS = { rows: 250_000_000, columns: 20_000, rowBytes: 1_000_000 } as const;

/** Bytes are scanned in pieces of this size, which is also how much is seen before the header is chosen. */
const PIECE = 2 ** 20;
const LF = 10;
const CR = 13;

interface Started {
  readonly scanner: Scanner;
  readonly separator: string;
  readonly builders: ReadonlyMap<string, ColumnBuilder>;
  readonly unnamed: readonly string[];
}

/** Turns the pieces of a file into a table. The pieces may break anywhere. */
export class CsvReader {
  private buffer = new Uint8Array(0);
  private held = 0;
  private started: Started | undefined;

  /** @param size The file's length in bytes, if known, from which the number of rows is guessed. */
  constructor(
    private readonly options: CsvOptions,
    private readonly size = 0,
  ) {}

  push(bytes: Uint8Array): void {
    for (let from = 0; from < bytes.length; from += PIECE) {
      this.hold(bytes.subarray(from, from + PIECE));
      // The last byte waits, as it may be the first half of a CR LF.
      if (this.held >= PIECE) this.scan(this.held - 1);
    }
  }

  finish(): Table {
    this.hold(Uint8Array.of(LF));
    const { scanner, builders, separator, unnamed } = this.scan(this.held);
    if (this.held > 0)
      throw this.refuse("a quote opens in this row and never closes.", scanner.fileRow);
    const source = { name: this.options.name, rowStarts: scanner.rowStarts };
    const table = settleTypes(builders, scanner.rowCount, separator, source, this.options);
    const columns = [...table.columns].filter(([name, column]) => {
      if (!unnamed.includes(name)) return true;
      for (let row = 0; row < table.rowCount; row++) if (cellAt(column, row) !== null) return true;
      return false;
    });
    return new Table(columns, source);
  }

  private refuse(
    message: string,
    row?: number,
    column?: string,
    code: ErrorCode = "invalid-csv",
  ): AdmError {
    return faultError(code, [{ file: this.options.name, row, column, message }]);
  }

  private hold(bytes: Uint8Array): void {
    if (this.held + bytes.length > this.buffer.length) {
      const larger = new Uint8Array(2 * (this.held + bytes.length));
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

  /** Scans the whole lines among the first `count` bytes held. */
  private scan(count: number): Started {
    const waiting = this.held - count;
    const first = !this.started;
    const started = (this.started ??= this.start());
    const { scanner } = started;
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
        Math.min(CSV_LIMITS.rows, Math.ceil((1.05 * scanner.rowCount * this.size) / taken)),
      );
    if (this.held > CSV_LIMITS.rowBytes) {
      throw this.refuse(
        `the row is longer than ${CSV_LIMITS.rowBytes} bytes. Is a quote left open?`,
        scanner.fileRow,
        undefined,
        "limit-exceeded",
      );
    }
    if (scanner.rowCount > CSV_LIMITS.rows)
      throw this.refuse(
        `the file has more than ${CSV_LIMITS.rows} rows.`,
        undefined,
        undefined,
        "limit-exceeded",
      );
    return started;
  }

  private start(): Started {
    const { types = {}, missing, separator: given } = this.options;
    const opening = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
      this.buffer.subarray(0, Math.min(this.held, PIECE)),
    );
    const mark = opening.startsWith("\ufeff") ? 1 : 0;
    const layout = findLayout(opening.slice(mark), given);
    if (!layout) throw this.refuse("the file is empty.");
    const { separator, header } = layout;
    const head = opening.slice(0, mark + header.end);
    if (head.includes("\ufffd") || head.includes("\0")) {
      throw this.refuse(
        'this is not a CSV file in UTF-8. Save it as "CSV UTF-8", or state its `encoding`.',
      );
    }
    if (header.cells.length > CSV_LIMITS.columns)
      throw this.refuse(
        `the file has more than ${CSV_LIMITS.columns} columns.`,
        header.row,
        undefined,
        "limit-exceeded",
      );
    this.release(new TextEncoder().encode(head).length);

    const names = header.cells.map((cell, j) => unguard(cell) || `column${j + 1}`);
    const builders = new Map<string, ColumnBuilder>();
    for (const name of names) {
      if (builders.has(name)) throw this.refuse("two columns have this name.", header.row, name);
      builders.set(name, new ColumnBuilder(statedType(this.options, name) !== "text" && !missing));
    }
    const unknown = Object.keys(types).find((name) => !builders.has(name));
    if (unknown !== undefined) {
      throw this.refuse(
        `\`types\` names ${quote(unknown)}, which is no column. ${suggest(unknown, names)}`,
        undefined,
        undefined,
        "unknown-column",
      );
    }
    // A list laid out wide (choice1 ... choice10) is often typed without its last separators.
    const numbered = (name: string, j: number): boolean =>
      header.cells[j] === "" || (/\D\d+$/.test(name) && !/\D0*1$/.test(name));
    const fewestCells = names.findLastIndex((name, j) => !numbered(name, j)) + 1;
    const scanner = new Scanner(
      [...builders.values()],
      separator.charCodeAt(0),
      fewestCells,
      header.row,
      (message, row, j) => this.refuse(message, row, names[j ?? -1]),
    );
    return {
      scanner,
      separator,
      builders,
      unnamed: names.filter((_, j) => header.cells[j] === ""),
    };
  }
}
