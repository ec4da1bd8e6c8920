import type { Data, FitOptions, Learner, Model, Reference, Saved, Support } from "@adm/core";
import { plural, Printable, save } from "@adm/core/authoring";
import {
  denseColumns,
  describeLeftOut,
  type Design,
  encodeRows,
  type Encoding,
  type LeftOut,
  leftOutCounts,
  parseFormula,
} from "@adm/core/formula";
import { outcomeName } from "./read-counts";
import type { Whitened } from "./whiten";

export const FORMAT_VERSION = 1;
export const TASKS = "@adm/quantile-counts/tasks";

/** The kinds of saved model, which also name the ways to refit. */
export type Kind =
  "quantile-regression" | "count-quantiles" | "hurdle-quantiles" | "binomial-mixture";

/** A call without its data, as plain values. */
export interface Specification {
  readonly kind: Kind;
  readonly formula: string;
  readonly options: object;
}

/** Fits a specification to other rows. */
export type Refit<Fit> = (
  data: Data,
  formula: string,
  options: object,
  refit: FitOptions,
) => Fit | Promise<Fit>;

export function learnerOf<Fit extends Model>(
  specification: Specification,
  refit: Refit<Fit>,
): Learner<Fit> {
  return {
    fit: (data, options = {}) => refit(data, specification.formula, specification.options, options),
    reference: { module: TASKS, export: "reviveLearner", input: { specification } },
  };
}

/** The columns of a fit, and the rows that it used. */
export interface Layout {
  readonly encoding: Encoding;
  readonly terms: readonly string[];
  readonly collinear: readonly string[];
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  /** Columns that predictions read beside the formula's. */
  readonly otherInputs?: readonly string[];
}

export function layoutOf(
  { encoding, rowCount, leftOut }: Design,
  { terms, collinear }: Whitened,
): Layout {
  return { encoding, terms, collinear, rowCount, leftOut };
}

/** A layout without the numbers of the rows left out. */
export function savedLayout(layout: Layout): Layout {
  return { ...layout, leftOut: leftOutCounts(layout.leftOut) };
}

/** Calls `visit` with each complete row's values of the terms, in a buffer that the next call overwrites. */
export function visitRows<Out>(
  { encoding, terms }: Pick<Layout, "encoding" | "terms">,
  data: Data,
  allocate: (rowCount: number) => Out,
  visit: (x: Float64Array, row: number, out: Out) => void,
): Out {
  const encoded = encodeRows(encoding, data);
  const all = denseColumns(encoded);
  const columns = terms.map((term) => all[encoded.terms.indexOf(term)]);
  const x = new Float64Array(terms.length);
  const out = allocate(encoded.rowCount);
  for (let row = 0; row < encoded.rowCount; row++) {
    if (encoded.missing[row]) continue;
    for (let j = 0; j < x.length; j++) x[j] = columns[j][row];
    visit(x, row, out);
  }
  return out;
}

/** A column in which every value is missing. */
export function missingColumn(rowCount: number): Float64Array {
  return new Float64Array(rowCount).fill(NaN);
}

/** What the models of this package share: their columns, their rows, saving and refitting. */
export abstract class FormulaModel extends Printable implements Model {
  /** Which function made it. */
  abstract readonly kind: Kind;
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  /** The terms that were estimated. */
  readonly terms: readonly string[];
  /** The terms that were dropped because earlier ones determine them. */
  readonly collinear: readonly string[];
  /** How many rows the fit used. */
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  readonly #specification: Specification;
  readonly #refit: Refit<FormulaModel>;

  constructor(specification: Specification, layout: Layout, refit: Refit<FormulaModel>) {
    super();
    const formula = parseFormula(layout.encoding.formula, layout.encoding.others);
    this.outcome = outcomeName(formula);
    this.inputs = [...new Set([...formula.inputs, ...(layout.otherInputs ?? [])])];
    this.support = layout.encoding.support;
    this.terms = layout.terms;
    this.collinear = layout.collinear;
    this.rowCount = layout.rowCount;
    this.leftOut = layout.leftOut;
    this.#specification = specification;
    this.#refit = refit;
  }

  abstract predict(data: Data): Float64Array;

  /** What a reader of the estimates must know, in sentences. Printing shows them. */
  abstract get notes(): readonly string[];

  /** What `toJSON` saves beside the specification. */
  protected abstract content(): object;

  get formula(): string {
    return this.#specification.formula;
  }

  /** Fits the same formula and options to other rows. */
  get learner(): Learner<this> {
    return learnerOf(this.#specification, this.#refit) as Learner<this>;
  }

  get reference(): Reference {
    return { module: TASKS, export: "reviveModel", input: { saved: this.toJSON() } };
  }

  /** The model as plain JSON, which `loadCountModel` opens. It holds no row of the data. */
  toJSON(): Saved {
    const { kind, formula, options } = this.#specification;
    return save(kind, FORMAT_VERSION, { formula, options, ...this.content() });
  }

  /** The printed form: a title, the body, then what was left out and the notes. */
  protected describe(title: string, facts: string, ...body: string[]): string {
    const dropped =
      this.collinear.length > 0 ? `Dropped as collinear: ${this.collinear.join(", ")}.` : "";
    const head = `${title}: ${this.formula}\n${plural(this.rowCount, "row")}; ${facts}`;
    const foot = [describeLeftOut(this.leftOut), dropped, ...this.notes].filter(Boolean).join("\n");
    return [head, ...body, foot].filter(Boolean).join("\n\n");
  }
}
