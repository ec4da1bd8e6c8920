/** The mark between a number's whole part and its decimals. */
export type DecimalMark = "." | ",";

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Stata writes `.` and `.a` to `.z`, and SAS `._` too. */
const MISSING_NUMBER = /^(|na|n\/a|#n\/a|<na>|#null!|nan|null|\.[a-z_]?)$/i;
/** What is missing in a column of text too. Letter case counts here: Nan and Null are names. */
export const MISSING_WORDS = [
  "NA",
  "N/A",
  "n/a",
  "#N/A",
  "<NA>",
  "#NULL!",
  "NaN",
  "nan",
  "NULL",
  "null",
];
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?$/,
};
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}\s?%?$/;
const YES = /^(true|t|yes|y|ja|s[ií]|sim|oui|بله)$/i;
const NO = /^(false|f|no|n|nei|nein|nej|nee|não|non|خیر)$/i;

/** Whether text is one of the ways in which R, Stata, SPSS, pandas and spreadsheets write a missing number. */
export function isMissingMark(text: string): boolean {
  return MISSING_NUMBER.test(text);
}

/** Whether a cell without quotes is missing in a column of text too. */
export function isMissingWord(text: string): boolean {
  return text.length <= 6 && MISSING_WORDS.includes(text);
}

/** 1 for a word such as yes or true, 0 for no or false, and undefined for any other text. */
export function readYesNo(text: string): 0 | 1 | undefined {
  return YES.test(text) ? 1 : NO.test(text) ? 0 : undefined;
}

/** Text with Persian, Arabic and full-width digits and marks, and the typographic minus, as ASCII. */
export function asciiDigits(text: string): string {
  return text.replace(
    /[\u0660-\u066b\u06f0-\u06f9\u2212\uff05\uff0d\uff0e\uff10-\uff19]/g,
    (sign) => {
      if (sign >= "\uff05") return sign.normalize("NFKC");
      // Both Arabic scripts number their digits from a multiple of 16.
      const digit = String(sign.charCodeAt(0) % 16);
      return { "\u066a": "%", "\u066b": ".", "\u2212": "-" }[sign] ?? digit;
    },
  );
}

/** Whether text, such as 1,250, is one number with decimal commas and another with decimal points. */
export function readsEitherWay(text: string): boolean {
  return EITHER_WAY.test(text);
}

/** Whether digits would lose something as a number, as 007 and a 19-digit id would. */
export function isDigitLabel(text: string): boolean {
  return /^0\d+$/.test(text) || (/^\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text)));
}

/** Whether text ends in a percent sign. */
export function isPercentage(text: string): boolean {
  return text.endsWith("%") || text.endsWith("\u066a");
}

/** A number respelled as JavaScript reads it, or undefined if the text is no number under that mark. */
export function plainNumber(written: string, decimal: DecimalMark): string | undefined {
  const text = asciiDigits(written);
  if (text.endsWith("%")) {
    const points =
      text.indexOf("%") === text.length - 1 && plainNumber(text.slice(0, -1).trimEnd(), decimal);
    // An exponent moves the point exactly, where dividing by 100 would round twice.
    return points && /^[^eI]*$/i.test(points) ? `${points}e-2` : undefined;
  }
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? "-Infinity" : "Infinity";
  const digits = GROUPED[decimal].test(text)
    ? text.replace(decimal === "." ? /[,'’\s]/g : /[.'’\s]/g, "")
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

/** Each label of a column as {@link readNumber} reads it. Beside percentages, a bare 8.1 is in doubt. */
export function readNumbers(labels: readonly string[], decimal?: DecimalMark): (number | string)[] {
  const numbers = labels.map((label) => readNumber(label, decimal));
  if (!labels.some((label, code) => isPercentage(label) && typeof numbers[code] === "number"))
    return numbers;
  return numbers.map((value, code) =>
    typeof value === "number" && Math.abs(value) > 0 && !isPercentage(labels[code])
      ? "has no percent sign, where other cells of the column do"
      : value,
  );
}
