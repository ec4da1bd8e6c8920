// Operators that people group in two ways when no parentheses say which.
import type * as mathjs from "mathjs";
import type { Expression } from "./expression";

type Node = mathjs.MathNode;
type ValueOf = (leaf: Node) => Expression | undefined;

const SUMS = ["add", "subtract"];
const PRODUCTS = ["multiply", "divide"];
const ARITHMETIC = [...SUMS, ...PRODUCTS, "mod", "pow", "unaryMinus", "unaryPlus"];

function operatorOf(node: Node): string {
  return node.type === "OperatorNode" ? (node as mathjs.OperatorNode).fn : node.type;
}

function operandsOf(node: Node): readonly Node[] {
  if (node.type === "RelationalNode") return (node as mathjs.RelationalNode).params;
  return node.type === "OperatorNode" ? (node as mathjs.OperatorNode).args : [];
}

/** Whether a `??` among the operands could take in its neighbor, as in `exam ?? 0.5 * gpa`. */
function hasOpenFallback(node: Node, valueOf: ValueOf): boolean {
  const operator = operatorOf(node);
  const isLogical = operator === "and" || operator === "or";
  return operandsOf(node).some((operand, position, all) => {
    if (operator === "nullish" || operatorOf(operand) !== "nullish") return false;
    if (ARITHMETIC.includes(operator) || (position > 0 && !isLogical)) return true;
    // Nobody means `exam ?? (0 > 5)`, but `staff ?? age > 21` goes either way.
    const fallback = valueOf(operandsOf(operand)[1]);
    return position < all.length - 1 && fallback?.kind !== "number" && fallback?.kind !== "text";
  });
}

/** Whether a sum starts with `0 +` or a product with `1 *`, which only a lost parenthesis explains. */
function startsIdly(node: Node, valueOf: ValueOf): boolean {
  let parent = node;
  while (ARITHMETIC.includes(operatorOf(operandsOf(parent)[0] ?? node)) && operandsOf(parent)[0])
    parent = operandsOf(parent)[0];
  const [first] = operandsOf(parent);
  const value = first && valueOf(first);
  if (value?.kind !== "number") return false;
  if (value.value === 0) return ARITHMETIC.includes(operatorOf(parent));
  return value.value === 1 && operatorOf(parent) === "multiply";
}

/** Why a node of mathjs's tree is in doubt, with both readings; undefined if it has one meaning. */
export function unclearGrouping(node: Node, valueOf: ValueOf): string | undefined {
  if (hasOpenFallback(node, valueOf))
    return "it is unclear how far ?? reaches. Write (exam ?? 0) * 2, or exam ?? (0.5 * gpa).";
  if (operatorOf(node) === "pow" && operatorOf(operandsOf(node)[1]) === "pow")
    return "a ^ b ^ c has two readings. Write (a ^ b) ^ c, or a ^ (b ^ c).";
  const [left] = operandsOf(node);
  const isEquality = operatorOf(node) === "equal" || operatorOf(node) === "unequal";
  if (
    isEquality &&
    SUMS.includes(operatorOf(left)) &&
    operatorOf(operandsOf(left)[1]) === "multiply"
  )
    return "it is unclear what == compares. Write gpa + 2 * (staff == 1), or (a + 2 * b) == 1.";
  if (node.type === "RelationalNode") {
    const steps = (node as mathjs.RelationalNode).conditionals.map((name) =>
      name.replace("Eq", ""),
    );
    if (steps.some((step) => step !== steps[0] || step === "unequal"))
      return "a chain of comparisons must run one way, as in 19 <= age <= 21. Join others with `and`.";
  }
  if (node.type === "ConditionalNode") {
    const { condition, falseExpr } = node as mathjs.ConditionalNode;
    if (ARITHMETIC.includes(operatorOf(condition)) || startsIdly(falseExpr, valueOf))
      return "it is unclear how far ? and : reach. Write gpa + (staff ? 2 : 0), or if(staff, 2, 0).";
  }
  return undefined;
}
