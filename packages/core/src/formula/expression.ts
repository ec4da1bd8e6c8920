import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { labelsOf, numbersOf } from "../table/roles";
import type { Table } from "../table/table";
import { type Call, formulaError, isCall, spell, type Syntax } from "./syntax";

type Operation = (a: number, b: number) => number;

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
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => (b === 2 ? a * a : a ** b),
  "<": (a, b) => +(a < b),
  ">": (a, b) => +(a > b),
  "<=": (a, b) => +(a <= b),
  ">=": (a, b) => +(a >= b),
  "==": (a, b) => +(a === b),
  "!=": (a, b) => +(a !== b),
  "&": (a, b) => +(a !== 0 && b !== 0),
  "|": (a, b) => +(a !== 0 || b !== 0),
};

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

/** Refuses a tree that is not arithmetic on columns. */
export function checkExpression(node: Syntax, formula: string): void {
  if (node.kind === "text") {
    const uses = `Write a column in \`backticks\`, or compare one as in I(track == ${spell(node)}).`;
    throw formulaError(formula, `${spell(node)} is text. ${uses}`);
  }
  if (node.kind !== "call" || labelTest(node)) return;
  if (!operationOf(node)) {
    const functions = [...Object.keys(UNARY), "pmin", "pmax"].filter((name) => /^\w/.test(name));
    const wrappers = ["factor", "scale", "poly"];
    const message = functions.includes(node.name)
      ? `${node.name}() does not take ${node.args.length} arguments.`
      : wrappers.includes(node.name) || !/^\p{L}/u.test(node.name)
        ? `${quote(node.name)} cannot stand where it does in ${quote(spell(node))}.`
        : `there is no function ${quote(node.name)}. ${suggest(node.name, [...wrappers, ...functions])}`;
    throw formulaError(formula, message);
  }
  for (const arg of node.args) checkExpression(arg, formula);
}

/** The value of a checked tree in each row; NaN where a column that it reads is missing. */
export function evaluate(node: Syntax, table: Table): Float64Array {
  if (node.kind === "number") return new Float64Array(table.rowCount).fill(node.value);
  if (node.kind !== "call") return numbersOf(table, node.text);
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
  for (let row = 0; row < out.length; row++)
    out[row] = Number.isNaN(a[row]) || Number.isNaN(b[row]) ? NaN : operation(a[row], b[row]);
  return out;
}
