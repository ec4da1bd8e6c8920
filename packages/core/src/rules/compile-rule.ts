import { AdmError } from "../errors/adm-error";
import { Faults, quote } from "../errors/faults";
import { rowNumber } from "../table/table";
import { bind } from "./bind";
import type { Bound } from "./bound";
import { blankInput, evaluateRows } from "./evaluate";
import type { ColumnReference, Expression } from "./expression";
import { NARROW_SPREAD, spreadOf, WIDEST_SPREAD } from "./false-ties";
import { parseRule } from "./parse-rule";
import type { RuleScope } from "./scope";

/** The most characters in a rule. */
const LONGEST_RULE = 20_000;
const MOST_EXPLAINED = 10;
const MOST_EXAMINED = 200;

/** A rule that is ready to run on tables. */
export interface Rule {
  /** The rule as it was typed. */
  readonly text: string;
  /** The columns that it names. */
  readonly columns: readonly ColumnReference[];
  /**
   * Its value in each row; a date is its days since 1970. Values that are equal in decimal arithmetic
   * are the same number, and a small term of a sum still sets apart the values that it changes.
   */
  evaluate(scope: RuleScope): Float64Array;
  /** 1 where it holds and 0 where it does not. */
  test(scope: RuleScope): Uint8Array;
}

/** Options of {@link compileRule}. */
export interface RuleOptions {
  /** What errors call the rule, such as `the score of policy "noExam"`. */
  readonly name?: string;
  /** The rule gives points, so `gpa + age > 21`, which is a test as a whole, is refused. */
  readonly isScore?: boolean;
}

function columnsOf(root: Expression): ColumnReference[] {
  const nodes = new Set([root]);
  const columns = new Map<string, ColumnReference>();
  for (const node of nodes) {
    if (node.kind === "call") for (const arg of node.args) nodes.add(arg);
    if (node.kind === "reading") nodes.add(node.of);
    if (node.kind === "column")
      columns.set(`${node.source}.${node.name}`, { source: node.source, name: node.name });
  }
  return [...columns.values()];
}

function rowsWithoutValue(values: Float64Array, where: Uint8Array | undefined): number[] {
  const rows: number[] = [];
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row]) || where?.[row] === 0) continue;
    rows.push(row);
    if (rows.length === MOST_EXAMINED) break;
  }
  return rows;
}

/** Throws for the first rows that need a value and have none, naming each blank cell once. */
function requireValues(
  values: Float64Array,
  bound: Bound,
  scope: RuleScope,
  subject: string,
): void {
  const faults = new Faults();
  const named = new Set<string>();
  for (const row of rowsWithoutValue(values, scope.where)) {
    if (faults.count === MOST_EXPLAINED) break;
    const who = scope.describeRow?.(row) ?? `row ${row + 1}`;
    const blank = blankInput(bound, row);
    if (!blank) {
      faults.add({ message: `${subject} has no finite value for ${who}. Does it divide by zero?` });
      continue;
    }
    const { source, name, filler } = blank;
    const index = source.rows?.[row] ?? row;
    const cell = JSON.stringify([source.name, name, index]);
    if (named.has(cell)) continue;
    named.add(cell);
    const message = `blank for ${who}, but ${subject} needs it. Fill it in, or say what to use, as in (${blank.written} ?? ${filler}).`;
    const place = index < 0 ? undefined : rowNumber(source.table, index);
    faults.add({ file: source.table.source.name, column: name, row: place, value: null, message });
  }
  faults.throwIfAny();
}

/**
 * Compiles a score or eligibility rule. mathjs parses the text, and its tree becomes operations on
 * columns; no code is generated, and only the listed functions can be called.
 *
 * @example
 * const rule = compileRule("0.6 * gpa + 0.4 * (exam ?? gpa)");
 * rule.evaluate({ rowCount: table.rowCount, sources: [{ name: "applicant", table }] });
 */
export function compileRule(text: string, { name, isScore }: RuleOptions = {}): Rule {
  const subject = name ? `${name} (${quote(text)})` : `the rule ${quote(text)}`;
  const refuse = (reason: string): Error =>
    new AdmError("invalid-rule", `In ${subject}: ${reason.trim()}`);
  if (typeof text !== "string" || text.trim() === "")
    throw refuse("a rule must be text, and not empty.");
  if (text.length > LONGEST_RULE) {
    throw new AdmError(
      "limit-exceeded",
      `In ${subject}: it has ${text.length} characters; the limit is ${LONGEST_RULE}.`,
    );
  }
  const expression = parseRule(text, refuse, isScore);

  const valuesOf = (scope: RuleScope, asCondition: boolean): Float64Array => {
    const bound = bind(expression, scope, refuse, asCondition);
    const spread = spreadOf(bound);
    if (spread > WIDEST_SPREAD)
      throw refuse(
        "one term of a sum is too small beside another to count. Put the lesser terms in `tieBreaks`.",
      );
    const values = evaluateRows(bound, scope.rowCount, !(spread <= NARROW_SPREAD));
    requireValues(values, bound, scope, subject);
    return values;
  };
  const evaluate = (scope: RuleScope): Float64Array => valuesOf(scope, false);
  const test = (scope: RuleScope): Uint8Array => {
    const values = valuesOf(scope, true);
    const holds = new Uint8Array(values.length);
    for (let row = 0; row < values.length; row++) holds[row] = values[row] ? 1 : 0;
    return holds;
  };
  return { text, columns: columnsOf(expression), evaluate, test };
}
