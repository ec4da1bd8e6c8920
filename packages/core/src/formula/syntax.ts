import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";

/** A piece of a formula. An operator is a call of its symbol, and brackets are a call of `(`. */
export type Syntax =
  | { readonly kind: "name" | "text"; readonly text: string }
  | { readonly kind: "number"; readonly value: number }
  | Call;

export interface Call {
  readonly kind: "call";
  readonly name: string;
  readonly args: readonly Syntax[];
}

const MOST_TOKENS = 4000;
const DEEPEST = 50;
const NAME = /^[\p{L}._][\p{L}\p{M}\p{N}._]*$/u;
const TOKEN =
  /\s*((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[\p{L}._][\p{L}\p{M}\p{N}._]*|`[^`]+`|"[^"]*"|'[^']*'|[<>=!]=|\S)/guy;
/** R's binary operators, from the loosest to the tightest. */
const LEVELS = ["=", "~", "|", "&", "< > <= >= == !=", "+ -", "* /", ":", "^"];

function levelOf(symbol: string | undefined): number {
  return LEVELS.findIndex((symbols) => symbols.split(" ").includes(symbol as string));
}

/** The error for a formula that cannot be used. */
export function formulaError(formula: string, message: string): AdmError {
  return new AdmError("invalid-formula", `Formula ${quote(formula)}: ${message}`);
}

export function isCall(node: Syntax, name: string): node is Call & { readonly name: typeof name } {
  return node.kind === "call" && node.name === name;
}

/** Reads a formula's text into a tree, with R's precedence. */
export function parseSyntax(text: string): Syntax {
  const tokens: RegExpExecArray[] = [];
  for (const token of text.matchAll(TOKEN)) {
    if (tokens.push(token) > MOST_TOKENS)
      throw formulaError(text, `it has over ${MOST_TOKENS} parts; "." stands for all columns.`);
  }
  let at = 0;
  const peek = (): string | undefined => tokens[at]?.[1];
  const accept = (symbol: string): boolean => peek() === symbol && ++at > 0;
  const fail = (expected: string): never => {
    if (!tokens[at]) throw formulaError(text, `it ends where ${expected} should follow.`);
    const [whole, token] = tokens[at];
    const where = `${quote(token)} at character ${tokens[at].index + whole.length - token.length + 1}`;
    const hint = "Write a name that has spaces or symbols in `backticks`.";
    throw formulaError(text, `expected ${expected}, but found ${where}. ${hint}`);
  };

  const bracketed = (name: string, depth: number): Call => {
    const args = [expression(0, depth)];
    while (name !== "(" && accept(",")) args.push(expression(0, depth));
    return accept(")") ? { kind: "call", name, args } : fail('")"');
  };
  const operand = (depth: number): Syntax => {
    const token = peek() ?? "";
    const quoted = token.length > 1 && /^[`"']/.test(token);
    if (!quoted && !NAME.test(token) && !/^([-+!(]$|\d)/.test(token)) fail("a term");
    at++;
    if (quoted) return { kind: token[0] === "`" ? "name" : "text", text: token.slice(1, -1) };
    if (/^\.?\d/.test(token)) return { kind: "number", value: Number(token) };
    if (token === "(") return bracketed(token, depth);
    if (NAME.test(token))
      return accept("(") ? bracketed(token, depth) : { kind: "name", text: token };
    const args = [expression(levelOf(token === "!" ? "<" : "^"), depth)];
    return { kind: "call", name: token, args };
  };
  const expression = (loosest: number, depth: number): Syntax => {
    if (depth > DEEPEST) throw formulaError(text, `it nests more than ${DEEPEST} levels deep.`);
    let left = operand(depth + 1);
    for (let level = levelOf(peek()); level >= loosest; level = levelOf(peek())) {
      const name = tokens[at++][1];
      const right = expression(name === "^" ? level : level + 1, depth + 1);
      left = { kind: "call", name, args: [left, right] };
    }
    return left;
  };

  const tree = expression(0, 0);
  return at < tokens.length ? fail('"+" or another operator') : tree;
}

/** A tree as text, spaced as R spaces it, so that a term has one name however it was typed. */
export function spell(node: Syntax): string {
  if (node.kind === "number") return String(node.value);
  if (node.kind !== "call") {
    if (node.kind === "text") return JSON.stringify(node.text);
    return NAME.test(node.text) ? node.text : `\`${node.text}\``;
  }
  const args = node.args.map(spell);
  if (node.name === "(") return `(${args[0]})`;
  if (NAME.test(node.name)) return `${node.name}(${args.join(", ")})`;
  if (args.length === 1) return node.name + args[0];
  return args.join("/:^".includes(node.name) ? node.name : ` ${node.name} `);
}

/** What a tree is called in results: a lone column goes without backticks. */
export function nameOf(node: Syntax): string {
  return node.kind === "name" ? node.text : spell(node);
}

/** The columns that a tree reads. */
export function columnsIn(node: Syntax, found = new Set<string>()): Set<string> {
  if (node.kind === "name") found.add(node.text);
  if (node.kind === "call") for (const arg of node.args) columnsIn(arg, found);
  return found;
}
