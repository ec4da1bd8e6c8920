import {
  AdmError,
  type ColumnName,
  type Data,
  type RegressionSummary,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  labelColumn,
  numberColumn,
  oneOrMany,
  optionsSchema,
  plural,
  quote,
  suggest,
} from "@adm/core/authoring";
import {
  columnsIn,
  describeLeftOut,
  encodeRows,
  type FormulaVariable,
  type LeftOut,
  linearPredictor,
  type NewRows,
  Omissions,
  type Syntax,
  transposedProduct,
} from "@adm/core/formula";
import { type EstimateParts, ParametricEstimates, slopesFor } from "@adm/core/model";
import { addScaled, logistic, sandwich, standardDeviation, sum } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "../preparation/measurements";
import type { RegressionFit } from "./regression-fit";

const CALLER = "marginalEffects";
/** Near the cube root of the precision, where a central difference errs least. */
const STEP = 6e-6;
const JUMPS = /^([<>=!&|]|floor|ceiling|round)/;

/** Options of {@link marginalEffects}. */
export interface MarginalEffectsOptions<Name extends string = string> {
  /** The inputs whose effects to give; all by default. */
  readonly inputs?: Name | readonly Name[];
  /** A column of weights for the average; the fit's own by default. */
  readonly weights?: Name;
}

/** Average marginal effects. Their `coefficients` are on the outcome's scale, and for a logit are changes in a probability. */
export class MarginalEffects extends ParametricEstimates implements RegressionSummary {
  readonly outcome: string;
  readonly errors: string;
  readonly notes: readonly string[];
  readonly #formula: string;

  /** @internal */
  constructor(
    parts: EstimateParts,
    fit: RegressionFit,
    /** The number of rows averaged over. */
    readonly rowCount: number,
    /** The rows of the data that lack an input or a weight. */
    readonly leftOut: LeftOut,
  ) {
    super({ ...parts, withheld: parts.terms.filter((term) => fit.withheld.includes(term)) });
    this.outcome = fit.outcome;
    this.errors = fit.errors;
    this.notes = fit.notes;
    this.#formula = fit.formula;
  }

  override toString(): string {
    const head = `Average marginal effects: ${this.#formula}\n${plural(this.rowCount, "row")}; standard errors ${this.errors}`;
    const foot = [describeLeftOut(this.leftOut), ...this.notes].filter(Boolean).join("\n");
    return [head, super.toString(), foot].filter(Boolean).join("\n\n");
  }
}

/** An effect is the change in the prediction from one value of an input to another, over `span`. */
interface Contrast {
  readonly term: string;
  readonly input: string;
  readonly from: Float64Array | string;
  readonly to: Float64Array | string;
  readonly span?: Float64Array;
}

function jumpsWith(input: string, { expression, role }: FormulaVariable): boolean {
  const jumps = (node: Syntax): boolean =>
    node.kind === "call" &&
    columnsIn(node).has(input) &&
    (JUMPS.test(node.name) || node.args.some(jumps));
  return jumps(expression) || (role === "factor" && columnsIn(expression).has(input));
}

function contrastsOf(fit: RegressionFit, rows: NewRows, input: string): Contrast[] {
  const support = fit.support[input];
  if ("levels" in support) {
    const factor = rows.variables.find(({ name }) => name === input);
    const [from, ...others] = factor?.kind === "factor" ? factor.levels : support.levels;
    return others.map((to) => ({ term: `${input}[${to}]`, input, from, to }));
  }
  const x = measurementsOf(rows.table, input);
  const isBinary =
    support.min > -0.5 && support.max < 1.5 && x.every((value) => !value || value === 1);
  if (isBinary) return [{ term: input, input, from: x.map(() => 0), to: x.map(() => 1) }];
  const jump = rows.formula.variables.find((variable) => jumpsWith(input, variable));
  if (jump) {
    const advice = `Make ${jump.name} a column of its own, or leave ${quote(input)} out of "inputs".`;
    throw new AdmError(
      "invalid-option",
      `${CALLER}: ${jump.name} jumps, so ${quote(input)} has no derivative. ${advice}`,
    );
  }
  // A step in proportion to a small value stays within the range of log(x).
  const spread = standardDeviation(x.filter(Number.isFinite)) || support.max - support.min || 1;
  const step = (value: number): number =>
    STEP * Math.max(Math.min(spread, Math.abs(value)), spread / 1000);
  const [from, to] = [-1, 1].map((sign) => x.map((value) => value + sign * step(value)));
  return [{ term: input, input, from, to, span: to.map((value, row) => value - from[row]) }];
}

/** Each row's share of the average, which is 0 for a row left out. */
function sharesOf(
  { table, missing }: NewRows,
  weights: string | undefined,
): { shares: Float64Array; leftOut: LeftOut } {
  const given = weights === undefined ? undefined : measurementsOf(table, weights, 0);
  const omissions = new Omissions(missing.length);
  for (let row = 0; row < missing.length; row++) {
    if (missing[row]) omissions.add(row, "missing an input");
    else if (given && !(given[row] > 0))
      omissions.add(row, given[row] === 0 ? "zero weight" : "missing weight");
  }
  const sizes = Float64Array.from(omissions.marks, (mark, row) => (mark ? 0 : (given?.[row] ?? 1)));
  const total = sum(sizes);
  const { leftOut } = omissions.split();
  if (total > 0) return { shares: sizes.map((size) => size / total), leftOut };
  throw new AdmError(
    "invalid-data",
    `${CALLER}: no row is left to average over. ${describeLeftOut(leftOut)}`.trimEnd(),
  );
}

/** One effect, and its gradient in the coefficients of all the formula's columns. */
function averageChange(
  fit: RegressionFit,
  table: Table,
  shares: Float64Array,
  { input, from, to, span }: Contrast,
): { estimate: number; gradient: Float64Array } {
  const [before, after] = [from, to].map((value) => {
    const column =
      typeof value === "string"
        ? labelColumn(new Int32Array(table.rowCount), [value])
        : numberColumn(value);
    const rows = encodeRows(fit.encoding, new Table(new Map(table.columns).set(input, column)));
    const predicted = linearPredictor(rows, slopesFor(rows.terms, fit.coefficients));
    const factors = new Float64Array(predicted.length);
    for (let row = 0; row < predicted.length; row++) {
      if (shares[row] === 0) continue;
      factors[row] = span ? shares[row] / span[row] : shares[row];
      if (fit.kind !== "logit") continue;
      predicted[row] = logistic(predicted[row]);
      factors[row] *= predicted[row] * (1 - predicted[row]);
    }
    return { predicted, gradient: transposedProduct(rows, factors) };
  });
  let estimate = 0;
  for (let row = 0; row < shares.length; row++) {
    const change = after.predicted[row] - before.predicted[row];
    if (shares[row] > 0) estimate += (shares[row] * change) / (span ? span[row] : 1);
  }
  if (Number.isNaN(estimate)) {
    const message = `${CALLER}: a term has no finite value once ${quote(input)} moves in some row.`;
    throw new AdmError("invalid-data", message);
  }
  addScaled(after.gradient, before.gradient, -1);
  return { estimate, gradient: after.gradient };
}

function checkFit(fit: RegressionFit): void {
  if (typeof (fit as Partial<RegressionFit> | undefined)?.fixedEffects !== "function")
    throw new AdmError("invalid-option", `${CALLER}: expected a fit of logit or ols.`);
  if (fit.kind !== "logit" || fit.absorbed.length === 0) return;
  const cause = "the errors would leave out the uncertainty of the absorbed effects";
  const advice = `Write + factor(${fit.absorbed[0].name}) among the terms.`;
  throw new AdmError("invalid-option", `${CALLER}: ${cause}. ${advice}`);
}

/**
 * The average effect of each input on a logit's probability, or on a linear fit's prediction, with errors
 * by the delta method. For a measurement it is the derivative, for a 0/1 column the change from 0 to 1, and
 * for a category the change from its baseline. An input moves all its terms, so squares and interactions count.
 *
 * @example
 * marginalEffects(logit(pupils, "passed ~ gpa * track"), pupils).coefficients.gpa;
 */
export function marginalEffects<D extends Data>(
  fit: RegressionFit,
  data: D,
  options: MarginalEffectsOptions<ColumnName<D>> = {},
): MarginalEffects {
  checkFit(fit);
  const known = encodeRows(fit.encoding, []).formula.variables.flatMap(({ expression }) => [
    ...columnsIn(expression),
  ]);
  const schema = optionsSchema({
    inputs: v.optional(oneOrMany(v.string()), known),
    weights: v.optional(v.string()),
  });
  const { inputs, weights = fit.weights } = checked(schema, options, CALLER);
  const unknown = inputs.find((input) => !known.includes(input));
  if (unknown !== undefined)
    throw new AdmError(
      "invalid-option",
      `${CALLER}: no term reads ${quote(unknown)}. ${suggest(unknown, known)}`,
    );
  const table = toTable(data, {
    only: [...fit.inputs, ...(weights === undefined ? [] : [weights])],
  });
  const rows = encodeRows(fit.encoding, table);
  const { shares, leftOut } = sharesOf(rows, weights);
  const contrasts = [...new Set(inputs)].flatMap((input) => contrastsOf(fit, rows, input));
  const effects = contrasts.map((contrast) => averageChange(fit, table, shares, contrast));
  const kept = fit.terms.map((term) => rows.terms.indexOf(term));
  const jacobian = Float64Array.from(
    effects.flatMap(({ gradient }) => kept.map((j) => gradient[j])),
  );
  const parts = {
    terms: contrasts.map(({ term }) => term),
    estimates: Float64Array.from(effects, ({ estimate }) => estimate),
    covariance: sandwich(jacobian, fit.covariance, kept.length),
    degreesOfFreedom: fit.degreesOfFreedom,
  };
  return new MarginalEffects(parts, fit, table.rowCount - leftOut.count, leftOut);
}
