import { type Column, type NumberColumn, textAt } from "../table/column";
import {
  type DecimalMark,
  isMissingMark,
  isMissingWord,
  MISSING_WORDS,
  readNumber,
} from "../table/number-text";
import { ByteDictionary, resized } from "./byte-dictionary";
import type { ColumnTotals } from "./footer";
import { numbersIn } from "./records";

/** Stands before a word such as NA that was in quotes, which makes it text and not a missing cell. */
export const QUOTED = "\0";

const SCIENTIFIC = /^-?(\d\.\d+e[+-]?|\de[+-])\d+$/i;

/** Whether a label stands for a word such as NA that was in quotes. */
export function isQuotedWord(label: string): boolean {
  return label.startsWith(QUOTED) && isMissingWord(label.slice(1));
}

/**
 * Collects one column of a file. It holds numbers for as long as each cell's spelling can be given
 * back, and from the first cell for which that fails it holds text.
 */
export class ColumnBuilder {
  values = new Float64Array(0);
  places = new Uint8Array(0);
  codes = new Int32Array(0);
  readonly dictionary = new ByteDictionary();
  /** The byte of the decimal mark in the numbers so far, or 0. */
  mark = 0;
  /** Set by `finish` if no label can be missing, guarded or garbled, which spares a look at each. */
  isPlain = false;
  /** The rows that hold a missing mark or a number with an exponent, and their text. */
  private readonly oddRows: number[] = [];
  private readonly oddTexts: string[] = [];

  constructor(public numeric: boolean) {}

  reserve(capacity: number): void {
    if (!this.numeric) this.codes = resized(this.codes, capacity);
    else
      [this.values, this.places] = [resized(this.values, capacity), resized(this.places, capacity)];
  }

  /** Stores a cell that is no plain decimal, if it is one that a column of numbers commonly holds. */
  acceptOdd(row: number, text: string): boolean {
    if (!isMissingMark(text) && !isQuotedWord(text) && !SCIENTIFIC.test(text)) return false;
    this.values[row] = SCIENTIFIC.test(text) ? Number(text) : NaN;
    this.places[row] = 0;
    if (text === "") return true;
    this.oddRows.push(row);
    this.oddTexts.push(text);
    return true;
  }

  /** Respells the first `rowCount` numbers as the file had them, and holds text from here on. */
  becomeText(rowCount: number): void {
    const encoder = new TextEncoder();
    const numbers: NumberColumn = { kind: "number", values: this.values, places: this.places };
    const mark = String.fromCharCode(this.mark);
    this.codes = new Int32Array(this.values.length);
    for (let row = 0, odd = 0; row < rowCount; row++) {
      let text = textAt(numbers, row)?.replace(".", mark);
      while (this.oddRows[odd] === row) text = this.oddTexts[odd++];
      this.codes[row] = text ? this.dictionary.codeOf(encoder.encode(text)) : -1;
    }
    this.numeric = false;
    [this.values, this.places] = [new Float64Array(0), new Uint8Array(0)];
  }

  finish(rowCount: number): Column {
    const cut = <Array extends Int32Array | Uint8Array | Float64Array>(array: Array): Array =>
      array.length > 1.25 * rowCount
        ? resized(array, rowCount)
        : (array.subarray(0, rowCount) as Array);
    if (this.numeric)
      return {
        kind: "number",
        values: cut(this.values),
        ...(this.mark && { places: cut(this.places) }),
      };
    const { labels, all } = this.dictionary.decode();
    this.isPlain = ![...MISSING_WORDS, "'", "\ufffd"].some((part) => all.includes(part));
    return { kind: "text", codes: cut(this.codes), labels };
  }

  /** The totals of the numbers in the first `rowCount` rows. */
  totals(rowCount: number, decimal: DecimalMark): ColumnTotals {
    const numberOf = (label: string): number => {
      const value = readNumber(label, decimal);
      return typeof value === "number" ? value : (numbersIn(label)[0] ?? NaN);
    };
    const numbers = this.numeric ? [] : this.dictionary.decode().labels.map(numberOf);
    let [sum, count, terms, first, varies] = [0, 0, 0, NaN, false];
    for (let row = 0; row < rowCount; row++) {
      const value = this.numeric ? this.values[row] : (numbers[this.codes[row]] ?? NaN);
      if (Number.isNaN(value)) continue;
      if (count === 0) first = value;
      sum += value;
      count++;
      if (value !== 0) terms++;
      varies ||= value !== first;
    }
    return { sum, count, terms, varies };
  }
}
