import { type Column, type NumberColumn, textAt } from "../table/column";
import { isMissingMark } from "../table/number-text";
import { relabel } from "../table/roles";
import { ByteDictionary, resized } from "./byte-dictionary";

const SCIENTIFIC = /^-?(\d\.\d+e[+-]?|\de[+-])\d+$/i;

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
  /** Whether any text was quoted, and whether `NA` was. R quotes all text but its missing mark. */
  quoted = false;
  quotedNa = false;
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
    if (!isMissingMark(text) && !SCIENTIFIC.test(text)) return false;
    this.values[row] = text === "" ? NaN : Number(text);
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
    const text = {
      kind: "text",
      codes: cut(this.codes),
      labels: this.dictionary.labels(),
    } as const;
    return this.quoted && !this.quotedNa
      ? relabel(text, (label) => (label === "NA" ? null : label))
      : text;
  }
}
