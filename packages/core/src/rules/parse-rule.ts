import type * as mathjs from "mathjs";
import { create, parseDependencies } from "mathjs/number";
import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { call, constant, type Expression } from "./expression";
import { fold, ruleFunctions, ruleOperators } from "./functions";

const DEEPEST = 400;
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/&/, "Write `and` for &."],
  [/\|/, "Write `or` for |."],
  [/===|!==|<>|=>|=</, "The comparisons are ==, !=, <, <=, > and >=."],
  [/!(?!=)/, "Write `not` for !."],
  [/(^|[^=!<>])=(?!=)/, "Write == to compare."],
  [/[“”‘’]/, 'Use straight quotes, as in "north".'],
  [/\d,\d/, "Write decimals with a point, as in 0.6."],
  [/`/, 'Write a name with spaces as applicant["family income"].'],
];

/** Makes the error for a fault in the rule. */
export type Refuse = (reason: string) => Error;

let parser: mathjs.MathJsInstance["parse"] | undefined;

function slipIn(text: string): string {
  const outsideQuotes = text.replace(/"[^"]*"/g, "");
  return SLIPS.find(([pattern]) => pattern.test(outsideQuotes))?.[1] ?? "";
}

function columnOfAccessor({ object, index }: mathjs.AccessorNode): Expression | undefined {
  const key = (index.dimensions[0] as mathjs.ConstantNode<string | number> | undefined)?.value;
  if (object.type !== "SymbolNode" || index.dimensions.length !== 1 || typeof key !== "string")
    return undefined;
  return { kind: "column", source: (object as mathjs.SymbolNode).name, name: key };
}

/** Parses a rule with mathjs and reduces its tree to the listed operations. Nothing is evaluated. */
export function parseRule(text: string, refuse: Refuse): Expression {
  const functions = ruleFunctions();
  const operators = ruleOperators();

  const apply = (
    known: typeof functions,
    name: string,
    args: Expression[],
  ): Expression | undefined => {
    const definition = known.get(name);
    if (!definition) return undefined;
    const { least, most, build } = definition;
    if (args.length >= least && args.length <= most) return build(...args);
    throw refuse(
      `${name} takes ${least === most ? least : `${least} to ${most}`} arguments, but got ${args.length}.`,
    );
  };

  const reduce = (
    node: mathjs.MathNode,
    inner: (child: mathjs.MathNode) => Expression,
  ): Expression | undefined => {
    switch (node.type) {
      case "ParenthesisNode":
        return inner((node as mathjs.ParenthesisNode).content);
      case "ConstantNode": {
        const value: unknown = (node as mathjs.ConstantNode).value;
        if (typeof value === "string") return { kind: "text", value };
        if (value == null) throw refuse("to test for a blank, write isBlank(column).");
        return constant(Number(value));
      }
      case "SymbolNode":
        return { kind: "column", name: (node as mathjs.SymbolNode).name };
      case "AccessorNode":
        return columnOfAccessor(node as mathjs.AccessorNode);
      case "ConditionalNode": {
        const { condition, trueExpr, falseExpr } = node as mathjs.ConditionalNode;
        return call("choose", inner(condition), inner(trueExpr), inner(falseExpr));
      }
      case "RelationalNode": {
        const { conditionals, params } = node as mathjs.RelationalNode;
        const sides = params.map(inner);
        return fold(
          "and",
          conditionals.map(
            (name, i) => apply(operators, name, sides.slice(i, i + 2)) as Expression,
          ),
        );
      }
      case "OperatorNode": {
        const { fn, args, implicit } = node as mathjs.OperatorNode;
        if (implicit) throw refuse("two terms stand side by side. Write * to multiply them.");
        return apply(operators, fn, args.map(inner));
      }
      case "FunctionNode": {
        const { fn, args } = node as mathjs.FunctionNode;
        if (fn.type !== "SymbolNode") return undefined;
        const names = [...functions.keys()];
        const name = names.find((known) => known.toLowerCase() === fn.name.toLowerCase());
        if (name) return apply(functions, name, args.map(inner));
        throw refuse(`there is no function ${quote(fn.name)}. ${suggest(fn.name, names)}`);
      }
    }
  };

  const convert = (node: mathjs.MathNode, depth: number): Expression => {
    if (depth > DEEPEST) throw refuse(`it nests more than ${DEEPEST} operations deep.`);
    const expression = reduce(node, (child) => convert(child, depth + 1));
    if (expression) return expression;
    throw refuse(
      `it must be one expression of columns, numbers, operators and the listed functions. ${slipIn(text)}`,
    );
  };

  let tree: mathjs.MathNode;
  try {
    parser ??= create({ parseDependencies }).parse;
    tree = parser(text.replace(/[\r\n]/g, " "));
  } catch (error) {
    if (error instanceof RangeError) throw refuse("it nests too deeply.");
    throw refuse(`${(error as Error).message}. ${slipIn(text)}`);
  }
  return convert(tree, 0);
}
