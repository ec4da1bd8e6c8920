// A spreadsheet runs a cell that starts with = + - or @ as a formula, unless an apostrophe comes first.
const RISKY = /^'*[\s]*[=+\-@]/;
const NUMBER = /^[+-]?\d+(\.\d+)?$/;

/** Text as it is written to a file, so that a spreadsheet shows it and runs nothing. */
export function guard(text: string): string {
  return RISKY.test(text) && !NUMBER.test(text) ? `'${text}` : text;
}

/** The reverse of {@link guard}. */
export function unguard(text: string): string {
  return text.startsWith("'") && guard(text.slice(1)) === text ? text.slice(1) : text;
}
