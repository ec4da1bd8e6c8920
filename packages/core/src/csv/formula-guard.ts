// A spreadsheet runs a cell that starts with = + - or @, in either width, as a formula, unless an
// apostrophe comes first. One that expects semicolons or tabs also starts a cell after each of those.
const SIGN = /[=+\-@＝＋－＠]/;
const BEFORE_FORMULA = /(?<=^|[;\t\r\n])(?=['"\s]*[=+\-@＝＋－＠])/g;
const APOSTROPHE = /(?<=^|[;\t\r\n])'(?=['"\s]*[=+\-@＝＋－＠])/g;
const NUMBER = /^[+-]?\d+(\.\d+)?$/;

/** Text as it is written to a file, so that a spreadsheet shows it and runs nothing. */
export function guard(text: string): string {
  return SIGN.test(text) && !NUMBER.test(text) ? text.replace(BEFORE_FORMULA, "'") : text;
}

/** The reverse of {@link guard}. */
export function unguard(text: string): string {
  if (!text.includes("'")) return text;
  const bare = text.replace(APOSTROPHE, "");
  return guard(bare) === text ? bare : text;
}
