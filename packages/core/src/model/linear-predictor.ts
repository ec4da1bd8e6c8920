import * as v from "valibot";
import { finiteArray } from "../errors/checked";
import { visitRows } from "../formula/columns";
import { encodeRows, type Encoding, encodingSchema } from "../formula/encoding";
import { parseFormula } from "../formula/parse-formula";
import type { Model, Support } from "../interfaces/model";
import { dot } from "../numeric/matrix";
import type { SavedKind } from "../saving/loader";
import { restore, save, type Saved } from "../saving/saved";
import type { Data } from "../table/data";

const KIND = "linear-predictor";

/** Some of a formula's terms, and their coefficients. */
export interface Line {
  readonly encoding: Encoding;
  readonly terms: readonly string[];
  readonly estimates: Float64Array;
}

/**
 * A formula's terms times their coefficients, and no more. A model that is just this offers it as its
 * `line`, so that a file in which it is nested predicts even where its own package is not at hand.
 */
export class LinearPredictor implements Model {
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  readonly #parts: Line;

  constructor({ encoding, terms, estimates }: Line) {
    const formula = parseFormula(encoding.formula, encoding.others);
    this.outcome = formula.outcome.name;
    this.inputs = formula.inputs;
    this.support = encoding.support;
    this.#parts = { encoding, terms, estimates };
  }

  /** A line is its own. */
  get line(): this {
    return this;
  }

  predict(data: Data): Float64Array {
    const blank = (rowCount: number): Float64Array => new Float64Array(rowCount).fill(NaN);
    return visitRows(this.#parts, data, blank, (x, row, out) => {
      out[row] = dot(x, this.#parts.estimates);
    });
  }

  /** The line as plain JSON. The model that it comes from decides whether it may be saved. */
  toJSON(): Saved {
    return save(KIND, 1, this.#parts);
  }
}

/** The coefficient of each of a design's terms, with 0 for one that was left out. */
export function slopesFor(
  terms: readonly string[],
  coefficients: Readonly<Record<string, number>>,
): Float64Array {
  return Float64Array.from(terms, (term) =>
    Object.hasOwn(coefficients, term) ? coefficients[term] : 0,
  );
}

/** How a saved {@link LinearPredictor} opens. */
export const linearPredictorKind: SavedKind<LinearPredictor> = {
  kind: KIND,
  open(saved) {
    const fits = ({ encoding, terms, estimates }: Line): boolean => {
      const known = new Set(encodeRows(encoding, []).terms);
      return terms.length === estimates.length && terms.every((term) => known.has(term));
    };
    const entries = {
      encoding: encodingSchema(),
      terms: v.array(v.string()),
      estimates: finiteArray(),
    };
    const line: v.GenericSchema<Line> = v.object(entries);
    const schema = v.pipe(line, v.check(fits, "its coefficients do not fit its formula."));
    return new LinearPredictor(restore(saved, KIND, 1, schema));
  },
};
