import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import { suggest } from "../errors/suggest";
import type { Support } from "../interfaces/model";
import { sum, tally } from "../numeric/moments";
import { type NumberColumn, takeColumn, type TextColumn } from "../table/column";
import type { Data } from "../table/data";
import { numbersOf } from "../table/roles";
import type { Table } from "../table/table";
import { type Block, type FactorValues, INTERCEPT, layOut, type Variable } from "./blocks";
import { selectLevels } from "./categories";
import type { EncodedRows, Encoding } from "./encoding";
import { labelTest } from "./expression";
import { type Frame, type FrameOptions, readFrame } from "./frame";
import { describeLeftOut, type LeftOut } from "./left-out";
import type { FormulaVariable } from "./parse-formula";
import { applyPolynomial, fitPolynomial } from "./polynomial";
import { roundOutward } from "./ranges";
import {
  cappedCounts,
  FEWEST_PEOPLE,
  findRareLevels,
  joinRareLevels,
  type RareLevels,
} from "./rare-levels";
import { formulaError, type Syntax } from "./syntax";

/** Options of {@link buildDesign}. */
export interface DesignOptions extends FrameOptions {
  /** Leaves out more rows, through `frame.omissions`, before the levels are fixed. */
  readonly prune?: (frame: Frame) => void;
}

/** A formula over the rows that can be used. Its arrays may be the caller's: never write to them. */
export interface Design extends EncodedRows {
  /** The data, with all its rows. */
  readonly table: Table;
  /** For each row of the design, its position in `table`. */
  readonly rows: Int32Array;
  readonly leftOut: LeftOut;
  readonly y: Float64Array;
  /** All positive. */
  readonly weights?: Float64Array;
  /** The columns asked for as `groups`, in that order. */
  readonly groups: readonly FactorValues[];
  readonly encoding: Encoding;
  /** The controls and the instruments, where the formula has any. */
  readonly firstStage?: FirstStageRows;
}

/** The columns of a first stage. */
export interface FirstStageRows extends EncodedRows {
  /** The positions of the instruments among its `terms`. */
  readonly excluded: readonly number[];
  /** The positions of the instrumented terms among the design's own `terms`. */
  readonly instrumented: readonly number[];
  /** What rests on too few rows in it. */
  readonly rare?: RareLevels;
}

/** Restricts the columns of a frame to the rows in use. */
class UsedRows {
  readonly weights?: Float64Array;
  readonly people?: Int32Array;
  private readonly taken = new Map<Float64Array, Float64Array>();
  private readonly factors = new Map<TextColumn, FactorValues>();

  constructor(
    private readonly frame: Frame,
    private readonly rows: Int32Array,
  ) {
    const { people } = frame;
    this.people = people && rows.map((row) => people[row]);
    this.weights = frame.weights && this.numbers(frame.weights);
  }

  numbers(values: Float64Array): Float64Array {
    if (values.length === this.rows.length) return values;
    if (!this.taken.has(values)) {
      const column = takeColumn({ kind: "number", values }, this.rows) as NumberColumn;
      this.taken.set(values, column.values as Float64Array);
    }
    return this.taken.get(values) as Float64Array;
  }

  factor(name: string, whole: TextColumn, baseline?: string): FactorValues {
    const known = baseline === undefined && this.factors.get(whole);
    if (known) return { ...known, name };
    const { rows, weights } = this;
    const column =
      whole.codes.length === rows.length ? whole : (takeColumn(whole, rows) as TextColumn);
    const totals = tally(column.codes, column.labels.length, weights);
    const order = [...totals.keys()].filter((code) => totals[code] > 0);
    if (baseline !== undefined) {
      const levels = order.map((code) => column.labels[code]);
      if (!levels.includes(baseline)) {
        const message = `no row in use has ${quote(baseline)} as its ${name}. ${suggest(baseline, levels)}`;
        throw formulaError(this.frame.formula.text, message);
      }
      order.unshift(...order.splice(levels.indexOf(baseline), 1));
    }
    const unchanged = order.length === totals.length && baseline === undefined;
    const { codes, labels } = unchanged ? column : selectLevels(column, order);
    const total = sum(totals);
    const shares = new Float64Array(order).map((code) => totals[code] / total);
    const factor: FactorValues = { kind: "factor", name, codes, levels: labels, shares };
    if (baseline === undefined) this.factors.set(whole, factor);
    return factor;
  }

  /** A variable in the rows in use, and what it takes to compute the same for new rows. */
  variable(
    variable: FormulaVariable,
    whole: Float64Array | TextColumn,
  ): { variable: Variable; learned: Encoding["variables"][number] } {
    const { name, baseline } = variable;
    if ("codes" in whole) {
      const factor = this.factor(name, whole, baseline);
      return { variable: factor, learned: { levels: factor.levels, shares: factor.shares } };
    }
    const raw = this.numbers(whole);
    const constants = fitPolynomial(raw, variable);
    const values = applyPolynomial(raw, constants);
    return { variable: { kind: "number", name, values }, learned: { constants } };
  }

  category(name: string): FactorValues {
    return this.factor(name, this.frame.categories.of(name));
  }
}

function comparedColumns(node: Syntax): string[] {
  const test = labelTest(node);
  return test ? [test.column] : node.kind === "call" ? node.args.flatMap(comparedColumns) : [];
}

/** A category's levels, less the rare ones that the model has no effect for and so need not name. */
function levelsToName(
  { codes, levels }: FactorValues,
  fitted: readonly FactorValues[],
  people?: Int32Array,
): string[] {
  const counts = cappedCounts(codes, levels.length, people);
  if (counts.every((count) => count === FEWEST_PEOPLE)) return [...levels];
  const named = new Set(fitted.flatMap((each) => each.levels));
  return levels.filter((level, code) => counts[code] === FEWEST_PEOPLE || named.has(level));
}

function supportOf(frame: Frame, used: UsedRows, factors: readonly FactorValues[]): Support {
  const { table, formula, variables, ranges } = frame;
  const categorical = new Set(formula.effects.flat());
  formula.variables.forEach(({ expression }, j) => {
    if (expression.kind === "name" && "codes" in variables[j]) categorical.add(expression.text);
    for (const name of comparedColumns(expression)) categorical.add(name);
  });
  const supportFor = (name: string): Support[string] => {
    const fitted = factors.filter((factor) => factor.name === name);
    if (categorical.has(name))
      return { levels: levelsToName(used.category(name), fitted, used.people) };
    const values = used.numbers(numbersOf(table, name));
    return roundOutward(values, ranges.of(values), used.people);
  };
  return Object.fromEntries(formula.inputs.map((name) => [name, supportFor(name)]));
}

/** The positions of the columns of the marked terms. */
function markedColumns(blocks: readonly Block[], marks: readonly boolean[]): number[] {
  return blocks
    .filter(({ name }) => name !== INTERCEPT)
    .flatMap(({ first, width }, at) =>
      marks[at] ? Array.from({ length: width }, (_, j) => first + j) : [],
    );
}

function firstStageOf(
  frame: Frame,
  used: UsedRows,
  second: Pick<EncodedRows, "variables" | "blocks" | "rowCount">,
): FirstStageRows | undefined {
  const { instruments } = frame.formula;
  if (!instruments) return undefined;
  const variables = instruments.variables.map(
    (variable, j) =>
      second.variables[frame.formula.variables.indexOf(variable)] ??
      used.variable(variable, frame.instruments[j]).variable,
  );
  const formula = { ...frame.formula, ...instruments };
  const layout = layOut(formula, variables, second.rowCount);
  return {
    formula,
    rowCount: second.rowCount,
    variables,
    ...layout,
    effects: [],
    excluded: markedColumns(layout.blocks, instruments.excluded),
    instrumented: markedColumns(second.blocks, instruments.instrumented),
    rare: findRareLevels(layout, instruments.terms, variables, [], used.people),
  };
}

/**
 * Builds the design of a formula. Rows that lack a value are left out and counted; a factor has the
 * levels of the remaining rows, and the first in sorted order is its baseline.
 *
 * @example
 * const design = buildDesign(data, "exam ~ gpa + track", { caller: "myFit", groups: ["school"] });
 * const coefficients = myKernel(denseColumns(design), design.y);
 * const predicted = linearPredictor(encodeRows(design.encoding, nextYear), coefficients);
 */
export function buildDesign(data: Data, text: string, options: DesignOptions): Design {
  const frame = readFrame(data, text, options);
  options.prune?.(frame);
  const { table, formula, others } = frame;
  const { rows, leftOut } = frame.omissions.split();
  if (rows.length === 0) {
    const message = `${options.caller}: no row is left to fit. ${describeLeftOut(leftOut)}`;
    throw new AdmError("invalid-data", message);
  }
  const used = new UsedRows(frame, rows);
  const fixed = formula.variables.map((variable, j) => used.variable(variable, frame.variables[j]));
  const variables = fixed.map(({ variable }) => variable);
  const effects = frame.effects.map((each, j) => used.factor(formula.effects[j].join("^"), each));
  const layout = layOut(formula, variables, rows.length);
  const firstStage = firstStageOf(frame, used, { variables, ...layout, rowCount: rows.length });
  const own = findRareLevels(layout, formula.terms, variables, effects, used.people);
  const rare = joinRareLevels(own, firstStage?.rare);
  const factors = [...variables.filter((each) => each.kind === "factor"), ...effects];
  return {
    table,
    formula,
    rows,
    rowCount: rows.length,
    leftOut,
    y: used.numbers(frame.y),
    weights: used.weights,
    variables,
    ...layout,
    effects,
    firstStage,
    groups: (options.groups ?? []).map((name) => used.category(name)),
    encoding: {
      formula: text,
      others,
      variables: fixed.map(({ learned }) => learned),
      effects: effects.map(({ levels, shares }) => ({ levels, shares })),
      support: supportOf(frame, used, factors),
      ...(rare && { rare }),
    },
  };
}
