// Splits a rule into values and signs. mathjs sees only the listed signs, with a stand-in for each
// value, so its units, ranges, matrices, assignments and percentages cannot be reached.
import { quote } from "../errors/faults";
import { asciiDigits, plainNumber } from "../table/number-text";
import { constant, type Expression, NAME, type Refuse } from "./expression";

/** An operator, a bracket or a comma; or else, with `value`, a number, a text or a name. */
export interface Token {
  readonly text: string;
  readonly value?: Expression;
  /** Whether a space, a line break or a comment comes before it. */
  readonly spaced: boolean;
}

/** Spaces, comments, and the marks that set the direction of right-to-left text. */
const GAP = /(?:[\s\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]|#[^\r\n]*)+/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?: ?%)?/iy;
const TEXT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/y;
const MEMBER = /\s*\[\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*\]/y;
const SIGN = /\?\?|[=!<>]=|[-+*/^<>?:(),×÷≤≥≠،]/y;
const SYNONYMS: Readonly<Record<string, string>> = {
  "×": "*",
  "÷": "/",
  "≤": "<=",
  "≥": ">=",
  "≠": "!=",
  "،": ",",
};

/** What people bring from other languages, with the text to write in its place. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [
    /\d{4}([-/.])\d\d?\1\d\d?(?!\d)|\d\d?([-/.])\d\d?\2\d{4}(?!\d)|\d{4}-0\d/y,
    'Write a date in quotes, as in "2005-01-31".',
  ],
  [/[=!]= *\d+-\d+/y, "Write a range as 18 <= age <= 21."],
  [/\d+(?:[ '_.]\d{3}){2}|\d+[ '_]\d{3}(?!\d)/y, "Write numbers with no thousands separator."],
  [/&/y, "Write `and` for &."],
  [/\|/y, "Write `or` for |."],
  [/===|!==|<>|=>|=<|<<|>>|~=/y, "The comparisons are ==, !=, <, <=, > and >=."],
  [/[!~](?!=)/y, "Write `not` for this sign."],
  [/=(?!=)/y, "Write == to compare. A rule does not start with = or name its result."],
  [/\*\*/y, "Write ^ for a power."],
  [/\/\/|\/\*/y, "Start a comment with #, and write floor(a / b) for a whole quotient."],
  [/--|\+\+/y, "Write one sign, or put the second in parentheses."],
  [/%/y, "Write a % straight after a number, as in 60%, and `a mod b` for a remainder."],
  [/;/y, "Write a comma between arguments. A rule is one expression."],
  [/[“”‘’«»„]/y, 'Use straight quotes, as in "north".'],
  [
    /[`[]/y,
    'Write a name with spaces as applicant["family income"], and a list as oneOf(x, 1, 2).',
  ],
  [/[{}]/y, "Group terms with parentheses."],
  [/[–—]/y, "Write - to subtract."],
];

function unquote(text: string, refuse: Refuse): string {
  // Single quotes become double ones, so that JSON's escapes hold for both.
  const inner = text.slice(1, -1).replace(/\\.|["\t\r\n]/g, (part) => {
    if (part === "\\'") return "'";
    return part.length === 1 ? JSON.stringify(part).slice(1, -1) : part;
  });
  try {
    return JSON.parse(`"${inner}"`) as string;
  } catch {
    throw refuse(`write a backslash in ${text} twice.`);
  }
}

function word(text: string, refuse: Refuse): Omit<Token, "spaced"> {
  const lower = text.toLowerCase();
  if (["and", "or", "not", "mod"].includes(lower)) return { text: lower };
  if (lower === "true" || lower === "false")
    return { text, value: constant(lower === "true" ? 1 : 0) };
  if (["null", "undefined", "NaN"].includes(text))
    throw refuse("to test for a blank, write isBlank(column).");
  return { text, value: { kind: "column", name: text } };
}

export function tokenize(rule: string, refuse: Refuse): Token[] {
  // It has the same length, so names and texts are still cut from `rule`.
  const plain = asciiDigits(rule);
  let at = 0;
  const take = (pattern: RegExp, from = plain): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(from);
    if (match) at = pattern.lastIndex;
    return match;
  };

  const next = (): Omit<Token, "spaced"> => {
    for (const [pattern, advice] of SLIPS) {
      const slip = take(pattern);
      if (slip) throw refuse(`it cannot read ${quote(slip[0])}. ${advice}`);
    }
    const written = take(NUMBER)?.[0];
    if (written) {
      const value = Number(plainNumber(written, "."));
      if (!Number.isFinite(value)) throw refuse(`${written} is not a finite number.`);
      return { text: written, value: { kind: "number", value, written } };
    }
    const quoted = take(TEXT, rule)?.[0];
    if (quoted) return { text: quoted, value: { kind: "text", value: unquote(quoted, refuse) } };
    const sign = take(SIGN)?.[0];
    if (sign) return { text: SYNONYMS[sign] ?? sign };

    const start = at;
    const parts = [take(NAME, rule)?.[0]];
    if (parts[0] === undefined) {
      if (/["']/.test(rule[at])) throw refuse("a quote opens and never closes.");
      throw refuse(`it cannot read ${quote(rule.slice(at, at + 12))}.`);
    }
    const member = take(MEMBER, rule);
    if (member) parts.push(unquote(member[1], refuse));
    while (!member && take(/\.(?=[\p{L}_$])/uy)) parts.push(take(NAME, rule)?.[0]);
    const text = rule.slice(start, at);
    if (parts.length === 1) return word(text, refuse);
    return { text, value: { kind: "column", source: parts[0], name: parts.slice(1).join(".") } };
  };

  const tokens: Token[] = [];
  for (let gap = take(GAP); at < rule.length; gap = take(GAP))
    tokens.push({ ...next(), spaced: gap !== null });
  return tokens;
}
