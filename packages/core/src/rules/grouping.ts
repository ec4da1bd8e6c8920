// Operators that people group in two ways when no parentheses say which.
import type * as mathjs from "mathjs";
import type { Expression } from "./expression";
import { COMPARISONS } from "./operations";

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

function isSumOrProduct(node: Node): boolean {
  return [...SUMS, ...PRODUCTS].includes(operatorOf(node));
}

/** The first or last side of a test's outermost comparison, where no parenthesis closes the test. */
function outerSide(test: Node, end: 0 | -1): Node | undefined {
  const side = operandsOf(test).at(end);
  if (side && ["and", "or"].includes(operatorOf(test))) return outerSide(side, end);
  return [...COMPARISONS, "RelationalNode"].includes(operatorOf(test)) ? side : undefined;
}

/** Whether arithmetic at one end of a test could be meant to stand outside it, as in `gpa + age > 21`. */
function isOpenAt(test: Node, end: 0 | -1): boolean {
  const side = outerSide(test, end);
  return side !== undefined && isSumOrProduct(side);
}

/** Whether the last branch could be meant to end at its first number, as in `staff ? 2 : 0 + gpa`. */
function endsOpenly({ trueExpr, falseExpr }: mathjs.ConditionalNode, valueOf: ValueOf): boolean {
  if (!isSumOrProduct(falseExpr)) return false;
  let parent = falseExpr;
  while (isSumOrProduct(operandsOf(parent)[0])) parent = operandsOf(parent)[0];
  const value = valueOf(operandsOf(parent)[0]);
  if (value?.kind !== "number") return false;
  const isIdle = value.value === 0 || (value.value === 1 && operatorOf(parent) === "multiply");
  return isIdle || valueOf(trueExpr)?.kind === "number";
}

/** Why a whole rule is in doubt as a score. As a condition it has one meaning. */
export function unclearAsScore(root: Node): string | undefined {
  if (!isOpenAt(root, 0) && !isOpenAt(root, -1)) return undefined;
  return "the whole rule is a test, which gives only 1 or 0. Write gpa + (age > 21) to add a test, or put the rule in parentheses.";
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
    const choice = node as mathjs.ConditionalNode;
    if (isOpenAt(choice.condition, 0))
      return "it is unclear where the test before ? starts. Write gpa + (age > 21 ? 2 : 0), or if(gpa + exam > 12, 2, 0).";
    if (ARITHMETIC.includes(operatorOf(choice.condition)) || endsOpenly(choice, valueOf))
      return "it is unclear how far ? and : reach. Write gpa + (staff ? 2 : 0), or if(staff, 2, 0).";
  }
  return undefined;
}
