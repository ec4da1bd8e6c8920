// Equality of ids and categories. Each label becomes a code, and the codes are compared.
import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import { isDate } from "../table/date-text";
import { Dictionary } from "../table/dictionary";
import { foldCategory, withoutPointZero } from "../table/label-text";
import { isMissingMark, readYesNo } from "../table/number-text";
import { columnOf } from "../table/table";
import { memoized } from "../execution/once";
import { type Bound, called } from "./bound";
import type { Expression, Refuse } from "./expression";
import type { RuleColumn } from "./rule-column";

type Literal = Extract<Expression, { kind: "text" | "number" }>;

/** The values that a side of a comparison may take, through `??` and conditions. */
function alternativesOf(node: Expression): readonly Expression[] {
  if (node.kind !== "call") return [node];
  if (node.operation === "coalesce") return node.args.flatMap(alternativesOf);
  return node.operation === "choose" ? node.args.slice(1).flatMap(alternativesOf) : [node];
}

function spellingOf(literal: Literal): string {
  return literal.kind === "text" ? literal.value : (literal.written ?? String(literal.value));
}

/** Two labels of a column of numbers that are one number, such as 1.1 and 1.10. */
function twoSpellings(column: RuleColumn): [string, string] | undefined {
  const stored = columnOf(column.at.source.table, column.at.name);
  if (stored.kind === "number" && !stored.places && !stored.written) return undefined;
  const seen = new Map<number, string>();
  for (const label of column.labels().labels.map(withoutPointZero)) {
    const other = seen.get(Number(label));
    if (other !== undefined && other !== label && !isMissingMark(label)) return [other, label];
    seen.set(Number(label), label);
  }
  return undefined;
}

/** Gives the labels of ids, or of categories, their codes. */
class Coding {
  private readonly dictionary = new Dictionary();
  readonly ofColumn = memoized((column: RuleColumn): Bound => {
    const { codes, labels } = column.labels();
    const shared = labels.map((label) => this.code(label));
    const values = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++)
      values[row] = codes[row] < 0 ? NaN : shared[codes[row]];
    return column.bound(values, '"none"');
  });

  constructor(readonly keyOf: (label: string) => string) {}

  code(label: string): number {
    return this.dictionary.code(this.keyOf(label));
  }
}

/** Decides which equalities are between labels, and binds their sides. */
export class Labels {
  private readonly categories = new Coding((label) => withoutPointZero(foldCategory(label)));
  private readonly ids = memoized((id: RuleColumn): Coding => {
    const { labels } = id.labels();
    const hasBoth = new Set(labels.map(withoutPointZero)).size < labels.length;
    return new Coding(hasBoth ? (label) => label : withoutPointZero);
  });

  constructor(
    private readonly columnOf: (node: Expression) => RuleColumn | undefined,
    private readonly condition: (node: Expression) => Bound,
    private readonly refuse: Refuse,
  ) {}

  /** The columns among the alternatives of some sides. */
  private columnsIn(sides: readonly Expression[]): RuleColumn[] {
    return sides
      .flatMap(alternativesOf)
      .flatMap((node) => this.columnOf(node.kind === "reading" ? node.of : node) ?? []);
  }

  /** Whether the sides compare as labels, and not as numbers, answers or dates. */
  apply(sides: readonly Expression[]): boolean {
    const values = sides.flatMap(alternativesOf);
    if (values.some((node) => node.kind === "reading" && node.as === "text")) return true;
    if (values.some((node) => node.kind === "call" || node.kind === "reading")) return false;
    const columns = this.columnsIn(sides);
    const roles = columns.map(({ role }) => role);
    if (roles.includes("id") || roles.includes("category")) return true;
    const isValue = (text: string): boolean =>
      roles.includes("date")
        ? isDate(text)
        : readYesNo(text) !== undefined && columns.length > 0 && columns.every(holdsAnswers);
    if (values.some((node) => node.kind === "text" && !isValue(node.value))) return true;
    if (columns.length < 2 || roles.some((role) => role !== "number")) return false;
    if (columns.every((column) => column.isStoredAsText && !holdsAnswers(column))) return true;
    for (const column of columns) {
      const both = twoSpellings(column);
      if (!both) continue;
      const [a, b] = columns.map(({ written }) => written);
      throw this.refuse(
        `${column.written} holds both ${both.join(" and ")}. Write text(${a}) == text(${b}) if these are two codes, or number(${a}) == number(${b}) if they are one number.`,
      );
    }
    return false;
  }

  /** The sides as codes, which are equal where the labels are. */
  bind(sides: readonly Expression[]): Bound[] {
    const columns = this.columnsIn(sides);
    const id = columns.find(({ role }) => role === "id");
    const coding = id ? this.ids(id) : this.categories;
    const reference = id ?? columns.at(-1);
    const across = sides.length > 1 && sides.every((side) => this.columnsIn([side]).length > 0);
    for (const column of across ? columns : [])
      if (reference && column !== reference) this.refuseNearMisses(column, reference, coding);

    const bindSide = (node: Expression, other: Expression | undefined): Bound => {
      if (node.kind === "reading") return bindSide(node.of, other);
      if (node.kind === "column") return coding.ofColumn(this.columnOf(node) as RuleColumn);
      if (node.kind !== "call") {
        const label = other ? this.labelMeant(node, other, coding) : spellingOf(node);
        return { kind: "number", value: coding.code(label), sources: [] };
      }
      const { operation, args } = node;
      if (operation !== "coalesce" && operation !== "choose")
        throw this.refuse("text can be compared only with a column or with other text.");
      const bound = args.map((arg, i) =>
        operation === "choose" && i === 0 ? this.condition(arg) : bindSide(arg, undefined),
      );
      return called(operation, bound);
    };
    return sides.map((side, i) => bindSide(side, sides[1 - i]));
  }

  /** A code in another letter case, or without its leading zeros, would silently match nothing. */
  private refuseNearMisses(column: RuleColumn, other: RuleColumn, { keyOf }: Coding): void {
    const known = new Set(other.labels().labels.map(keyOf));
    const unknown = column.labels().labels.filter((label) => !known.has(keyOf(label)));
    if (unknown.length === 0) return;
    const loosely = (label: string): string => foldCategory(label).replace(/^0+(?=\d+$)/, "");
    const alike = new Map(other.labels().labels.map((label) => [loosely(label), label]));
    const near = unknown.find((label) => alike.has(loosely(label)));
    if (near === undefined) return;
    throw this.refuse(
      `${column.written} holds ${quote(near)}, but ${other.written} holds ${quote(alike.get(loosely(near)))}. Spell them alike.`,
    );
  }

  /** The label of the other side that a literal means. A misspelt one would silently match nobody. */
  private labelMeant(literal: Literal, other: Expression, { keyOf }: Coding): string {
    const label = spellingOf(literal);
    if (label.trim() === "") throw this.refuse("to test for a blank, write isBlank(column).");
    const columns = this.columnsIn([other]);
    const known = columns.flatMap((column) => column.labels().labels);
    if (known.length === 0) return label;
    for (const node of alternativesOf(other))
      if (node.kind === "text" || node.kind === "number") known.push(spellingOf(node));
    const key = keyOf(label);
    if (known.includes(label) || known.some((each) => keyOf(each) === key)) return label;
    const alike = known.filter((each) => foldCategory(each) === foldCategory(label));
    if (alike.length === 1) return alike[0];
    const sameNumber = known.filter((each) => Number(each) === Number(label));
    if (literal.kind === "number" && literal.written) {
      // The number 3 finds the code 03, unless that is an id.
      const mostAlike = columns.some(({ role }) => role === "id") ? 0 : 1;
      if (sameNumber.length <= mostAlike) return sameNumber[0] ?? label;
    }
    const hint = suggest(sameNumber[0] ?? label, known);
    throw this.refuse(`column ${quote(columns[0].at.name)} never holds ${quote(label)}. ${hint}`);
  }
}

/** Whether a column holds only yes and no, in words or as 1 and 0. */
function holdsAnswers(column: RuleColumn): boolean {
  const isAnswer = (label: string): boolean => /^(true|false|[01])$/i.test(label);
  return column.role === "yesNo" || column.labels().labels.map(withoutPointZero).every(isAnswer);
}
