// The loop over a file's bytes. Plain numbers and labels are read in place, without making strings.
import type { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import { isMissingWord, MISSING_WORDS } from "../table/number-text";
import { EMPTY_HASH, hashByte } from "./byte-dictionary";
import { type ColumnBuilder, QUOTED } from "./column-builder";

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const QUOTE = 34;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
/** The hashes of the words for a missing cell, such as NA, which are text when they are in quotes. */
const MISSING_HASHES = /* @__PURE__ */ Int32Array.from(MISSING_WORDS, (word) =>
  new TextEncoder().encode(word).reduce(hashByte, EMPTY_HASH),
);
const LONGEST_WORD = 6;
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
    private readonly fewestCells: number,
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

  /** Reads the whole records in `bytes`, which end with a line break, and returns how many bytes they took. */
  scan(bytes: Uint8Array): number {
    this.bytes = bytes;
    this.letters = undefined;
    let at = 0;
    while (at < bytes.length) {
      const first = bytes[at];
      let end = first <= QUOTE || first === this.separator ? this.skipBlankRow(at) : UNFINISHED;
      if (end === UNFINISHED) end = this.readRecord(at);
      if (end === UNFINISHED) break;
      at = bytes[end] === CR && end + 1 < bytes.length && bytes[end + 1] === LF ? end + 2 : end + 1;
    }
    return at;
  }

  private skipBlankRow(at: number): number {
    const { bytes, separator } = this;
    for (; bytes[at] !== LF && bytes[at] !== CR; at++) {
      // In a file of one column, "" is how a missing cell differs from an empty line.
      if (
        bytes[at] === QUOTE &&
        bytes[at + 1] === QUOTE &&
        bytes[at + 2] !== QUOTE &&
        this.columns.length > 1
      )
        at++;
      else if (bytes[at] !== separator && bytes[at] !== SPACE && bytes[at] !== TAB)
        return UNFINISHED;
    }
    this.skipped++;
    if (this.rowStarts.at(-1)?.[0] === this.rowCount) this.rowStarts.pop();
    this.rowStarts.push([this.rowCount, this.fileRow]);
    return at;
  }

  private readRecord(at: number): number {
    const { bytes, columns, separator } = this;
    if (this.rowCount === this.capacity) this.reserve(Math.max(64, Math.ceil(1.5 * this.capacity)));
    let j = 0;
    for (; ; at++) {
      const column = columns[j];
      at = column.numeric ? this.readNumber(column, at, j) : this.readLabel(column, at, j);
      if (at === UNFINISHED) return at;
      if (++j === columns.length || bytes[at] !== separator) break;
    }
    if (j < columns.length) this.leaveBlank(j);
    while (at !== UNFINISHED && bytes[at] === separator) at = this.skipExtraCell(at + 1);
    if (at !== UNFINISHED) this.rowCount++;
    return at;
  }

  private readNumber(column: ColumnBuilder, from: number, j: number): number {
    const { bytes, separator } = this;
    let at = from;
    while (bytes[at] === SPACE) at++;
    const quoted = bytes[at] === QUOTE;
    if (quoted) at++;
    const negative = bytes[at] === MINUS;
    if (negative) at++;
    const first = at;
    let digits = 0;
    let byte = bytes[at];
    // Without its sign, a difference below 0 is huge, so one comparison tests for a digit.
    for (; (byte - ZERO) >>> 0 < 10; byte = bytes[++at]) digits = 10 * digits + (byte - ZERO);
    let plain =
      at > first &&
      (at === first + 1 || bytes[first] !== ZERO) &&
      digits <= Number.MAX_SAFE_INTEGER;
    let places = 0;
    const mark = byte;
    if (mark === POINT || (mark === COMMA && (quoted || separator !== COMMA))) {
      const point = ++at;
      for (byte = bytes[at]; (byte - ZERO) >>> 0 < 10; byte = bytes[++at])
        digits = 10 * digits + (byte - ZERO);
      places = at - point;
      plain &&= places > 0 && places < POWERS.length && (column.mark === mark || column.mark === 0);
    }
    const last = at;
    if (quoted) plain &&= bytes[at++] === QUOTE;
    if (plain) byte = bytes[at];
    if (!plain || (byte !== separator && byte !== LF && byte !== CR))
      return this.readOddNumber(column, from, j);
    const size =
      digits <= Number.MAX_SAFE_INTEGER
        ? digits / POWERS[places]
        : this.longDecimal(first, last, mark);
    column.values[this.rowCount] = negative ? -size : size;
    if (places > 0) {
      column.places[this.rowCount] = places;
      column.mark = mark;
    }
    return at;
  }

  private longDecimal(from: number, to: number, mark: number): number {
    this.letters ??= new TextDecoder("latin1").decode(this.bytes);
    const text = this.letters.slice(from, to);
    return Number(mark === POINT ? text : text.replace(",", "."));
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
    const { bytes, separator } = this;
    const quoted = bytes[from] === QUOTE;
    const stop = quoted ? QUOTE : separator;
    const first = quoted ? from + 1 : from;
    let hash = EMPTY_HASH;
    let last = first;
    for (let byte = bytes[last]; byte !== stop && byte >= SPACE; byte = bytes[++last])
      hash = hashByte(hash, byte);
    const end = quoted && bytes[last] === QUOTE ? last + 1 : last;
    const ended =
      (bytes[end] === separator || bytes[end] === LF || bytes[end] === CR) && quoted === end > last;
    if (quoted && last - first <= LONGEST_WORD && MISSING_HASHES.includes(hash))
      return this.readOddLabel(column, from, j);
    if (!ended || (last > first && (bytes[first] === SPACE || bytes[last - 1] === SPACE)))
      return this.readOddLabel(column, from, j);
    column.codes[this.rowCount] =
      last === first ? -1 : column.dictionary.code(bytes, first, last, hash);
    return end;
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
      bytes[i] === SPACE || (bytes[i] === TAB && separator !== TAB);
    const endsCell = (i: number): boolean =>
      bytes[i] === separator || bytes[i] === LF || bytes[i] === CR;
    while (isPadding(at)) at++;
    const first = at;
    if (bytes[first] !== QUOTE) {
      while (!endsCell(at)) at++;
      let last = at;
      while (last > first && isPadding(last - 1)) last--;
      this.cell = bytes.subarray(first, last);
      return at;
    }
    for (at = bytes.indexOf(QUOTE, first + 1); at >= 0 && bytes[at + 1] === QUOTE;)
      at = bytes.indexOf(QUOTE, at + 2);
    if (at < 0) return UNFINISHED;
    let quotes = 0;
    this.cell = bytes.subarray(first + 1, at++);
    if (this.cell.includes(QUOTE))
      this.cell = this.cell.filter((byte) => byte !== QUOTE || quotes++ % 2 === 0);
    const word = this.cell.length <= LONGEST_WORD ? String.fromCharCode(...this.cell) : "";
    if (isMissingWord(word)) this.cell = new TextEncoder().encode(QUOTED + word);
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
