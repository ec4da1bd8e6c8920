import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { Dictionary } from "../table/dictionary";
import { isDigitLabel, readNumber } from "../table/number-text";
import { labelsOf, numbersOf } from "../table/roles";
import { columnOf } from "../table/table";
import type { Expression } from "./expression";
import type { Operation } from "./operations";
import type { Refuse } from "./parse-rule";
import { locate, type Located, type RuleScope, type RuleSource } from "./scope";

/** A rule's tree with its columns found, and text turned into codes. */
export type Bound = { readonly sources: readonly RuleSource[] } & (
  | { readonly kind: "number"; readonly value: number }
  | ({ readonly kind: "column"; readonly values: Float64Array } & Located)
  | { readonly kind: "call"; readonly operation: Operation; readonly args: readonly Bound[] }
);

type ColumnExpression = Extract<Expression, { kind: "column" }>;

function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Ties a rule to a scope. A column that is compared with text is read as labels, and any other as numbers. */
export function bind(rule: Expression, scope: RuleScope, refuse: Refuse): Bound {
  const dictionary = new Dictionary();
  const inSource = memoized((source: RuleSource) =>
    memoized((name: string): Located => ({ source, name })),
  );
  const find = (column: ColumnExpression): Located => {
    const { source, name } = locate(scope, column, refuse);
    return inSource(source)(name);
  };
  const asNumbers = memoized((at: Located): Bound => ({
    kind: "column",
    ...at,
    sources: [at.source],
    values: numbersOf(at.source.table, at.name),
  }));
  const labels = memoized(({ source, name }: Located) => labelsOf(source.table, name));
  const asLabels = memoized((at: Located): Bound => {
    const shared = labels(at).labels.map((label) => dictionary.code(label));
    const values = new Float64Array(labels(at).codes).map((code) =>
      code < 0 ? NaN : shared[code],
    );
    return { kind: "column", ...at, sources: [at.source], values };
  });
  const holdsText = memoized(({ source, name }: Located): boolean => {
    const column = columnOf(source.table, name);
    if (column.kind === "number") return false;
    return column.labels.some(
      (label) => isDigitLabel(label) || typeof readNumber(label, column.decimal) === "string",
    );
  });
  const isText = (node: Expression): boolean =>
    node.kind === "text" || (node.kind === "column" && holdsText(find(node)));

  /** A misspelt label would silently match nobody, or only some of those it means. */
  const checkLabel = (at: Located, label: string): void => {
    const known = labels(at).labels;
    const alike = known.filter((each) => each.toLowerCase() === label.toLowerCase());
    if (alike.length > 1)
      throw refuse(
        `column ${quote(at.name)} has both ${alike.map(quote).join(" and ")}. Spell them alike.`,
      );
    if (alike.length === 0 && known.length > 0)
      throw refuse(
        `column ${quote(at.name)} never holds ${quote(label)}. ${suggest(label, known)}`,
      );
  };

  const textSide = (node: Expression, other: Expression | undefined): Bound => {
    if (node.kind === "column") return asLabels(find(node));
    if (node.kind === "call" && node.operation === "coalesce") {
      return called(
        "coalesce",
        node.args.map((arg) => textSide(arg, undefined)),
      );
    }
    if (node.kind !== "text")
      throw refuse("text can be compared only with a column or with other text.");
    if (node.value === "") throw refuse("to test for a blank, write isBlank(column).");
    let label = node.value;
    if (other?.kind === "column") {
      checkLabel(find(other), label);
      label =
        labels(find(other)).labels.find((each) => each.toLowerCase() === label.toLowerCase()) ??
        label;
    }
    return { kind: "number", value: dictionary.code(label), sources: [] };
  };

  const called = (operation: Operation, args: Bound[]): Bound => ({
    kind: "call",
    operation,
    args,
    sources: [...new Set(args.flatMap((arg) => arg.sources))],
  });

  const bound: (node: Expression) => Bound = memoized((node: Expression): Bound => {
    if (node.kind === "text")
      throw refuse(`the text ${quote(node.value)} can only be compared, with == or !=.`);
    if (node.kind === "number") return { ...node, sources: [] };
    if (node.kind === "column") return asNumbers(find(node));
    const { operation, args } = node;
    const [left, right] = args;
    const compares = operation === "equal" || operation === "unequal";
    const textual = compares
      ? args.some((arg) => arg.kind === "text") ||
        (args.every((arg) => arg.kind === "column") && args.some(isText))
      : operation === "isBlank" && isText(left);
    return called(
      operation,
      textual ? args.map((arg) => textSide(arg, arg === left ? right : left)) : args.map(bound),
    );
  });
  return bound(rule);
}
