/** The mark between a number's whole part and its decimals. */
export type DecimalMark = "." | ",";

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MISSING = /^(|na|n\/a|#n\/a|nan|null|\.)$/i;
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([,'\s]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.'\s]\d{3})+(,\d*)?$/,
};
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Whether text is one of the ways in which R, Stata, pandas and spreadsheets write a missing number. */
export function isMissingMark(text: string): boolean {
  return MISSING.test(text);
}

/** Whether text, such as 1,250, is one number with decimal commas and another with decimal points. */
export function readsEitherWay(text: string): boolean {
  return EITHER_WAY.test(text);
}

/** Whether digits would lose something as a number, as 007 and a 19-digit id would. */
export function isDigitLabel(text: string): boolean {
  return /^0\d+$/.test(text) || (/^\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)));
}

/** A number respelled as JavaScript reads it, or undefined if the text is no number under that mark. */
export function plainNumber(written: string, decimal: DecimalMark): string | undefined {
  const text = written.replace("\u2212", "-");
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? "-Infinity" : "Infinity";
  const digits = GROUPED[decimal].test(text)
    ? text.replace(decimal === "." ? /[,'\s]/g : /[.'\s]/g, "")
    : text;
  if (decimal === "," && digits.includes(".")) return undefined;
  const plain = digits.replace(decimal, ".");
  return PLAIN.test(plain) ? plain : undefined;
}

/** The number that text spells, NaN for a missing mark, or else the reason why it is neither. */
export function readNumber(written: string, decimal: DecimalMark = "."): number | string {
  const text = written.trim();
  if (isMissingMark(text)) return NaN;
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text) ? 1 : 0;
  if (readsEitherWay(text) && !text.includes(decimal))
    return "is ambiguous: its mark may separate thousands or decimals";
  const plain = plainNumber(text, decimal);
  if (plain !== undefined) return Number(plain);
  const other = decimal === "." ? "," : ".";
  return plainNumber(text, other)
    ? `has the decimal mark "${other}", where "${decimal}" is expected`
    : "is not a number";
}
