import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { finiteNumber } from "../errors/checked";
import type { Support } from "../interfaces/model";
import { gatherInto, type TextColumn } from "../table/column";
import { type Data, toTable } from "../table/data";
import { Table } from "../table/table";
import { type Block, type FactorValues, layOut, UNSEEN, type Variable } from "./blocks";
import { Categories } from "./categories";
import { evaluate } from "./expression";

import { type Formula, type FormulaVariable, parseFormula } from "./parse-formula";
import { applyPolynomial } from "./polynomial";
import { POOLED } from "./pooling";
import { Ranges } from "./ranges";
import type { RareLevels } from "./rare-levels";

type Levels = Pick<FactorValues, "levels" | "shares">;

/** What training fixed about a formula's columns. It is plain data, to save with a model. */
export interface Encoding {
  readonly formula: string;
  /** The columns that `.` stands for. */
  readonly others: readonly string[];
  /** For each variable, its levels or the constants of its `scale` or `poly`. */
  readonly variables: readonly (Levels | { readonly constants: readonly number[] })[];
  readonly effects: readonly Levels[];
  readonly support: Support;
  /** What rests on too few rows to be shown or saved, if anything does. */
  readonly rare?: RareLevels;
}

/** A design matrix in sparse form. */
export interface EncodedRows {
  readonly formula: Formula;
  readonly rowCount: number;
  /** The name of each column, "(Intercept)" first if there is one. */
  readonly terms: readonly string[];
  readonly variables: readonly Variable[];
  /** The columns, a block for each term, the intercept among them. */
  readonly blocks: readonly Block[];
  readonly effects: readonly FactorValues[];
  /** 1 for a new row that lacks an input. The rows of a training design lack none. */
  readonly missing?: Uint8Array;
}

/** The rows of new data whose level of one factor or fixed effect has no effect of its own. */
export interface UnseenLevels {
  readonly name: string;
  /** What they get in its place. */
  readonly effect: "pooled" | "average";
  readonly levels: readonly string[];
  /** Their positions in the data, from 0. */
  readonly rows: readonly number[];
}

/** New rows in the columns of a training design. */
export interface NewRows extends EncodedRows {
  readonly table: Table;
  readonly missing: Uint8Array;
  readonly unseen: readonly UnseenLevels[];
}

/** What every call of `encodeRows` with one encoding would otherwise work out again. */
interface Prepared {
  readonly formula: Formula;
  readonly positions: Map<Levels, Map<string, number>>;
  terms?: readonly string[];
}

const prepared = /* @__PURE__ */ new WeakMap<Encoding, Prepared>();

/** A whole number that pandas wrote as `12.0` is the level `12`, and the other way round. */
function positionOf(label: string, positions: ReadonlyMap<string, number>): number {
  const own = positions.get(label);
  if (own !== undefined) return own;
  const [, whole] = /^(-?\d+)(?:[.,]0)?$/.exec(label) ?? [];
  if (whole === undefined) return -1;
  return positions.get(whole) ?? positions.get(`${whole}.0`) ?? -1;
}

function matchLevels(
  name: string,
  column: TextColumn,
  known: Levels,
  found: { missing: Uint8Array; unseen: UnseenLevels[] },
  cache: Prepared["positions"],
): FactorValues {
  const { levels, shares } = known;
  const positions = cache.get(known) ?? new Map(levels.map((level, code) => [level, code]));
  cache.set(known, positions);
  const recoding = Int32Array.from(column.labels, (label) => positionOf(label, positions));
  const codes = gatherInto(recoding, column.codes, new Int32Array(column.codes.length), -1);
  const pooled = positions.get(POOLED) ?? -1;
  const rows: number[] = [];
  for (let row = codes.indexOf(-1); row >= 0; row = codes.indexOf(-1, row + 1)) {
    if (column.codes[row] < 0) found.missing[row] = 1;
    else {
      codes[row] = pooled < 0 ? UNSEEN : pooled;
      rows.push(row);
    }
  }
  const labels = [...new Set(rows.map((row) => column.labels[column.codes[row]]))];
  const effect = pooled < 0 ? "average" : "pooled";
  if (rows.length > 0) found.unseen.push({ name, effect, levels: labels, rows });
  return { kind: "factor", name, codes, levels, shares };
}

function emptyTable(names: readonly string[]): Table {
  return new Table(names.map((name) => [name, { kind: "number", values: new Float64Array(0) }]));
}

/** Encodes every row of new data with the levels and transformations of training. */
export function encodeRows(encoding: Encoding, data: Data): NewRows {
  const ready: Prepared = prepared.get(encoding) ?? {
    formula: parseFormula(encoding.formula, encoding.others),
    positions: new Map(),
  };
  prepared.set(encoding, ready);
  const { formula, positions } = ready;
  const table =
    Array.isArray(data) && data.length === 0
      ? emptyTable(formula.inputs)
      : toTable(data, { only: formula.inputs });
  // Row objects may have no column at all when the formula reads none.
  const rowCount = Array.isArray(data) ? data.length : table.rowCount;
  const categories = new Categories(table);
  const found = { missing: new Uint8Array(rowCount), unseen: [] };
  const variables = formula.variables.map(({ name, expression }, j): Variable => {
    const known = encoding.variables[j];
    if ("levels" in known)
      return matchLevels(name, categories.computed(expression), known, found, positions);
    const values = applyPolynomial(evaluate(expression, table), known.constants);
    if (!new Ranges().allFinite(values))
      for (let row = 0; row < rowCount; row++)
        if (!Number.isFinite(values[row])) found.missing[row] = 1;
    return { kind: "number", name, values };
  });
  const effects = formula.effects.map((columns, j) =>
    matchLevels(
      columns.join("^"),
      categories.crossed(columns),
      encoding.effects[j],
      found,
      positions,
    ),
  );
  const layout = layOut(formula, variables, rowCount, ready.terms);
  ready.terms = layout.terms;
  return { table, formula, rowCount, variables, effects, ...layout, ...found };
}

function isCoherent(encoding: Encoding): boolean {
  try {
    const { variables, effects } = parseFormula(encoding.formula, encoding.others);
    if (variables.length !== encoding.variables.length) return false;
    const fits = ({ role, degree = 1 }: FormulaVariable, j: number): boolean => {
      const known = encoding.variables[j];
      if ("levels" in known) return role === "plain" || role === "factor";
      const isFitted = role === "scale" || role === "poly";
      return role !== "factor" && known.constants.length === (isFitted ? 2 * degree : 0);
    };
    const isCovered = (name: string, known: Encoding["variables"][number]): boolean => {
      const support = Object.hasOwn(encoding.support, name) ? encoding.support[name] : undefined;
      if (!support || !("levels" in support) || !("levels" in known)) return true;
      const listed = new Set([POOLED, ...support.levels]);
      return known.levels.every((level) => listed.has(level));
    };
    if (!variables.every(fits) || effects.length !== encoding.effects.length) return false;
    if (!variables.every(({ name }, j) => isCovered(name, encoding.variables[j]))) return false;
    if (!effects.every((names, j) => isCovered(names.join("^"), encoding.effects[j]))) return false;
    return encodeRows(encoding, []).rowCount === 0;
  } catch (error) {
    if (error instanceof AdmError) return false;
    throw error;
  }
}

/** The schema of a saved {@link Encoding}. `encodeRows(encoding, []).terms` then gives its columns. */
export function encodingSchema(): v.GenericSchema<Encoding> {
  const labels = v.array(v.string());
  const levels = v.pipe(
    v.object({ levels: v.pipe(labels, v.minLength(1)), shares: v.instance(Float64Array) }),
    v.check((each) => each.levels.length === each.shares.length, "each level needs one share."),
  );
  const range = v.object({ min: v.number(), max: v.number() });
  const encoding = v.object({
    formula: v.string(),
    others: labels,
    variables: v.array(v.union([levels, v.object({ constants: v.array(finiteNumber()) })])),
    effects: v.array(levels),
    support: v.record(v.string(), v.union([range, v.object({ levels: labels })])),
    rare: v.optional(v.object({ names: labels, terms: labels })),
  });
  return v.pipe(
    encoding as v.GenericSchema<Encoding>,
    v.check(isCoherent, "it does not fit its formula."),
  );
}
