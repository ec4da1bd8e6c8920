import { quote } from "../errors/faults";
import { isDate, readDates } from "../table/date-text";
import { isPercentage, readYesNo } from "../table/number-text";
import { matchColumn } from "../table/table";
import { memoized } from "../execution/once";
import { type Bound, called } from "./bound";
import type { Expression, Refuse } from "./expression";
import { Labels } from "./labels";
import { RuleColumn } from "./rule-column";
import { locate, type RuleScope, type RuleSource } from "./scope";
import { withUnit } from "./units";

type Call = Extract<Expression, { kind: "call" }>;

/** Text outside a comparison of labels is a date, or a word such as yes. */
function textAsValue(text: string, refuse: Refuse): Bound {
  const answer = readYesNo(text);
  if (answer !== undefined) return { kind: "number", value: answer, sources: [] };
  if (!isDate(text))
    throw refuse(
      `the text ${quote(text)} can only be compared, with == or !=. Write a date as "2005-01-31".`,
    );
  const [value] = readDates([text]);
  if (typeof value === "string") throw refuse(`${quote(text)} ${value}.`);
  return { kind: "number", value, sources: [], dates: 1, timed: text.includes(":") };
}

/** Surveys code yes as 1 and no as 2, which would hold for everyone. */
function isCodedOneTwo(values: Float64Array): boolean {
  const fits = (value: number): boolean => value === 1 || value === 2 || Number.isNaN(value);
  return values.every(fits) && values.includes(1) && values.includes(2);
}

/** Ties a rule to a scope, reading each column by its role and by what it is compared with. */
export function bind(
  rule: Expression,
  scope: RuleScope,
  refuse: Refuse,
  asCondition: boolean,
): Bound {
  const inSource = memoized((source: RuleSource) =>
    memoized((name: string): RuleColumn => {
      const isShared = scope.sources.some(
        (each) => each !== source && matchColumn(each.table, name),
      );
      return new RuleColumn({ source, name }, isShared);
    }),
  );
  const columnOf = (node: Expression): RuleColumn | undefined => {
    if (node.kind !== "column") return undefined;
    const { source, name } = locate(scope, node, refuse);
    return inSource(source)(name);
  };

  const condition = (node: Expression): Bound => {
    const bound = value(node);
    if (bound.dates)
      throw refuse('a date is no condition. Compare it, as in born >= "2005-01-31".');
    if (bound.kind === "column" && isCodedOneTwo(bound.values))
      throw refuse(
        `${bound.written} holds 1 and 2. Say which is meant, as in ${bound.written} == 1.`,
      );
    return bound;
  };
  const labels = new Labels(columnOf, condition, refuse);

  const equality = ({ operation, args }: Call): Bound => {
    // A blank cell is not the same as any other, so `sibling_at == program` is false without a sibling.
    const isCell = (side: Expression): boolean =>
      (side.kind === "reading" ? side.of : side).kind === "column";
    const test = operation === "equal" && args.every(isCell) ? "same" : operation;
    if (labels.apply(args)) return called(test, labels.bind(args));
    return withUnit(test, args.map(value), refuse);
  };

  const bindCall = (node: Call): Bound => {
    const { operation, args } = node;
    switch (operation) {
      case "equal":
      case "unequal":
        return equality(node);
      case "isBlank":
        return called(operation, labels.apply(args) ? labels.bind(args) : args.map(value));
      case "and":
      case "or":
        if (args.some((arg) => arg.kind === "text" || (arg.kind === "number" && arg.written)))
          throw refuse(
            `each side of \`${operation}\` must be a condition. Write oneOf(grade, 1, 2) to test for several values.`,
          );
        return called(operation, args.map(condition));
      case "not":
        return called(operation, args.map(condition));
      case "choose":
        return withUnit(operation, [condition(args[0]), ...args.slice(1).map(value)], refuse);
      default:
        return withUnit(operation, args.map(value), refuse);
    }
  };

  const value: (node: Expression) => Bound = memoized((node: Expression): Bound => {
    switch (node.kind) {
      case "number": {
        const percent = isPercentage(node.written ?? "");
        return { kind: "number", value: node.value, sources: [], percent };
      }
      case "text":
        return textAsValue(node.value, refuse);
      case "column":
        return (columnOf(node) as RuleColumn).numbers();
      case "reading":
        if (node.as === "text") throw refuse("text(…) can only be compared, with == or !=.");
        return { ...value(node.of), dates: 0, percent: false };
      case "call":
        return bindCall(node);
    }
  });
  return asCondition ? condition(rule) : value(rule);
}
