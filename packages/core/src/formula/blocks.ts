import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import type { Formula } from "./parse-formula";
import { formulaError } from "./syntax";

/** The code of a level that training did not see, where there is no pooled level to take it. */
export const UNSEEN = -2;
/** The name of the constant term. */
export const INTERCEPT = "(Intercept)";
const MOST_COLUMNS = 500_000;

/** A factor, a fixed effect or a grouping, row by row. */
export interface FactorValues {
  readonly kind: "factor";
  readonly name: string;
  /** Positions in `levels`. New rows may also hold −1 for missing, and {@link UNSEEN}. */
  readonly codes: Int32Array;
  /** The baseline comes first. */
  readonly levels: readonly string[];
  /** Each level's share of the training rows, by weight. */
  readonly shares: Float64Array;
}

/** A variable of a formula, row by row. Trees split on these. */
export type Variable =
  { readonly kind: "number"; readonly name: string; readonly values: Float64Array } | FactorValues;

/**
 * The columns of one term, in which a row has at most one entry that is not 0: `values[row]` in
 * column `first + codes[row]`. Without `values` the entry is 1, and without `codes` the block is one
 * column. A row at a baseline has the code −1, and no entry.
 */
export interface Block {
  /** The term without levels, such as "gpa:track". */
  readonly name: string;
  readonly first: number;
  readonly width: number;
  readonly codes?: Int32Array;
  readonly values?: Float64Array;
  /** The factors in the term, and whether each loses its baseline (1) or not (0). */
  readonly factors: readonly { readonly factor: FactorValues; readonly skip: number }[];
}

function blockCodes(factors: Block["factors"], rowCount: number): Int32Array {
  const codes = new Int32Array(rowCount);
  let stride = 1;
  for (const { factor, skip } of factors) {
    for (let row = 0; row < rowCount; row++) {
      const level = factor.codes[row];
      if (level === UNSEEN || codes[row] === UNSEEN) codes[row] = UNSEEN;
      else if (level < skip) codes[row] = -1;
      else if (codes[row] >= 0) codes[row] += stride * (level - skip);
    }
    stride *= factor.levels.length - skip;
  }
  return codes;
}

/** Visits each column of a block with its share of a row that has unseen levels. */
export function spreadUnseen(
  { first, factors }: Block,
  row: number,
  visit: (column: number, share: number) => void,
): void {
  const walk = (at: number, column: number, stride: number, share: number): void => {
    if (at === factors.length) return visit(column, share);
    const { factor, skip } = factors[at];
    const next = stride * (factor.levels.length - skip);
    const own = factor.codes[row];
    if (own >= skip) walk(at + 1, column + stride * (own - skip), next, share);
    for (let level = skip; own === UNSEEN && level < factor.levels.length; level++)
      walk(at + 1, column + stride * (level - skip), next, share * factor.shares[level]);
  };
  walk(0, first, 1, 1);
}

/** The names of a term's columns; its first factor varies fastest, as in R. */
function columnNames(members: readonly Variable[], factors: Block["factors"]): string[] {
  let at = 0;
  return members
    .map((each) =>
      each.kind === "number"
        ? [each.name]
        : each.levels.slice(factors[at++].skip).map((level) => `${each.name}[${level}]`),
    )
    .reduce((names, parts) => parts.flatMap((part) => names.map((name) => `${name}:${part}`)));
}

/**
 * Lays out the columns of a formula's terms by R's rule: a factor loses its baseline in a term if
 * the rest of that term is in the model. Fixed effects take the intercept's place. With `named`, the
 * terms from an earlier call, the time does not grow with the levels.
 */
export function layOut(
  formula: Formula,
  variables: readonly Variable[],
  rowCount: number,
  named?: readonly string[],
): { terms: readonly string[]; blocks: Block[] } {
  const absorbs = formula.effects.length > 0;
  const intercept = formula.intercept && !absorbs;
  const terms = intercept ? [INTERCEPT] : [];
  const blocks: Block[] = intercept ? [{ name: INTERCEPT, first: 0, width: 1, factors: [] }] : [];
  let first = terms.length;
  const present = new Set(intercept || absorbs ? [""] : []);
  for (const term of formula.terms) {
    const members = term.map((j) => variables[j]);
    const name = members.map((each) => each.name).join(":");
    const factors = members.flatMap((factor, at) => {
      if (factor.kind === "number") return [];
      const rest = term.toSpliced(at, 1).join();
      const skip = present.has(rest) && factor.levels.length > 1 ? 1 : 0;
      return { factor, skip };
    });
    present.add(term.join());
    // The columns of a lone factor add up to the rest of its term.
    if (factors.length === 1)
      present.add(term.filter((j) => variables[j].kind === "number").join());
    const width = factors.reduce((n, { factor, skip }) => n * (factor.levels.length - skip), 1);
    if (first + width > MOST_COLUMNS) {
      const message = `With ${quote(name)} the formula has over ${MOST_COLUMNS} columns.`;
      throw new AdmError("limit-exceeded", message);
    }
    const numbers = members.flatMap((each) => (each.kind === "number" ? [each.values] : []));
    const values = numbers[0] && numbers.reduce((a, b) => a.map((value, row) => value * b[row]));
    const codes = factors.length > 0 ? blockCodes(factors, rowCount) : undefined;
    blocks.push({ name, first, width, codes, values, factors });
    first += width;
    if (!named) for (const column of columnNames(members, factors)) terms.push(column);
  }
  if (named) return { terms: named, blocks };
  const seen = new Set<string>();
  const twice = terms.find((term) => seen.size === seen.add(term).size);
  if (twice !== undefined) throw formulaError(formula.text, `it gives ${quote(twice)} twice.`);
  return { terms, blocks };
}
