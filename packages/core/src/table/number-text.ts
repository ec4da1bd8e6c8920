const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MISSING = /^(|na|n\/a|#n\/a|nan|null|\.)$/i;
const GROUPED = {
  ".": /^[+-]?\d{1,3}([,' \u00a0\u202f]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?\d{1,3}([.' \u00a0\u202f]\d{3})+(,\d*)?$/,
};

/** Whether text is one of the ways in which R, Stata, pandas and spreadsheets write a missing number. */
export function isMissingMark(text: string): boolean {
  return MISSING.test(text);
}

/** The number that text spells, NaN for a missing mark, or else the reason why it is neither. */
export function readNumber(written: string, decimal: "." | "," = "."): number | string {
  const text = written.trim().replace("\u2212", "-");
  if (isMissingMark(text)) return NaN;
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text) ? 1 : 0;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  if ((decimal === "." ? /^[+-]?[1-9]\d{0,2},\d{3}$/ : /^[+-]?[1-9]\d{0,2}\.\d{3}$/).test(text)) {
    return "is ambiguous: its mark may separate thousands or decimals. Save the numbers without thousands separators";
  }
  const digits =
    GROUPED[decimal].test(text) && !/^[+-]?0/.test(text)
      ? text.replace(/\D(?=\d{3})/g, (mark, at) => (mark === decimal || at === 0 ? mark : ""))
      : text;
  const plain = decimal === "," ? digits.replace(",", ".") : digits;
  return PLAIN.test(plain) ? Number(plain) : "is not a number";
}
