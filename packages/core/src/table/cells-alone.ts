// Readings in which a cell's value depends on its own spelling and on public facts alone. Differential
// privacy needs them: elsewhere one odd cell makes a column text, or settles what 1,250 means for all.
import type { TextColumn } from "./column";
import { isMissingMark, plainNumber, readsEitherWay, readYesNo } from "./number-text";
import { asText, recode, relabel } from "./roles";
import { columnOf, type Table } from "./table";

/** Spellings that a column of numbers does not keep: exponents, 16 digits or more, and a signed zero. */
const LOST_SPELLING = /^-?(\d\.\d+e[+-]?\d+|\de[+-]\d+|(?=[\d.,]{17})\d+[.,]\d+)$/i;

function oneSpelling(label: string): string | null {
  const text = label.trim();
  if (isMissingMark(text)) return null;
  if (/^(true|false)$/i.test(text)) return String(readYesNo(text));
  if (LOST_SPELLING.test(text)) return String(Number(text.replace(",", ".")));
  return text.replace(/^-(?=0([.,]0+)?$)/, "");
}

/**
 * A column as labels, each cell spelled the same whatever the other cells hold. True and false are
 * `1` and `0`, and every missing mark is missing.
 */
export function labelsAlone(table: Table, name: string): TextColumn {
  const column = columnOf(table, name);
  if (column.kind === "text") return relabel(column, oneSpelling);
  if (column.original) return relabel(column.original, oneSpelling);
  const { decimal = ".", usualDecimal } = column;
  const text = relabel(asText(column), (label) => oneSpelling(label.replace(".", decimal)));
  return { ...text, usualDecimal };
}

function numberAlone(
  label: string,
  { usualDecimal }: TextColumn,
  isPossible: (value: number) => boolean,
): number {
  const [usual, other] = usualDecimal ? ([",", "."] as const) : ([".", ","] as const);
  const value = Number(plainNumber(label, usual) ?? plainNumber(label, other) ?? readYesNo(label));
  const mayHaveDecimals = readsEitherWay(label) && label.includes(other) && !isPossible(value);
  const decimals = mayHaveDecimals ? Number(plainNumber(label, other)) : NaN;
  return isPossible(decimals) ? decimals : value;
}

/**
 * A column as numbers, each cell read alone: 7,5 and 7.5 are the same, yes is 1, and NaN is anything
 * else. It never throws for a cell. One such as 1.250 follows the stated `decimal` or the separator,
 * unless only its other reading is within `bounds`.
 */
export function numbersAlone(
  table: Table,
  name: string,
  { min = -Infinity, max = Infinity }: { readonly min?: number; readonly max?: number } = {},
): Float64Array {
  const column = columnOf(table, name);
  // These are the numbers that their spellings would give.
  if (column.kind === "number" && !column.original && !column.decimal && !column.usualDecimal)
    return Float64Array.from(column.values);
  const text = labelsAlone(table, name);
  const isPossible = (value: number): boolean => value >= min && value <= max;
  const numbers = text.labels.map((label) => numberAlone(label, text, isPossible));
  return new Float64Array(text.codes).map((code) => (code < 0 ? NaN : numbers[code]));
}

/**
 * Each cell's position among `levels`, or −1, with each cell read alone. A cell matches the level that
 * is spelled as it is, or else the first that is the same number or the same answer, yes or no.
 */
export function levelsAlone(
  table: Table,
  name: string,
  levels: readonly (string | number)[],
): Int32Array {
  const bySpelling = new Map<string | null, number>();
  const byValue = new Map<number, number>();
  for (let code = levels.length - 1; code >= 0; code--) {
    const spelling = oneSpelling(String(levels[code]));
    bySpelling.set(spelling, code);
    // The levels 007 and 7 are different ids.
    if (spelling === null || /^0\d/.test(spelling)) continue;
    const value = Number(plainNumber(spelling, ".") ?? readYesNo(spelling));
    if (!Number.isNaN(value)) byValue.set(value, code);
  }
  const text = labelsAlone(table, name);
  const areNumbers = typeof levels[0] === "number";
  const positions = text.labels.map((label) => {
    const isId = !areNumbers && /^0\d/.test(label);
    const value = isId ? NaN : numberAlone(label, text, (each) => byValue.has(each));
    return bySpelling.get(label) ?? byValue.get(value) ?? -1;
  });
  return recode(text.codes, Int32Array.from(positions));
}
