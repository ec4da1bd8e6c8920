import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import { checkExpression } from "./expression";
import {
  type Call,
  columnsIn,
  formulaError,
  nameOf,
  parseSyntax,
  spell,
  type Syntax,
} from "./syntax";

const MOST_TERMS = 5000;
const HIGHEST_DEGREE = 20;
const WITH_INSTRUMENTS = "y ~ controls | effects | x ~ z";
const FACTORS = ["factor", "as.factor", "relevel", "i"];

/** One ingredient of a formula's terms: a column, or something computed from columns. */
export interface FormulaVariable {
  readonly name: string;
  readonly expression: Syntax;
  /** A plain variable is a factor if it is a text column, and a number otherwise. */
  readonly role: "plain" | "factor" | "scale" | "poly";
  readonly baseline?: string;
  /** Which orthogonal polynomial this is. */
  readonly degree?: number;
}

/** A parsed formula. */
export interface Formula {
  readonly text: string;
  readonly outcome: FormulaVariable;
  /** False after `0 +` or `- 1`. */
  readonly intercept: boolean;
  readonly variables: readonly FormulaVariable[];
  /** Each term as positions in `variables`: main effects first, then pairs, and so on. */
  readonly terms: readonly Term[];
  /** Each fixed effect as the columns that it crosses. */
  readonly effects: readonly (readonly string[])[];
  /** The columns among them that are written as `factor(column)`, and so are surely meant as categories. */
  readonly declaredEffects: readonly string[];
  /** The columns that the terms and effects read. */
  readonly inputs: readonly string[];
  /** What the part `| x ~ z` adds, if there is one. The instrumented terms are among `terms`. */
  readonly instruments?: Instruments;
  /** Whether it has a `.`, which stands for the other columns. */
  readonly dotted: boolean;
}

/** The instruments of a formula. They are no inputs: a fit needs them, but a prediction does not. */
export interface Instruments extends Pick<Formula, "variables" | "terms" | "inputs"> {
  /** Which of the formula's terms are instrumented. */
  readonly instrumented: readonly boolean[];
  /** Which of these `terms` are instruments. The rest are the formula's other terms, which decide the baselines. */
  readonly excluded: readonly boolean[];
}

type Term = readonly number[];

function distinct(terms: readonly Term[]): Term[] {
  return [...new Map(terms.map((term) => [term.join(), term])).values()];
}

/** The operands of a chain such as `a + b + c`. */
function operands(node: Syntax, symbol: string): Syntax[] {
  const chained = node.kind === "call" && node.name === symbol && node.args.length === 2;
  return chained ? node.args.flatMap((arg) => operands(arg, symbol)) : [node];
}

/** Expands the operators of Wilkinson and Rogers' notation into terms. */
class Expansion {
  readonly variables: FormulaVariable[] = [];
  private readonly positions = new Map<string, number>();
  private work = 0;
  intercept = true;
  dotted = false;

  constructor(
    private readonly text: string,
    private readonly others: readonly string[],
  ) {}

  terms(node: Syntax, removing = false): Term[] {
    if (node.kind === "number") {
      if (node.value !== 0 && node.value !== 1)
        throw formulaError(this.text, `${node.value} is no term. Write arithmetic inside I().`);
      this.intercept = (node.value === 1) !== removing;
      return [];
    }
    if (node.kind === "name" && node.text === ".") {
      this.dotted = true;
      return this.limited(this.others.flatMap((text) => this.plain({ kind: "name", text })));
    }
    if (node.kind !== "call") return this.plain(node);
    return "(+-:*/^".includes(node.name) ? this.operator(node, removing) : this.call(node);
  }

  private operator(node: Call, removing: boolean): Term[] {
    const { name, args } = node;
    if (args.length === 1) {
      const inner = this.terms(args[0], removing !== (name === "-"));
      return name === "-" ? [] : inner;
    }
    if (name === "+")
      return this.limited(operands(node, "+").flatMap((arg) => this.terms(arg, removing)));
    const left = this.terms(args[0], removing);
    if (name === "^") return this.power(node, left);
    const right = this.terms(args[1], removing !== (name === "-"));
    if (name === "-") {
      const removed = new Set(right.map(String));
      return this.limited(left.filter((term) => !removed.has(String(term))));
    }
    if (args.some((arg) => arg.kind === "number"))
      throw formulaError(this.text, `write arithmetic inside I(), as I(${spell(node)}).`);
    if (name === ":") return this.cross(left, right);
    if (name === "/") return this.limited([...left, ...this.cross([left.flat()], right)]);
    return this.limited([...left, ...right, ...this.cross(left, right)]);
  }

  /** `(a + b)^2` crosses terms, and `x^2` is the square, both as in fixest. */
  private power(node: Call, base: Term[]): Term[] {
    const [inner, exponent] = node.args;
    if (inner.kind !== "call" || inner.name !== "(")
      return this.plain({ kind: "call", name: "I", args: [node] });
    const degree = this.degree(exponent, node);
    if (base.length < 2) throw formulaError(this.text, `write the power as I(${spell(node)}).`);
    let terms = base;
    for (let order = 1; order < degree; order++) terms = this.cross(terms, base);
    return terms;
  }

  private degree(given: Syntax | undefined, within: Syntax): number {
    const degree = given?.kind === "number" ? given.value : NaN;
    if (Number.isInteger(degree) && degree >= 1 && degree <= HIGHEST_DEGREE) return degree;
    const message = `${quote(spell(within))} needs a whole degree from 1 to ${HIGHEST_DEGREE}.`;
    throw formulaError(this.text, message);
  }

  private call(node: Call): Term[] {
    const [expression, second] = node.args;
    if (FACTORS.includes(node.name)) return this.factor(node);
    if (node.name === "scale" && !second)
      return [this.add({ name: spell(node), expression, role: "scale" })];
    if (node.name !== "poly" || node.args.length > 2) return this.plain(node);
    return Array.from({ length: this.degree(second, node) }, (_, at) =>
      this.add({ name: spell(node) + (at + 1), expression, role: "poly", degree: at + 1 }),
    );
  }

  private factor(node: Call): Term[] {
    const [expression, option] = node.args;
    if (expression.kind === "call" && FACTORS.includes(expression.name))
      return this.factor({ ...node, args: [...expression.args, ...node.args.slice(1)] });
    const [key, level] = option ? operands(option, "=") : [];
    if (option && (node.args.length > 2 || nameOf(key) !== "ref" || !level)) {
      const forms = `${node.name}(column) or ${node.name}(column, ref = "baseline")`;
      throw formulaError(this.text, `write ${forms}, not ${quote(spell(node))}.`);
    }
    const baseline = level && (level.kind === "text" ? level.text : nameOf(level));
    return [this.add({ name: nameOf(expression), expression, role: "factor", baseline })];
  }

  private plain(expression: Syntax): Term[] {
    return [this.add({ name: nameOf(expression), expression, role: "plain" })];
  }

  private add(variable: FormulaVariable): Term {
    const key = JSON.stringify([variable.name, variable.role, variable.baseline]);
    if (!this.positions.has(key)) {
      checkExpression(variable.expression, this.text);
      this.positions.set(key, this.variables.push(variable) - 1);
    }
    return [this.positions.get(key) as number];
  }

  private cross(left: readonly Term[], right: readonly Term[]): Term[] {
    this.spend(20 * left.length * right.length);
    const union = (a: Term, b: Term): Term => [...new Set([...a, ...b])].sort((x, y) => x - y);
    return this.limited(left.flatMap((a) => right.map((b) => union(a, b))));
  }

  private limited(terms: readonly Term[]): Term[] {
    this.spend(terms.length);
    const kept = distinct(terms);
    if (kept.length > MOST_TERMS) this.spend(Infinity);
    return kept;
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > 100 * MOST_TERMS)
      throw formulaError(this.text, `it expands to more than ${MOST_TERMS} terms.`);
  }
}

function effectsOf(
  node: Syntax | undefined,
  text: string,
): Pick<Formula, "effects" | "declaredEffects"> {
  const declaredEffects: string[] = [];
  const effects = (node ? operands(node, "+") : []).map((effect) =>
    operands(effect, "^").map((column) => {
      if (column.kind === "name") return column.text;
      const [inner, more] =
        column.kind === "call" && FACTORS.includes(column.name) ? column.args : [];
      if (inner?.kind === "name" && !more) {
        declaredEffects.push(inner.text);
        return inner.text;
      }
      const forms = "a column, or columns crossed as in school^year";
      throw formulaError(text, `a fixed effect is ${forms}, not ${quote(spell(effect))}.`);
    }),
  );
  const byKey = new Map(effects.map((columns) => [JSON.stringify(columns), columns]));
  return { effects: [...byKey.values()], declaredEffects };
}

/** Some terms in R's order, with only the variables that they use, and which of them are `special`. */
function gatherTerms(
  expansion: Expansion,
  some: readonly Term[],
  special: readonly Term[],
): Pick<Formula, "variables" | "terms" | "inputs"> & { marked: boolean[] } {
  const terms = some.toSorted((a, b) => a.length - b.length);
  const used = [...new Set(terms.flat())].sort((a, b) => a - b);
  const position = new Map(used.map((old, at) => [old, at]));
  const variables = used.map((old) => expansion.variables[old]);
  const inputs = new Set<string>();
  for (const { expression } of variables) columnsIn(expression, inputs);
  return {
    variables,
    terms: terms.map((term) => term.map((old) => position.get(old) as number)),
    inputs: [...inputs],
    marked: terms.map((term) => special.includes(term)),
  };
}

function checkInstruments(
  text: string,
  { variables }: Expansion,
  ...[instrumented, controls, excluded]: Term[][]
): void {
  if (instrumented.length === 0 || excluded.length === 0)
    throw formulaError(text, 'the part "x ~ z" needs a term on each side.');
  const roles = { instrumented, "a control": controls, "an instrument": excluded };
  const seen = new Map<string, string>();
  for (const [role, terms] of Object.entries(roles)) {
    for (const term of terms) {
      const name = term.map((j) => variables[j].name).join(":");
      const advice =
        'Name it once: the controls stand before the first "|", and serve in both stages.';
      if (seen.has(name))
        throw formulaError(text, `${quote(name)} is both ${seen.get(name)} and ${role}. ${advice}`);
      seen.set(name, role);
    }
  }
}

/**
 * Parses a formula in the notation of R and fixest. `others` lists the columns that `.` stands for.
 *
 * @example
 * parseFormula("exam ~ gpa * track + I(age^2) | school^year").inputs;
 * parseFormula("math ~ gender | school | small ~ assigned").instruments;
 */
export function parseFormula(text: string, others: readonly string[] = []): Formula {
  if (typeof text !== "string") {
    const message = `A formula is text such as "exam ~ gpa + track", but got ${typeof text}.`;
    throw new AdmError("invalid-formula", message);
  }
  const sides = operands(parseSyntax(text), "~");
  if (sides.length < 2 || sides.length > 3)
    throw formulaError(text, 'it needs one "~", as in "exam ~ gpa".');
  checkExpression(sides[0], text);
  const parts = operands(sides[1], "|");
  const isInstrumented = sides.length === 3;
  if (isInstrumented && (parts.length < 2 || operands(sides[2], "|").length > 1))
    throw formulaError(text, `it needs one "~", or instruments at its end: ${WITH_INSTRUMENTS}.`);
  const instrumented = isInstrumented ? parts.pop() : undefined;
  const [slopes, absorbed, extra] = parts;
  if (extra) {
    const advice = `Join fixed effects with "+", and write instruments as in ${WITH_INSTRUMENTS}.`;
    throw formulaError(text, `it has two "|". ${advice}`);
  }
  const { effects, declaredEffects } = effectsOf(absorbed, text);

  const expansion = new Expansion(text, others);
  const first = instrumented ? expansion.terms(instrumented) : [];
  const controls = expansion.terms(slopes);
  const last = instrumented ? expansion.terms(sides[2]) : [];
  if (instrumented) checkInstruments(text, expansion, first, controls, last);
  const { marked, ...own } = gatherTerms(expansion, [...first, ...controls], first);
  const stage = gatherTerms(expansion, [...controls, ...last], last);
  return {
    text,
    outcome: { name: nameOf(sides[0]), expression: sides[0], role: "plain" },
    intercept: expansion.intercept,
    ...own,
    effects,
    declaredEffects,
    inputs: [...new Set([...own.inputs, ...effects.flat()])],
    instruments: instrumented && {
      variables: stage.variables,
      terms: stage.terms,
      inputs: stage.inputs,
      instrumented: marked,
      excluded: stage.marked,
    },
    dotted: expansion.dotted,
  };
}
