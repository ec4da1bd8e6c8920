// Cells of formats that have types of their own: Arrow, Parquet and workbooks.
import { DAY } from "./date-text";

/** A moment as ISO text, without the time if it is midnight. An invalid one is missing. */
export function dateText(milliseconds: number): string | null {
  const text = new Date(Math.round(milliseconds)).toJSON() as string | null;
  return text && milliseconds % DAY === 0 ? text.slice(0, text.indexOf("T")) : text;
}

/** The decimal that a 32-bit float stands for: 7.3, where the float is 7.300000190734863. */
export function decimalOfFloat(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const decimal = Number(value.toPrecision(digits));
    if (Math.fround(decimal) === value) return decimal;
  }
  return value;
}

/** A 64-bit integer as a number, or as it is if a number would lose digits. */
export function wholeOf(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
