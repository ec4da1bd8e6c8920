// What the order of a rule's tokens tells before it is parsed.
import { quote } from "../errors/faults";
import type { Refuse } from "./expression";
import { ruleFunctions } from "./functions";
import type { Token } from "./tokens";

const ARITHMETIC = ["+", "-", "*", "/", "^", "mod"];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];
const ENDS_CONDITION = ["and", "or", "?", ":", ","];
const OPEN: Token = { text: "(", spaced: false };
const CLOSE: Token = { text: ")", spaced: false };

/** The positions from `from` that stand outside all brackets, up to a closing bracket or one of `ends`. */
function outerTokens(
  tokens: readonly Token[],
  from: number,
  ends: readonly string[] = [],
): { outer: number[]; end: number } {
  const outer: number[] = [];
  let end = from;
  for (let depth = 0; end < tokens.length; end++) {
    const { text } = tokens[end];
    if (depth === 0 && (text === ")" || ends.includes(text))) break;
    if (depth === 0) outer.push(end);
    if (text === "(") depth++;
    if (text === ")") depth--;
  }
  return { outer, end };
}

/** Whether the comma at `i` joins digits, as in 8,5. */
function joinsDigits(tokens: readonly Token[], i: number): boolean {
  const [before, comma, after] = [tokens[i - 1], tokens[i], tokens[i + 1]];
  if (comma.text !== "," || !before || !after || comma.spaced || after.spaced) return false;
  return /^\d+$/.test(before.text) && /^\d+( ?%)?$/.test(after.text);
}

/** Refuses a comma between digits, unless the call's arguments leave it only one meaning. */
function refuseDecimalCommas(tokens: readonly Token[], refuse: Refuse): void {
  const functions = [...ruleFunctions()];
  const separates = new Set<number>();
  tokens.forEach(({ text }, i) => {
    if (tokens[i + 1]?.text !== "(") return;
    const [name, known] = functions.find(([own]) => own.toLowerCase() === text.toLowerCase()) ?? [];
    if (!known) return;
    const commas = outerTokens(tokens, i + 2).outer.filter((at) => tokens[at].text === ",");
    const joining = commas.filter((at) => joinsDigits(tokens, at));
    const isRun = joining.length > 1 && joining.every((at, k) => at === joining[0] + 2 * k);
    const isList = name === "oneOf" && (isRun || commas.every((at) => !tokens[at + 1]?.spaced));
    if (isList || commas.length + 1 === known.least) for (const at of commas) separates.add(at);
  });
  const at = tokens.findIndex((_, i) => joinsDigits(tokens, i) && !separates.has(i));
  if (at < 0) return;
  const [whole, part] = [tokens[at - 1].text, tokens[at + 1].text];
  const thousands = part.length === 3 && whole !== "0" ? `, ${whole}${part} for thousands,` : "";
  throw refuse(
    `${whole},${part} may have a decimal comma. Write decimals with a point, as in ${whole}.${part}${thousands} and a space after a comma between arguments.`,
  );
}

function refuseSideBySide(tokens: readonly Token[], refuse: Refuse): void {
  tokens.forEach((after, i) => {
    const before = tokens[i - 1];
    if (!before?.value && before?.text !== ")") return;
    if (after.text === "(" && before.value?.kind === "column") return;
    if (!after.value && after.text !== "(" && after.text !== "not") return;
    const advice = /^(in|not)$/i.test(after.text)
      ? 'Write oneOf(region, "north", "west") to test for several values.'
      : /^(if|then|else|when)$/i.test(before.text) || /^(if|then|else)$/i.test(after.text)
        ? "Write a condition as if(age > 21, 2, 0)."
        : 'Write * to multiply them, and a name with spaces as applicant["family income"].';
    throw refuse(`${quote(before.text)} and ${quote(after.text)} stand side by side. ${advice}`);
  });
}

/** The end of what the `not` at `i` negates: all of the comparison that follows it. */
function reachOfNot(tokens: readonly Token[], i: number, refuse: Refuse): number {
  const { outer, end } = outerTokens(tokens, i + 1, ENDS_CONDITION);
  const has = (signs: readonly string[]): boolean =>
    outer.some((at) => signs.includes(tokens[at].text));
  const isOperand = [...ARITHMETIC, ...COMPARISONS].includes(tokens[i - 1]?.text);
  if (has(COMPARISONS) ? !isOperand : !has(ARITHMETIC)) return end;
  throw refuse("it is unclear where `not` ends. Write (not staff) * 2, or not (a + b > 2).");
}

/**
 * Refuses tokens in an order that people mean in two ways, and adds the brackets with which mathjs
 * reads `not age > 21` and `exam ?? -1` as they are meant.
 */
export function inMeantOrder(tokens: readonly Token[], refuse: Refuse): Token[] {
  refuseDecimalCommas(tokens, refuse);
  refuseSideBySide(tokens, refuse);
  const closing = new Array<number>(tokens.length + 3).fill(0);
  return tokens.flatMap((token, i) => {
    const isSigned = token.text === "??" && /^[+-]$/.test(tokens[i + 1]?.text);
    const opens = token.text === "not" || (isSigned && !!tokens[i + 2]?.value);
    if (opens) closing[isSigned ? i + 2 : reachOfNot(tokens, i, refuse) - 1]++;
    return [token, ...(opens ? [OPEN] : []), ...new Array<Token>(closing[i]).fill(CLOSE)];
  });
}
