// The functions and operators that a rule may use, each written in the basic operations.
import { call, constant, type Expression } from "./expression";
import { COMPARISONS, type Operation } from "./operations";

/** A function or operator: how many arguments it takes, and what it is in the basic operations. */
export interface Definition {
  readonly least: number;
  readonly most: number;
  readonly build: (...args: Expression[]) => Expression;
}

const MOST_ARGUMENTS = 1000;
const HIGHEST_EXACT_POWER = 32;

function takes(least: number, most: number, build: Definition["build"]): Definition {
  return { least, most, build };
}

function direct(operation: Operation, count: number): Definition {
  return takes(count, count, (...args) => call(operation, ...args));
}

/** Joins the arguments as a balanced tree, which stays shallow however many there are. */
export function fold(operation: Operation, args: readonly Expression[]): Expression {
  if (args.length === 1) return args[0];
  const half = Math.floor(args.length / 2);
  return call(operation, fold(operation, args.slice(0, half)), fold(operation, args.slice(half)));
}

function folded(operation: Operation): Definition {
  return takes(1, MOST_ARGUMENTS, (...args) => fold(operation, args));
}

function subtract(a: Expression, b: Expression): Expression {
  return call("add", a, call("negate", b));
}

function negative(x: Expression): Expression {
  if (x.kind !== "number") return call("negate", x);
  return { kind: "number", value: 0 - x.value, written: x.written && `-${x.written}` };
}

function power(base: Expression, exponent: Expression): Expression {
  const times = exponent.kind === "number" ? exponent.value : NaN;
  if (!Number.isInteger(times) || times === 0 || Math.abs(times) > HIGHEST_EXACT_POWER)
    return call("pow", base, exponent);
  const product = fold("multiply", new Array<Expression>(Math.abs(times)).fill(base));
  return times > 0 ? product : call("divide", constant(1), product);
}

function toDigits(operation: Operation): Definition {
  return takes(1, 2, (x, digits) => {
    if (!digits) return call(operation, x);
    const scale = power(constant(10), digits);
    return call("divide", call(operation, call("multiply", x, scale)), scale);
  });
}

function mod(a: Expression, b: Expression): Expression {
  return subtract(a, call("multiply", b, call("floor", call("divide", a, b))));
}

/** The functions, by the name that a rule calls them. */
export function ruleFunctions(): ReadonlyMap<string, Definition> {
  return new Map([
    ["min", folded("min")],
    ["max", folded("max")],
    ["sum", folded("add")],
    [
      "mean",
      takes(1, MOST_ARGUMENTS, (...args) =>
        call("divide", fold("add", args), constant(args.length)),
      ),
    ],
    ["largest", takes(2, 101, (...args) => call("largest", ...args))],
    ["clamp", takes(3, 3, (x, least, most) => call("min", call("max", x, least), most))],
    ["round", toDigits("round")],
    ["floor", toDigits("floor")],
    ["ceil", toDigits("ceil")],
    ["abs", takes(1, 1, (x) => call("max", x, call("negate", x)))],
    ["mod", takes(2, 2, mod)],
    ["sqrt", direct("sqrt", 1)],
    ["log", direct("log", 1)],
    ["exp", direct("exp", 1)],
    ["if", direct("choose", 3)],
    [
      "oneOf",
      takes(2, MOST_ARGUMENTS, (x, ...values) =>
        fold(
          "or",
          values.map((value) => call("equal", x, value)),
        ),
      ),
    ],
    ["isBlank", direct("isBlank", 1)],
    ["coalesce", folded("coalesce")],
    ["year", direct("year", 1)],
    ["month", direct("month", 1)],
    ["day", direct("day", 1)],
    ["text", takes(1, 1, (x) => ({ kind: "reading", as: "text", of: x }))],
    ["number", takes(1, 1, (x) => ({ kind: "reading", as: "number", of: x }))],
  ]);
}

/** The operators, by the name that mathjs gives them. */
export function ruleOperators(): ReadonlyMap<string, Definition> {
  const binary = ["add", "multiply", "divide", "and", "or", ...COMPARISONS] as const;
  return new Map([
    ...binary.map((name): [string, Definition] => [name, direct(name, 2)]),
    ["subtract", takes(2, 2, subtract)],
    ["pow", takes(2, 2, power)],
    ["mod", takes(2, 2, mod)],
    ["nullish", direct("coalesce", 2)],
    ["unaryPlus", takes(1, 1, (x) => x)],
    ["unaryMinus", takes(1, 1, negative)],
    ["not", direct("not", 1)],
  ]);
}
