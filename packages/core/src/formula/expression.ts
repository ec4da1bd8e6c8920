import leven from "leven";
import { faultError, quote } from "../errors/faults";
import { readNumber } from "../table/number-text";
import { labelsOf, levelsOf, numbersOf } from "../table/roles";
import { columnOf, faultAt, type Table } from "../table/table";
import { type Call, formulaError, isCall, spell, type Syntax } from "./syntax";

type Operation = (a: number, b: number) => number;

type OnColumns = (a: Float64Array, b: Float64Array, out: Float64Array) => void;

const same = (a: number): number => a;

/** Rounds halves to the even neighbor, as R does. */
function roundEven(a: number): number {
  return Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a);
}

const UNARY: Readonly<Record<string, Operation>> = {
  I: same,
  log: (a) => Math.log(a),
  log2: (a) => Math.log2(a),
  log10: (a) => Math.log10(a),
  log1p: (a) => Math.log1p(a),
  exp: (a) => Math.exp(a),
  sqrt: (a) => Math.sqrt(a),
  asinh: (a) => Math.asinh(a),
  abs: (a) => Math.abs(a),
  floor: (a) => Math.floor(a),
  ceiling: (a) => Math.ceil(a),
  round: roundEven,
  "(": same,
  "+": same,
  "-": (a) => -a,
  "!": (a) => +!a,
};

const BINARY: Readonly<Record<string, Operation>> = {
  pmin: (a, b) => Math.min(a, b),
  pmax: (a, b) => Math.max(a, b),
  log: (a, base) => Math.log(a) / Math.log(base),
  "<": (a, b) => +(a < b),
  ">": (a, b) => +(a > b),
  "<=": (a, b) => +(a <= b),
  ">=": (a, b) => +(a >= b),
  "==": (a, b) => +(a === b),
  "!=": (a, b) => +(a !== b),
  "&": (a, b) => +(a !== 0 && b !== 0),
  "|": (a, b) => +(a !== 0 || b !== 0),
};

/** The commonest operations have loops of their own, which call nothing for a row. */
const ARITHMETIC: Readonly<Record<string, OnColumns>> = {
  "+"(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
  },
  "-"(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] - b[i];
  },
  "*"(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] * b[i];
  },
  "/"(a, b, out) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] / b[i];
  },
  "^"(a, b, out) {
    for (let i = 0; i < out.length; i++)
      out[i] = b[i] === 2 ? a[i] * a[i] : Number.isNaN(a[i]) ? NaN : a[i] ** b[i];
  },
};

function arithmeticOf({ name, args }: Call): OnColumns | undefined {
  return args.length === 2 && Object.hasOwn(ARITHMETIC, name) ? ARITHMETIC[name] : undefined;
}

function operationOf({ name, args }: Call): Operation | undefined {
  const known = args.length === 1 ? UNARY : args.length === 2 ? BINARY : {};
  return Object.hasOwn(known, name) ? known[name] : undefined;
}

/** The column and the label of `column == "label"` or `column != "label"`, in either order. */
export function labelTest(node: Syntax): { column: string; label: string } | undefined {
  if (node.kind !== "call" || (node.name !== "==" && node.name !== "!=")) return undefined;
  const [column, label] = node.args[0].kind === "text" ? node.args.toReversed() : node.args;
  return column.kind === "name" && label.kind === "text"
    ? { column: column.text, label: label.text }
    : undefined;
}

/** What to write in place of the functions of R and Python that formulas here lack; `x` stands for the argument. */
const IN_PLACE_OF: readonly (readonly [RegExp, string])[] = [
  [/^(bs|ns|s|te|cr|rcs|lo|pspline|splines?)$/, "For a curve, write poly(x, 3)."],
  [
    /^(is\.na|is\.nan|is\.null|isna|isnull|missing|complete\.cases)$/,
    "Rows with a blank are left out. To keep them, fill x and add a 0/1 column for its blanks with derive() first.",
  ],
  [
    /^(ifelse|if_else|case_when|cut|ntile)$/,
    "Write a test as I(x >= 5), or make the column with derive() first.",
  ],
  [/^(C|as\.character|ordered|as_factor)$/, "For categories, write factor(x)."],
  [/^as\.(numeric|double|integer)$/, "For numbers, write I(x)."],
  [/^interaction$/, "Cross columns as a:b among the terms, or as a^b among the fixed effects."],
  [
    /^offset$/,
    "There are no offsets. In a linear model, subtract it from the outcome, as in I(y - x) ~ ….",
  ],
  [
    /^(lag|lead|l|f|d|diff|rank|mean|sum|sd|median)$/,
    "It would depend on other rows, so make the column first.",
  ],
  [/^(ln|np\.log)$/, "Write log(x)."],
  [/^min$/, "Write pmin(a, b)."],
  [/^max$/, "Write pmax(a, b)."],
];

function adviceFor({ name, args }: Call, known: readonly string[]): string {
  const advice = IN_PLACE_OF.find(([pattern]) => pattern.test(name))?.[1];
  if (advice) return advice.replace(/\bx\b/g, () => spell(args[0]));
  // Among names so short, only a slip of one letter is a likely misspelling.
  const near = known.find((each) => each.length > 1 && leven(each, name.toLowerCase()) <= 1);
  return near ? `Did you mean ${quote(near)}?` : `The functions are ${known.join(", ")}.`;
}

/** A column's numbers. Text with no number in it is one fault, and not one for each row. */
function numbersIn(table: Table, name: string): Float64Array {
  const column = columnOf(table, name);
  const isWord = (label: string): boolean =>
    column.kind === "text" && typeof readNumber(label, column.decimal) === "string";
  const isNumber = (label: string): boolean =>
    column.kind === "text" && Number.isFinite(readNumber(label, column.decimal));
  if (column.kind === "number" || column.labels.some(isNumber)) return numbersOf(table, name);
  const words = levelsOf(table, name).labels.filter(isWord);
  if (words.length === 0) return numbersOf(table, name);
  const label =
    words.find((word) => /^(yes|y|true|pass(ed)?)$/i.test(word)) ?? words[words.length - 1];
  const test = `${spell({ kind: "name", text: name })} == ${JSON.stringify(label)}`;
  const row = column.codes.findIndex((code) => code >= 0 && isWord(column.labels[code]));
  const message = `${quote(column.labels[column.codes[row]])} is not a number, nor is anything else in the column. For a 0/1 value, write ${test}.`;
  throw faultError("invalid-data", [faultAt(table, name, row, message)]);
}

/** Refuses a tree that is not arithmetic on columns. */
export function checkExpression(node: Syntax, formula: string): void {
  if (node.kind === "text") {
    const uses = `Write a column in \`backticks\`, or compare one as in I(track == ${spell(node)}).`;
    throw formulaError(formula, `${spell(node)} is text. ${uses}`);
  }
  if (node.kind !== "call" || labelTest(node)) return;
  if (!operationOf(node) && !arithmeticOf(node)) {
    const functions = [...Object.keys(UNARY), "pmin", "pmax"].filter((name) => /^\w/.test(name));
    const wrappers = ["factor", "scale", "poly"];
    const message = functions.includes(node.name)
      ? `${node.name}() does not take ${node.args.length} arguments.`
      : wrappers.includes(node.name) || !/^\p{L}/u.test(node.name)
        ? `${quote(node.name)} cannot stand where it does in ${quote(spell(node))}.`
        : `there is no function ${quote(node.name)}. ${adviceFor(node, [...wrappers, ...functions])}`;
    throw formulaError(formula, message);
  }
  for (const arg of node.args) checkExpression(arg, formula);
}

/** The value of a checked tree in each row; NaN where a column that it reads is missing. */
export function evaluate(node: Syntax, table: Table): Float64Array {
  if (node.kind === "number") return new Float64Array(table.rowCount).fill(node.value);
  if (node.kind !== "call") return numbersIn(table, node.text);
  const test = labelTest(node);
  if (test) {
    const { codes, labels } = labelsOf(table, test.column);
    const wanted = labels.indexOf(test.label);
    const equal = isCall(node, "==");
    return new Float64Array(codes).map((code) => (code < 0 ? NaN : +((code === wanted) === equal)));
  }
  const operation = operationOf(node) as Operation;
  const a = evaluate(node.args[0], table);
  if (operation === same) return a;
  const b = node.args.length > 1 ? evaluate(node.args[1], table) : a;
  const out = new Float64Array(a.length);
  const arithmetic = arithmeticOf(node);
  if (arithmetic) arithmetic(a, b, out);
  else
    for (let row = 0; row < out.length; row++)
      out[row] = Number.isNaN(a[row]) || Number.isNaN(b[row]) ? NaN : operation(a[row], b[row]);
  return out;
}
