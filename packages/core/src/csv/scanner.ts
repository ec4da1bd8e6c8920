// The loop over a file's bytes. Plain numbers and labels are read in place, without making strings.
import type { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import { isMissingWord, MISSING_WORDS } from "../table/number-text";
import {
  bytesBefore,
  bytesBelow,
  fourOf,
  firstBytes,
  hashWord,
  nonDigits,
  valueOfDigits,
} from "./words";
import { type ColumnBuilder, QUOTED } from "./column-builder";

/** An enum's members are written into the code as numbers, where a bundled constant is looked up each time. */
const enum Byte {
  Tab = 9,
  LF = 10,
  CR = 13,
  Space = 32,
  Quote = 34,
  Comma = 44,
  Minus = 45,
  Point = 46,
  Zero = 48,
}
/** The words for a missing cell, such as NA and #NULL!, have at most this many bytes. */
const LONGEST_WORD = 6;
/** 1 for each byte with which one of them starts. */
const OPENS_WORD = /* @__PURE__ */ Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(MISSING_WORDS.some((word) => word.charCodeAt(0) === byte)),
);
/** What a cell's reader returns when its quotes close beyond the bytes at hand. */
const UNFINISHED = -1;
/** The powers of ten that a double holds exactly. Dividing a safe integer by one rounds correctly. */
const POWERS = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
  1e18, 1e19, 1e20, 1e21, 1e22,
];

/** Reads records into column builders. Each cell's reader returns the position of the byte that ends the cell. */
export class Scanner {
  rowCount = 0;
  readonly rowStarts: [index: number, row: number][] = [];
  private capacity = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  /** The same bytes, and those that follow them in their buffer. */
  private view: DataView = new DataView(this.bytes.buffer);
  private letters: string | undefined;
  /** The content of the cell that `delimit` last found. */
  private cell: Uint8Array = this.bytes;
  private readonly decoder = new TextDecoder();

  /**
   * @param fewestCells How many cells a row must have; the columns after them may be left off.
   * @param skipped The rows of the file before the first record that hold no data.
   * @param refuse Makes the error for a fault at a row of the file and a column's position.
   */
  constructor(
    private readonly columns: readonly ColumnBuilder[],
    private readonly separator: number,
    readonly fewestCells: number,
    private skipped: number,
    private readonly refuse: (message: string, row: number, column?: number) => AdmError,
  ) {
    this.rowStarts.push([0, skipped + 1]);
  }

  /** The row of the file that is read next. */
  get fileRow(): number {
    return this.rowCount + this.skipped + 1;
  }

  reserve(capacity: number): void {
    this.capacity = capacity;
    for (const column of this.columns) column.reserve(capacity);
  }

  /**
   * Reads the whole records in `bytes`, which end with a line break, and returns how many bytes they took.
   * Their buffer must go on for `SLACK` more.
   */
  scan(bytes: Uint8Array): number {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset);
    this.letters = undefined;
    let at = 0;
    while (at < bytes.length) {
      const first = bytes[at];
      let end =
        first <= Byte.Quote || first === this.separator ? this.skipBlankRow(at) : UNFINISHED;
      if (end === UNFINISHED) end = this.readRecord(at);
      if (end === UNFINISHED) break;
      at =
        bytes[end] === Byte.CR && end + 1 < bytes.length && bytes[end + 1] === Byte.LF
          ? end + 2
          : end + 1;
    }
    return at;
  }

  private skipBlankRow(at: number): number {
    const { bytes, separator } = this;
    for (; bytes[at] !== Byte.LF && bytes[at] !== Byte.CR; at++) {
      // In a file of one column, "" is how a missing cell differs from an empty line.
      if (
        bytes[at] === Byte.Quote &&
        bytes[at + 1] === Byte.Quote &&
        bytes[at + 2] !== Byte.Quote &&
        this.columns.length > 1
      )
        at++;
      else if (bytes[at] !== separator && bytes[at] !== Byte.Space && bytes[at] !== Byte.Tab)
        return UNFINISHED;
    }
    this.skipped++;
    if (this.rowStarts.at(-1)?.[0] === this.rowCount) this.rowStarts.pop();
    this.rowStarts.push([this.rowCount, this.fileRow]);
    return at;
  }

  /** Plain numbers are read in this loop itself: as a function, that is too long for the compiler to inline. */
  private readRecord(at: number): number {
    const { bytes, view, columns, separator, rowCount: row } = this;
    if (row === this.capacity) this.reserve(Math.max(64, Math.ceil(1.5 * this.capacity)));
    let j = 0;
    for (; ; at++) {
      const column = columns[j];
      if (column.numeric) {
        const from = at;
        let byte = bytes[at];
        let quoted = false;
        let negative = false;
        if (byte < Byte.Zero) {
          while (bytes[at] === Byte.Space) at++;
          quoted = bytes[at] === Byte.Quote;
          if (quoted) at++;
          negative = bytes[at] === Byte.Minus;
          if (negative) at++;
          byte = bytes[at];
        }
        const first = at;
        let digits = 0;
        // Without its sign, a difference below 0 is huge, so one comparison tests for a digit.
        for (; (byte - Byte.Zero) >>> 0 < 10; byte = bytes[++at])
          digits = 10 * digits + (byte - Byte.Zero);
        let plain =
          at > first &&
          (at === first + 1 || bytes[first] !== Byte.Zero) &&
          digits <= Number.MAX_SAFE_INTEGER;
        let places = 0;
        const mark = byte;
        if (mark === Byte.Point || (mark === Byte.Comma && (quoted || separator !== Byte.Comma))) {
          const point = ++at;
          for (let count = 4; count === 4; at += count) {
            const word = view.getInt32(at, true);
            const marks = nonDigits(word);
            count = marks === 0 ? 4 : bytesBefore(marks);
            if (count > 0) digits = digits * POWERS[count] + valueOfDigits(word, count);
          }
          places = at - point;
          plain &&=
            places > 0 && places < POWERS.length && (column.mark === mark || column.mark === 0);
        }
        const last = at;
        if (quoted) plain &&= bytes[at++] === Byte.Quote;
        if (plain) byte = bytes[at];
        if (!plain || (byte !== separator && byte !== Byte.LF && byte !== Byte.CR))
          at = this.readOddNumber(column, from, j);
        else {
          // Each branch stores its own value: one shared with the call would be boxed.
          if (digits > Number.MAX_SAFE_INTEGER)
            column.values[row] = this.longDecimal(negative ? first - 1 : first, last, mark);
          else if (places === 0) column.values[row] = negative ? -digits : digits;
          else column.values[row] = (negative ? -digits : digits) / POWERS[places];
          if (places > 0) {
            column.places[row] = places;
            column.mark = mark;
          }
        }
      } else at = this.readLabel(column, at, j);
      if (at < 0) return UNFINISHED;
      if (++j === columns.length || bytes[at] !== separator) break;
    }
    if (j < columns.length) this.leaveBlank(j);
    while (at !== UNFINISHED && bytes[at] === separator) at = this.skipExtraCell(at + 1);
    if (at !== UNFINISHED) this.rowCount++;
    return at;
  }

  private longDecimal(from: number, to: number, mark: number): number {
    this.letters ??= new TextDecoder("latin1").decode(this.bytes);
    const text = this.letters.slice(from, to);
    return Number(mark === Byte.Point ? text : text.replace(",", "."));
  }

  private readOddNumber(column: ColumnBuilder, from: number, j: number): number {
    const end = this.delimit(from, j);
    if (
      end === UNFINISHED ||
      column.acceptOdd(this.rowCount, this.cell.length > 0 ? this.decoder.decode(this.cell) : "")
    )
      return end;
    column.becomeText(this.rowCount);
    return this.readLabel(column, from, j);
  }

  private readLabel(column: ColumnBuilder, from: number, j: number): number {
    const { bytes, view, separator } = this;
    const quoted = bytes[from] === Byte.Quote;
    const stop = fourOf(quoted ? Byte.Quote : separator);
    const first = quoted ? from + 1 : from;
    let hash = 0;
    let last = first;
    for (; ; last += 4) {
      const word = view.getInt32(last, true);
      // The byte that stops the label turns to 0 under `^`. Line breaks and tabs are below a space.
      const marks = bytesBelow(word ^ stop, 1) | bytesBelow(word, Byte.Space);
      if (marks !== 0) {
        const count = bytesBefore(marks);
        hash = hashWord(hash, firstBytes(word, count));
        last += count;
        break;
      }
      hash = hashWord(hash, word);
    }
    const end = quoted && bytes[last] === Byte.Quote ? last + 1 : last;
    const ended =
      (bytes[end] === separator || bytes[end] === Byte.LF || bytes[end] === Byte.CR) &&
      quoted === end > last;
    if (!ended || (last > first && (bytes[first] === Byte.Space || bytes[last - 1] === Byte.Space)))
      return this.readOddLabel(column, from, j);
    if (quoted && this.holdsMissingWord(first, last)) return this.readOddLabel(column, from, j);
    column.codes[this.rowCount] =
      last === first ? -1 : column.dictionary.code(view, first, last, hash);
    return end;
  }

  private holdsMissingWord(from: number, to: number): boolean {
    if (to - from > LONGEST_WORD || !OPENS_WORD[this.bytes[from]]) return false;
    let word = "";
    for (let at = from; at < to; at++) word += String.fromCharCode(this.bytes[at]);
    return isMissingWord(word);
  }

  private readOddLabel(column: ColumnBuilder, from: number, j: number): number {
    const end = this.delimit(from, j);
    if (end !== UNFINISHED)
      column.codes[this.rowCount] =
        this.cell.length === 0 ? -1 : column.dictionary.codeOf(this.cell);
    return end;
  }

  /** Finds any cell's content: without the spaces around it, or its quotes, and with `""` read as `"`. */
  private delimit(at: number, j?: number): number {
    const { bytes, separator } = this;
    const isPadding = (i: number): boolean =>
      bytes[i] === Byte.Space || (bytes[i] === Byte.Tab && separator !== Byte.Tab);
    const endsCell = (i: number): boolean =>
      bytes[i] === separator || bytes[i] === Byte.LF || bytes[i] === Byte.CR;
    while (isPadding(at)) at++;
    const first = at;
    if (bytes[first] !== Byte.Quote) {
      while (!endsCell(at)) at++;
      let last = at;
      while (last > first && isPadding(last - 1)) last--;
      this.cell = bytes.subarray(first, last);
      return at;
    }
    for (at = bytes.indexOf(Byte.Quote, first + 1); at >= 0 && bytes[at + 1] === Byte.Quote;)
      at = bytes.indexOf(Byte.Quote, at + 2);
    if (at < 0) return UNFINISHED;
    let quotes = 0;
    this.cell = bytes.subarray(first + 1, at++);
    if (this.cell.includes(Byte.Quote))
      this.cell = this.cell.filter((byte) => byte !== Byte.Quote || quotes++ % 2 === 0);
    if (this.holdsMissingWord(first + 1, at - 1))
      this.cell = Uint8Array.of(QUOTED.charCodeAt(0), ...this.cell);
    while (isPadding(at)) at++;
    if (endsCell(at)) return at;
    throw this.refuse(
      'text follows a closing quote. Write a quote inside a quoted cell twice, as "".',
      this.fileRow,
      j,
    );
  }

  private leaveBlank(cells: number): void {
    if (cells < this.fewestCells) {
      throw this.refuse(
        `the row ends before this column: it has ${cells} of the header's ${this.columns.length} cells.`,
        this.fileRow,
        cells,
      );
    }
    for (const column of this.columns.slice(cells)) {
      if (column.numeric) column.values[this.rowCount] = NaN;
      else column.codes[this.rowCount] = -1;
    }
  }

  private skipExtraCell(from: number): number {
    const end = this.delimit(from);
    if (end === UNFINISHED || this.cell.length === 0) return end;
    const message = `${quote(this.decoder.decode(this.cell))} stands beyond the header's last column. A cell that holds the separator, such as a number with a decimal comma, must be in quotes.`;
    throw this.refuse(message, this.fileRow);
  }
}
