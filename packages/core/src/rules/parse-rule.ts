import type * as mathjs from "mathjs";
import { create, parseDependencies } from "mathjs/number";
import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { call, type Expression, type Refuse } from "./expression";
import { type Definition, fold, ruleFunctions, ruleOperators } from "./functions";
import { unclearAsScore, unclearGrouping } from "./grouping";
import { type Token, tokenize } from "./tokens";
import { inMeantOrder } from "./word-order";

const DEEPEST = 400;

let parser: mathjs.MathJsInstance["parse"] | undefined;

/** mathjs's tree of the tokens, in which the value at position `i` is the symbol `v<i>`. */
function treeOf(tokens: readonly Token[], refuse: Refuse): mathjs.MathNode {
  const words = tokens.map(({ text, value }, i) => (value ? `v${i}` : text));
  try {
    parser ??= create({ parseDependencies }).parse;
    return parser(words.join(" "));
  } catch (error) {
    if (error instanceof RangeError) throw refuse("it nests too deeply.");
    const { message, char = Infinity } = error as Error & { char?: number };
    const before = words.join(" ").slice(0, char).trimEnd().split(" ").length;
    const near = tokens.slice(Math.max(0, before - 3), before).map(({ text }) => text);
    const cause = message.replace(/ \(char \d+\)$/, "").replace(/^./, (a) => a.toLowerCase());
    throw refuse(`${cause}, at ${quote(near.join(" "))}.`);
  }
}

/** Parses a rule with mathjs and reduces its tree to the listed operations. Nothing is evaluated. */
export function parseRule(text: string, refuse: Refuse, isScore = false): Expression {
  const functions = ruleFunctions();
  const operators = ruleOperators();
  const tokens = inMeantOrder(tokenize(text, refuse), refuse);
  if (tokens.length === 0) throw refuse("it holds only a comment.");
  const tokenOf = (node: mathjs.MathNode): Token | undefined =>
    node.type === "SymbolNode" ? tokens[+(node as mathjs.SymbolNode).name.slice(1)] : undefined;

  const apply = (
    known: ReadonlyMap<string, Definition>,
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
      case "SymbolNode":
        return tokenOf(node)?.value;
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
        return implicit ? undefined : apply(operators, fn, args.map(inner));
      }
      case "FunctionNode": {
        const { fn, args } = node as mathjs.FunctionNode;
        const written = tokenOf(fn)?.text ?? fn.name;
        const names = [...functions.keys()];
        const name = names.find((known) => known.toLowerCase() === written.toLowerCase());
        if (name) return apply(functions, name, args.map(inner));
        throw refuse(`there is no function ${quote(written)}. ${suggest(written, names)}`);
      }
    }
  };

  const convert = (node: mathjs.MathNode, depth: number): Expression => {
    if (depth > DEEPEST) throw refuse(`it nests more than ${DEEPEST} operations deep.`);
    const doubt = unclearGrouping(node, (leaf) => tokenOf(leaf)?.value);
    if (doubt) throw refuse(doubt);
    const expression = reduce(node, (child) => convert(child, depth + 1));
    if (expression) return expression;
    throw refuse(
      "it must be one expression of columns, numbers, operators and the listed functions.",
    );
  };
  const root = treeOf(tokens, refuse);
  const expression = convert(root, 0);
  const doubt = isScore && unclearAsScore(root);
  if (doubt) throw refuse(doubt);
  return expression;
}
